from langchain_core.retrievers import BaseRetriever
from langchain_openai import ChatOpenAI


def plain_rag(llm: ChatOpenAI, retriever: BaseRetriever, question: str) -> str:
    # One search, with the question itself. An agent puts a loop around this.
    passages = retriever.invoke(question)
    context = "\n\n".join(passage.page_content for passage in passages)
    return llm.invoke(f"Passages:\n{context}\n\nQuestion: {question}").text
