"""Makes a LangChain tool of a ToolSpec."""

from langchain.tools import BaseTool
from langchain_core.tools import StructuredTool
from pydantic import create_model

from core.base.messages import Progress, quietly
from core.models.settings import Endpoint
from core.runs.spec import RunSpec, ToolSpec
from core.tools.definition import ToolError
from core.tools.kit import kit
from core.tools.lookup import kit_tool


def build_tool(
    tool: ToolSpec, spec: RunSpec, endpoint: Endpoint | None, progress: Progress = quietly
) -> BaseTool:
    if tool.parameters is not None:  # A user's own tool, of which we have only the words.
        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=tool.parameters
        )
    if spec.first_step_only and not tool.document:  # It is never run, and may be a decoy.
        found = kit().get(tool.name)
    elif not (found := kit_tool(tool)):
        from core.tools.documents import document_tool  # It loads Chroma.

        # The model's English queries are better left alone.
        question = spec.question if spec.extra_help and spec.language == "ko" else ""
        return document_tool(tool, spec.search, endpoint, progress, question)
    argument = found.argument if found else "query"

    def call(**arguments: str) -> str:
        assert found
        try:
            return found.call(arguments[argument], spec.language)
        except ToolError as error:  # The model can often mend its input, once it is told.
            return f"Error: {error.message.say(spec.language)}"

    schema = create_model(tool.name, **{argument: (str, ...)})  # type: ignore[call-overload]
    return StructuredTool(
        name=tool.name, description=tool.description, func=call, args_schema=schema
    )
