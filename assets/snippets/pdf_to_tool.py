import pymupdf
from langchain.embeddings import Embeddings
from langchain.tools import BaseTool
from langchain_chroma import Chroma
from langchain_core.tools import create_retriever_tool
from langchain_text_splitters import RecursiveCharacterTextSplitter


def pdf_to_tool(path: str, name: str, description: str, embedder: Embeddings) -> BaseTool:
    # 1. PDF
    pages = [page.get_text() for page in pymupdf.open(path).pages()]

    # 2. Chunks
    splitter = RecursiveCharacterTextSplitter.from_tiktoken_encoder(chunk_size=512, chunk_overlap=0)
    chunks = splitter.create_documents(pages)

    # 3. Embeddings, 4. Collection
    collection = Chroma.from_documents(chunks, embedder, collection_name=name)

    # 5. Tool
    return create_retriever_tool(collection.as_retriever(), name=name, description=description)
