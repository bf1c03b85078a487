"""An agent that searches your documents. Keep this script in the same folder as they are.

pip install langchain langchain-openai langchain-text-splitters bm25s pymupdf charset-normalizer
python my_agent.py "Your question"

For OpenAI, set OPENAI_API_KEY first. For another server, set OPENAI_BASE_URL to its address.
"""

import hashlib
import math
import os
import re
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

import bm25s
import charset_normalizer
import pymupdf
from langchain.agents import create_agent
from langchain.messages import HumanMessage
from langchain.tools import BaseTool, tool
from langchain_core.documents import Document
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter

# The tool's name, its file, and its description.
SOURCES: list[tuple[str, str, str]] = []
# In characters.
CHUNK_SIZE = 2000
OVERLAP = 0
K = 4
MODEL = "gpt-5.4-mini"
# An embedding model that your server has, to search by meaning. With none, it is by keywords.
EMBEDDINGS = ""
# The text of your Word and Hangul files as the app read it, by the hash of each file.
TEXTS: dict[str, str] = {}

Search = Callable[[str], list[Document]]


def read_pages(path: Path) -> list[str]:
    if path.suffix.lower() == ".pdf":
        return [page.get_text() for page in pymupdf.open(path).pages()]
    data = path.read_bytes()
    if text := TEXTS.get(hashlib.sha256(data).hexdigest()):
        return [text]
    if path.suffix.lower() not in (".txt", ".md", ".markdown"):
        sys.exit(f"{path.name} is new or has changed. Add it in the app, and download this again.")
    encodings = ["utf_8", "utf_16", "cp949", "cp1252"]  # The first that fits is taken.
    readings = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings
    )
    return [str(readings.best())]


def words(text: str) -> list[str]:
    """Korean attaches particles to its words, so its syllables are taken in pairs."""
    found = re.findall(r"[^\W가-힣]+", text.lower()) + re.findall(r"(?=([가-힣]{2}))", text)
    return found or ["_"]  # bm25s takes no empty list.


def by_keywords(chunks: list[Document]) -> Search:
    index = bm25s.BM25()
    index.index([words(chunk.page_content) for chunk in chunks], show_progress=False)

    def search(query: str) -> list[Document]:
        scores = index.get_scores(words(query))
        return [chunks[at] for at in scores.argsort()[::-1][:K] if scores[at] > 0]

    return search


def by_meaning(chunks: list[Document]) -> Search:
    embedder = OpenAIEmbeddings(model=EMBEDDINGS, check_embedding_ctx_length=False)
    store = InMemoryVectorStore.from_documents(chunks, embedder)
    return lambda query: store.similarity_search(query, K)


def make_tool(name: str, file: str, description: str) -> BaseTool:
    pages = [unicodedata.normalize("NFC", p) for p in read_pages(Path(__file__).with_name(file))]
    places = [{"page": number} for number in range(1, len(pages) + 1)]
    splitter = RecursiveCharacterTextSplitter(chunk_size=CHUNK_SIZE, chunk_overlap=OVERLAP)
    chunks = splitter.create_documents(pages, places)
    search = by_meaning(chunks) if EMBEDDINGS else by_keywords(chunks)

    @tool(name, description=description or f"Searches {file}.")
    def look_up(query: str) -> str:
        found = [f"[{file} p.{hit.metadata['page']}] {hit.page_content}" for hit in search(query)]
        return "\n\n".join(found) or "(no results)"

    return look_up


if __name__ == "__main__":
    os.environ.setdefault("OPENAI_API_KEY", "none")  # A server of your own may need no key.
    tools = [make_tool(*source) for source in SOURCES]
    rules = "Search for each part of the question. Answer only from what you find."
    agent = create_agent(ChatOpenAI(model=MODEL, temperature=0), tools, system_prompt=rules)
    question = " ".join(sys.argv[1:]) or input("Question: ")
    result = agent.invoke({"messages": [HumanMessage(question)]}, {"recursion_limit": 20})
    for message in result["messages"]:
        message.pretty_print()
