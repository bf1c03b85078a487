"""The ReAct loop. The model only writes text; this code reads it and does what it asks."""

from collections.abc import Callable, Mapping, Sequence

from langchain.tools import BaseTool

from core.agent.rules import Rules
from core.agent.script import ScriptedModel, read
from core.agent.use_tool import correct, use_tool
from core.runs.prompts import FilledPrompt, Step
from core.runs.run import Ending
from core.runs.spec import ReactSpec

Tools = Mapping[str, BaseTool]  # by name
Fill = Callable[[ReactSpec, Sequence[Step]], FilledPrompt]  # such as `fill` in prompts.py


def react(spec: ReactSpec, model: ScriptedModel, tools: Tools, fill: Fill) -> Ending:
    scratchpad: list[Step] = []  # the agent's only memory
    rules = Rules(spec)

    while True:
        # 1. Build the prompt.
        prompt = fill(spec, scratchpad if spec.scratchpad else [])
        # 2. Call the model.
        reply = model.reply(prompt)
        # 3. Parse its Thought, and its Action or Final Answer.
        turn = read(reply, list(tools))
        if turn.kind == "final":
            return "answered"

        # Is it unreadable, a repeat, or a step too many?
        ruling = rules.check(turn)
        if ruling.ending:
            return ruling.ending
        if ruling.mistake:
            observation = correct(spec, ruling.mistake)
        else:
            # 4. Run the tool. Its result is the Observation.
            tool = tools[str(turn.tool)]
            observation = use_tool(tool, str(turn.input), turn.observation)

        # 5. Append the step, so that the next prompt has it.
        scratchpad.append(Step(turn.for_scratchpad(), observation, ruling.mistake))
