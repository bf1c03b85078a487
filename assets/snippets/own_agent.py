"""An agent that searches your documents. Keep this script in the same folder as they are.

pip install langchain langchain-openai langchain-chroma langchain-text-splitters
pip install pymupdf charset-normalizer
python my_agent.py "Your question"

Set OPENAI_API_KEY first. For another server, set OPENAI_BASE_URL and change the two models.
"""

import sys
import unicodedata
from pathlib import Path

import charset_normalizer
import pymupdf
from langchain.agents import create_agent
from langchain.messages import HumanMessage
from langchain.tools import BaseTool
from langchain_chroma import Chroma
from langchain_core.prompts import PromptTemplate
from langchain_core.tools import create_retriever_tool
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter

# The tool's name, its file, and its description.
SOURCES: list[tuple[str, str, str]] = []
CHUNK_SIZE = 512
OVERLAP = 0
K = 4
MODEL = "gpt-5.4-mini"
EMBEDDINGS = "text-embedding-3-small"


def read_pages(path: Path) -> list[str]:
    if path.suffix.lower() == ".pdf":
        return [page.get_text() for page in pymupdf.open(path).pages()]
    encodings = ["utf_8", "utf_16", "cp949", "cp1252"]
    return [str(charset_normalizer.from_path(path, cp_isolation=encodings).best())]


def make_tool(name: str, file: str, description: str) -> BaseTool:
    pages = [unicodedata.normalize("NFC", p) for p in read_pages(Path(__file__).with_name(file))]
    places = [{"file": file, "page": number} for number in range(1, len(pages) + 1)]
    splitter = RecursiveCharacterTextSplitter.from_tiktoken_encoder(
        chunk_size=CHUNK_SIZE, chunk_overlap=OVERLAP, disallowed_special=()
    )
    embedder = OpenAIEmbeddings(model=EMBEDDINGS, check_embedding_ctx_length=False)
    chunks = splitter.create_documents(pages, places)
    collection = Chroma.from_documents(chunks, embedder, collection_name=f"my-{name}-chunks")
    retriever = collection.as_retriever(search_kwargs={"k": K})
    passage = PromptTemplate.from_template("[{file} p.{page}] {page_content}")
    return create_retriever_tool(retriever, name, description, document_prompt=passage)


if __name__ == "__main__":
    tools = [make_tool(*source) for source in SOURCES]
    rules = "Search for each part of the question. Answer only from what you find."
    agent = create_agent(ChatOpenAI(model=MODEL, temperature=0), tools, system_prompt=rules)
    question = " ".join(sys.argv[1:]) or input("Question: ")
    result = agent.invoke({"messages": [HumanMessage(question)]}, {"recursion_limit": 20})
    for message in result["messages"]:
        message.pretty_print()
