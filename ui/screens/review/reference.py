"""Review: what is only read. The texts are the project's own, so they may be Markdown."""

import streamlit as st

from ui.lesson.notebook import offer_notebook
from ui.screens.review.practice import entries
from ui.session.visitor import t
from ui.widgets.charts import table
from ui.widgets.html import draw, tag

READING = {
    "book": "https://github.com/langchain-kr/langchain-tutorial",
    "react": "https://arxiv.org/abs/2210.03629",
    "react_page": "https://react-lm.github.io",
    "cot": "https://arxiv.org/abs/2201.11903",
    "agents": "https://docs.langchain.com/oss/python/langchain/agents",
    "tools": "https://docs.langchain.com/oss/python/langchain/tools",
    "retrieval": "https://docs.langchain.com/oss/python/langchain/retrieval",
}
# The book's names, and what stands in for them today.
BOOK_CODE = {
    "load": ("langchain_community.document_loaders.PyMuPDFLoader", "pymupdf.open"),
    "split": ("langchain.text_splitter", "langchain_text_splitters"),
    "index": ("langchain_community.vectorstores.Chroma", "langchain_chroma.Chroma"),
    "tool": (
        "langchain.tools.retriever.create_retriever_tool",
        "langchain_core.tools.create_retriever_tool",
    ),
    "agent": ("create_react_agent, AgentExecutor", "langchain.agents.create_agent"),
    "run": ("verbose=True, max_iterations", "agent.stream, ModelCallLimitMiddleware"),
    "memory": ("ConversationBufferMemory", "langgraph.checkpoint.memory.InMemorySaver"),
}


def every_term() -> None:
    rows = [
        (tag("b", "", t(f"flashcard.{name}_q")), t(f"flashcard.{name}_a"))
        for name in entries("flashcard", "_q")
    ]
    with st.expander(t("review.every_term")):
        draw(table("terms", (t("review.term"), t("review.meaning")), rows))


def exercises() -> None:
    draw(tag("h2", "ask", t("review.exercises")))
    with st.container(gap="xxsmall"):
        for name in entries("exercise", "_q"):
            with st.expander(t(f"exercise.{name}_q"), type="compact"):
                st.markdown(t(f"exercise.{name}_a"))
                if name == "third_tool":
                    offer_notebook()


def from_the_book_to_today() -> None:
    draw(tag("h2", "ask", t("review.about_today")))
    rows = [
        (
            tag("code", "", old),
            tag("div", "", tag("code", "", new), tag("p", "aside", t(f"today.{name}"))),
        )
        for name, (old, new) in BOOK_CODE.items()
    ]
    offer_notebook()
    draw(table("today", (t("review.in_2025"), t("review.today")), rows))
    links = (f"[{t(f'reading.{name}')}]({url})" for name, url in READING.items())
    st.markdown(f"**{t('review.reading')}** {' · '.join(links)}")
