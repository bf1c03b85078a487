"""The ReAct loop's first reply alone. It shows which tool the agent picks, and runs none."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.agent.callbacks import report
from core.agent.parser.turn import parse_turn
from core.agent.script import ScriptedModel, read
from core.runs.prompts import fill
from core.runs.run import Ending
from core.runs.spec import INPUT_LABEL, RunSpec


def first_step(spec: RunSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]) -> Ending:
    prompt, names = fill(spec), [tool.name for tool in spec.tools]
    reply = model.real.reply(prompt)
    # Where the stop sequence cut the reply before its input, the missing input is no mistake.
    completed = parse_turn(f"{reply.text}{INPUT_LABEL}: -", names)
    if INPUT_LABEL in spec.stop and completed.input == "-" and not reply.cut_off:
        answered = False
        if completed.thought:
            report("thought", "model", completed.thought)
        report("action", "model", "", tool=completed.tool)
    else:
        answered = read(reply, names).kind == "final"
    if spec.probe:
        model.real.probe(prompt, spec.probe)
    return "answered" if answered else "first_step"
