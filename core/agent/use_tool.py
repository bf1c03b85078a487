"""Runs one tool on one input."""

from langchain.messages import ToolCall
from langchain.tools import BaseTool

from core.agent.callbacks import replay
from core.runs.events import Event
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
