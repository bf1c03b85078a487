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
    for search in searches_by_code(spec):
        if len(found) == spec.max_steps:
            return "step_limit"
        action = model.next_line("action") or search
        replay(action)
        found.append(use_tool(tools[str(action.tool)], action.text, model.next_line("observation")))

    reply = model.real.reply(fill(spec, context="\n\n".join(found)))
    answer = without_reasoning(reply.text)
    if reply.cut_off or not answer:
        report("unreadable", "model", reply.text)
        return "budget" if reply.cut_off else "format_limit"
    report("answer", "model", answer)
    return "answered"


def searches_by_code(spec: RunSpec) -> tuple[Event, ...]:
    """The Actions that code takes with the question itself, before any model is asked."""
    first = spec.tools[:1] if spec.mode == "tool_first" else ()
    tools = spec.tools if spec.strategy == "plain" else first
    return tuple(
        Event(kind="action", author="code", text=spec.question, tool=t.name) for t in tools
    )
