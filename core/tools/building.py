"""Makes a LangChain tool of a ToolSpec."""

from langchain.tools import BaseTool
from langchain_core.tools import StructuredTool
from pydantic import create_model

from core.base.messages import Progress, quietly
from core.models.settings import Endpoint
from core.runs.spec import RunSpec, ToolSpec
from core.small_model.who_is_helped import question_for_search
from core.tools.definition import ToolError
from core.tools.documents import document_tool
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
        return _search_tool(tool, spec, endpoint, progress)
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


def _search_tool(
    tool: ToolSpec, spec: RunSpec, endpoint: Endpoint | None, progress: Progress
) -> BaseTool:
    from core.retrieval.search import open_retriever  # Only a search waits for these imports.
    from core.small_model.search_help import with_search_help

    assert tool.document
    retriever = open_retriever(tool.document, spec.search, endpoint, progress, tool.more_documents)
    return document_tool(tool, with_search_help(retriever, question_for_search(spec), progress))
