"""What code sends back for an Action: the tool's result, or else a correction."""

from collections.abc import Iterable

from langchain.messages import ToolCall
from langchain.tools import BaseTool

from core.agent.callbacks import replay, report
from core.runs.events import Event
from core.runs.spec import RunSpec
from core.tools.definition import NOTHING_FOUND


def use_tool(tool: BaseTool, tool_input: str, scripted: Event | None = None) -> str:
    """Return the Observation. LangChain's own callbacks report it to the handler."""
    if scripted:
        replay(scripted)
        return scripted.text or NOTHING_FOUND
    (argument,) = tool.args
    # Called with a ToolCall, a tool hands the handler its passages as well as its text.
    call = ToolCall(type="tool_call", id=tool.name, name=tool.name, args={argument: tool_input})
    return str(tool.invoke(call).content) or NOTHING_FOUND


def correct(
    spec: RunSpec, mistake: str, granted: Iterable[str] | None = None, argument: str = ""
) -> str:
    """Tell the model what was wrong. Told only to try again, it repeats the mistake."""
    names = ", ".join((tool.name for tool in spec.tools) if granted is None else granted)
    correction = spec.prompt.corrections[mistake].format(tool_names=names, argument=argument)
    report("correction", "code", correction)
    return correction
