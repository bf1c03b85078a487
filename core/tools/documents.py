"""A document as a tool: a retriever with a name and a description."""

from langchain.tools import BaseTool
from langchain_core.prompts import PromptTemplate
from langchain_core.tools import create_retriever_tool

from core.base.messages import Progress, quietly
from core.models.settings import Endpoint
from core.retrieval.search import open_retriever
from core.runs.spec import SearchSpec, ToolSpec

# By default a retriever tool returns bare text, and the answer could not cite a page.
PASSAGE = PromptTemplate.from_template("[{file} p.{page}] {page_content}")


def document_tool(
    tool: ToolSpec,
    search: SearchSpec,
    endpoint: Endpoint | None,
    progress: Progress = quietly,
    question: str = "",
) -> BaseTool:
    assert tool.document
    retriever = open_retriever(tool.document, search, endpoint, progress, tool.more_documents)
    retriever.question = question
    return create_retriever_tool(
        retriever,
        name=tool.name,
        description=tool.description,
        document_prompt=PASSAGE if tool.names_sources else None,
        response_format="content_and_artifact",
    )
