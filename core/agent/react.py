"""The ReAct loop. The model only writes text; this code reads it and does what it asks."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.agent.callbacks import report
from core.agent.script import ScriptedModel
from core.agent.use_tool import use_tool
from core.runs.prompts import Step, fill
from core.runs.run import Ending
from core.runs.spec import RunSpec

MAX_BAD_REPLIES = 3


def react(spec: RunSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]) -> Ending:
    scratchpad: list[Step] = []  # the agent's only memory
    done: list[tuple[str, str]] = []
    bad_replies, asked_to_answer = 0, False

    while True:
        turn = model.take_turn(fill(spec, scratchpad if spec.scratchpad else []))  # Thought
        if turn.kind == "final":
            return "answered"

        if turn.tool and turn.input:  # Action
            action = (turn.tool, " ".join(turn.input.casefold().split()))
            bad_replies = 0
            if asked_to_answer:
                return "repeated"
            if action in done and spec.repeat_guard:
                observation, asked_to_answer = correct(spec, "repeated"), True
            elif len(done) == spec.max_steps:
                return "step_limit"
            else:  # Observation
                observation = use_tool(tools[turn.tool], turn.input, turn.observation)
                done.append(action)
        else:
            bad_replies += 1
            if bad_replies == MAX_BAD_REPLIES or not spec.corrects:
                return "format_limit"
            observation = correct(spec, str(turn.mistake))

        scratchpad.append(Step(turn.for_scratchpad(), observation, len(done)))


def correct(spec: RunSpec, mistake: str) -> str:
    """Tell the model what was wrong. Told only to try again, it repeats the mistake."""
    names = ", ".join(tool.name for tool in spec.tools)
    correction = spec.prompt.corrections[mistake].format(tool_names=names)
    report("correction", "code", correction)
    return correction
