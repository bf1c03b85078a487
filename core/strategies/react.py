"""The ReAct loop. The model only writes text; this code reads it and does what it asks."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.callbacks import report
from core.models.chat import ChatModel, Reply
from core.prompts import Step, fill
from core.strategies.parsing import Turn, parse_turn
from core.tools.calling import use_tool
from core.trace import Ending, RunSpec

MAX_BAD_REPLIES = 3


def react(spec: RunSpec, model: ChatModel, tools: Mapping[str, BaseTool]) -> Ending:
    scratchpad: list[Step] = []  # the agent's only memory
    done: set[tuple[str, str]] = set()
    bad_replies, asked_to_answer = 0, False

    while True:
        turn = read(model.reply(fill(spec, scratchpad)), list(tools))  # Thought
        if turn.kind == "final":
            return "answered"

        if turn.tool and turn.input:  # Action
            action = (turn.tool, " ".join(turn.input.casefold().split()))
            bad_replies = 0
            if asked_to_answer:
                return "repeated"
            if action in done:
                observation, asked_to_answer = correct(spec, "repeated"), True
            elif len(done) == spec.max_steps:
                return "step_limit"
            else:
                observation = use_tool(tools[turn.tool], turn.input)  # Observation
                done.add(action)
        else:
            bad_replies += 1
            if bad_replies == MAX_BAD_REPLIES:
                return "format_limit"
            observation = correct(spec, str(turn.mistake))

        scratchpad.append(Step(turn.for_scratchpad(), observation, len(done)))


def read(reply: Reply, tool_names: list[str]) -> Turn:
    """Parse a reply, and report its parts as the model's."""
    turn = parse_turn(reply.text, tool_names)
    if reply.cut_off and not (turn.kind == "action" and turn.invented):
        turn = Turn("error", mistake="cut_off")  # Half an input or answer is not one.
    if turn.kind == "error":
        report("unreadable", "model", reply.text)
        return turn
    if turn.thought:
        report("thought", "model", turn.thought)
    if turn.input:
        report("action", "model", turn.input, tool=turn.tool)
    if turn.invented:
        report("invented", "model", turn.invented)
    if turn.answer:
        report("answer", "model", turn.answer)
    return turn


def correct(spec: RunSpec, mistake: str) -> str:
    """Tell the model what was wrong. Told only to try again, it repeats the mistake."""
    names = ", ".join(tool.name for tool in spec.tools)
    correction = spec.prompt.corrections[mistake].format(tool_names=names)
    report("correction", "code", correction)
    return correction
