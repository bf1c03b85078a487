"""Your documents: run the agent on them, and take the set-up away as a script."""

from functools import partial

import streamlit as st

from core.base.pinned_models import RERANKER
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.spec import SearchSpec
from core.small_model.own_documents import on_own_documents
from core.small_model.who_is_helped import gets_reranker
from core.visitors.own_script import own_script
from core.visitors.store import Source
from ui.run.ask import cost_of_asking
from ui.run.compact import tool_lines
from ui.run.launching import launch, with_download
from ui.screens.documents.indexing import Retrievers, warn_of_no_shared_word
from ui.session.transient import Transient
from ui.session.visitor import t
from ui.shell.sidebar import current_settings
from ui.widgets.html import alert, draw, problems_shown, tag
from ui.widgets.typed_text import draft_field, form

WARNED_OF = Transient("warned-of", str, "tab")  # a question


def ask_own_agent(
    sources: list[Source], search: SearchSpec, settings: Settings, retrievers: Retrievers
) -> None:
    tools = [source.tool for source in sources]
    draw(tag("h2", "over", t("documents.tools")), tag("pre", "raw seen", tool_lines(tools)))
    if len(sources) > 1 and not all(source.description for source in sources):
        alert("note", t("documents.undescribed"))
    reranked = settings.style == "small" and gets_reranker(settings.model_spec, search)
    if settings.style == "small":
        reranking = t("documents.reranked") if reranked else ""
        draw(tag("p", "aside", t("documents.extra_help"), " ", reranking))
    with form("own-question"):
        question = draft_field(t("documents.question"), "own-ask", max_chars=None)
        draw(tag("p", "aside", cost_of_asking()))
        label = with_download(t("ask.ask"), settings, RERANKER.bytes_missing() if reranked else 0)
        if not st.button(label, "submit-own-question", type="primary"):
            return
    with problems_shown():
        spec = on_own_documents(new_spec(question, settings, tools=tools).changed(search=search))
        # A run that is likely to find nothing takes as long as any other, so warn once first.
        warned = WARNED_OF.get() == question
        if not warned and warn_of_no_shared_word(question, list(retrievers.values())):
            WARNED_OF.set(question)
            draw(tag("p", "aside", t("documents.ask_anyway")))
            return
        launch(spec, current_settings())


def offer_script(sources: list[Source], search: SearchSpec, settings: Settings) -> None:
    script = partial(own_script, sources, search, settings)
    with st.expander(t("documents.script")):
        draw(tag("p", "", t("documents.about_script")))
        st.download_button(
            t("documents.save_script"), script, "my_agent.py", "text/x-python", on_click="ignore"
        )
        st.code(script(whole=False))
