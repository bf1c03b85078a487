"""Runs one tool on one input."""

from langchain.messages import ToolCall
from langchain.tools import BaseTool

NOTHING_FOUND = "(no results)"


def use_tool(tool: BaseTool, tool_input: str) -> str:
    """Return the Observation. LangChain's own callbacks report it to the handler."""
    (argument,) = tool.args
    # Called with a ToolCall, a tool hands the handler its passages as well as its text.
    call = ToolCall(type="tool_call", id=tool.name, name=tool.name, args={argument: tool_input})
    return str(tool.invoke(call).content) or NOTHING_FOUND
