"""Plain RAG: code searches each source once, with the question itself, and the model answers."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.callbacks import report
from core.models.chat import ChatModel
from core.prompts import fill
from core.strategies.labels import without_reasoning
from core.tools.calling import use_tool
from core.trace import Ending, RunSpec


def plain(spec: RunSpec, model: ChatModel, tools: Mapping[str, BaseTool]) -> Ending:
    found: list[str] = []
    for name, tool in tools.items():
        if len(found) == spec.max_steps:
            return "step_limit"
        report("action", "code", spec.question, tool=name)
        found.append(use_tool(tool, spec.question))

    reply = model.reply(fill(spec, context="\n\n".join(found)))
    answer = without_reasoning(reply.text)
    if reply.cut_off or not answer:
        report("unreadable", "model", reply.text)
        return "budget" if reply.cut_off else "format_limit"
    report("answer", "model", answer)
    return "answered"
