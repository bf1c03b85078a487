"""The book's steps in today's LangChain. Each function imports what it needs."""

from typing import Any


def load(path: str) -> Any:
    import pymupdf
    from langchain_core.documents import Document

    pages = enumerate(pymupdf.open(path).pages(), start=1)
    return [Document(page.get_text(), metadata={"page": n}) for n, page in pages]


def split(pages: Any) -> Any:
    from langchain_text_splitters import RecursiveCharacterTextSplitter as Splitter

    splitter = Splitter.from_tiktoken_encoder(chunk_size=512, chunk_overlap=0)
    return splitter.split_documents(pages)


def index(chunks: Any, embedder: Any) -> Any:
    from langchain_chroma import Chroma

    return Chroma.from_documents(chunks, embedder, collection_name="ict_report")


def tool(collection: Any) -> Any:
    from langchain_core.tools import create_retriever_tool

    description = "Searches a report on ICT."
    return create_retriever_tool(collection.as_retriever(), "ict_report", description)


def agent(model: Any, tools: Any) -> Any:
    from langchain.agents import create_agent

    return create_agent(model, tools, system_prompt="Search before you answer.")


def run(agent: Any, question: str) -> None:
    start = {"messages": [("user", question)]}
    for state in agent.stream(start, {"recursion_limit": 20}, stream_mode="values"):
        state["messages"][-1].pretty_print()


def memory(model: Any, tools: Any) -> Any:
    from langchain.agents import create_agent
    from langgraph.checkpoint.memory import InMemorySaver

    agent = create_agent(model, tools, checkpointer=InMemorySaver())
    return agent.with_config({"configurable": {"thread_id": "one chat"}})


def third_tool(tools: Any, news_retriever: Any) -> Any:
    from langchain_core.tools import create_retriever_tool

    description = "Searches this month's ICT news. Use it for recent events."
    return [*tools, create_retriever_tool(news_retriever, "news_search", description)]
