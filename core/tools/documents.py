"""A document as a tool: a retriever with a name and a description."""

from langchain.tools import BaseTool
from langchain_core.prompts import PromptTemplate
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import create_retriever_tool

from core.runs.spec import ToolSpec

# By default a retriever tool returns bare text, and the answer could not cite a page.
PASSAGE = PromptTemplate.from_template("[{file} p.{page}] {page_content}")


def document_tool(tool: ToolSpec, retriever: BaseRetriever) -> BaseTool:
    return create_retriever_tool(
        retriever,
        name=tool.name,
        description=tool.description,
        document_prompt=PASSAGE if tool.names_sources else None,
        response_format="content_and_artifact",
    )
