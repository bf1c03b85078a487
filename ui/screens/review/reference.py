"""Review: what is only read. The texts are the project's own, so they may be Markdown."""

import streamlit as st

from ui.screens.review.practice import entries
from ui.session.visitor import t
from ui.widgets.charts import table
from ui.widgets.html import draw, tag
from ui.widgets.source_code import function_source

READING = {
    "book": "https://github.com/langchain-kr/langchain-tutorial",
    "react": "https://arxiv.org/abs/2210.03629",
    "react_page": "https://react-lm.github.io",
    "cot": "https://arxiv.org/abs/2201.11903",
    "agents": "https://docs.langchain.com/oss/python/langchain/agents",
    "tools": "https://docs.langchain.com/oss/python/langchain/tools",
    "retrieval": "https://docs.langchain.com/oss/python/langchain/retrieval",
}
# The book's names, by the function of assets/snippets/today.py that stands in for them.
BOOK_CODE = {
    "load": "langchain_community.document_loaders.PyMuPDFLoader",
    "split": "langchain.text_splitter",
    "index": "langchain_community.vectorstores.Chroma",
    "tool": "langchain.tools.retriever.create_retriever_tool",
    "agent": "create_react_agent, AgentExecutor",
    "run": "verbose=True, max_iterations",
    "memory": "ConversationBufferMemory",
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
                    st.code(function_source("assets/snippets/today.py", "third_tool"))


def from_the_book_to_today() -> None:
    draw(tag("h2", "ask", t("review.about_today")))
    rows = [
        (
            tag("div", "", tag("code", "", old), tag("p", "aside", t(f"today.{name}"))),
            tag("pre", "", function_source("assets/snippets/today.py", name)),
        )
        for name, old in BOOK_CODE.items()
    ]
    draw(table("today", (t("review.in_2025"), t("review.today")), rows))
    links = (f"[{t(f'reading.{name}')}]({url})" for name, url in READING.items())
    st.markdown(f"**{t('review.reading')}** {' · '.join(links)}")
