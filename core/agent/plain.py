"""Plain RAG: code searches each source once, with the question itself, and the model answers."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.agent.callbacks import replay, report
from core.agent.parser.labels import without_reasoning
from core.agent.script import ScriptedModel
from core.agent.use_tool import use_tool
from core.runs.events import Event
from core.runs.prompts import fill
from core.runs.run import Ending
from core.runs.spec import RunSpec


def plain(spec: RunSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]) -> Ending:
    found: list[str] = []
    for name in tools:
        if len(found) == spec.max_steps:
            return "step_limit"
        action = Event(kind="action", author="code", text=spec.question, tool=name)
        action = model.next_line("action") or action
        replay(action)
        found.append(use_tool(tools[str(action.tool)], action.text, model.next_line("observation")))

    reply = model.real.reply(fill(spec, context="\n\n".join(found)))
    answer = without_reasoning(reply.text)
    if reply.cut_off or not answer:
        report("unreadable", "model", reply.text)
        return "budget" if reply.cut_off else "format_limit"
    report("answer", "model", answer)
    return "answered"
