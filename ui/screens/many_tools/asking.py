"""A form that puts the learner's own question to the company's agent."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.base.messages import BadInputError
from core.base.texts import language_of
from core.experiments.claims.company import company_spec
from core.runs.spec import Mode, RunSpec
from core.tools.kit import WEB_SEARCH
from ui.run.ask import cost_of_asking
from ui.run.launching import launch, live_settings, may_search_the_web, with_download
from ui.screens.many_tools.toolbox import tools_on_offer
from ui.session.visitor import t, visitor
from ui.widgets.dialogs import dialog_button
from ui.widgets.fields import some_of
from ui.widgets.html import draw, problems_shown, tag
from ui.widgets.model_limits import warn_of_no_tool_calls
from ui.widgets.typed_text import draft_field, form

Change = Callable[[RunSpec], RunSpec]


def ask_button(key: str, mode: Mode = "model_decides", change: Change = lambda spec: spec) -> None:
    dialog_button(t("many_tools.own_question"), "chat", partial(ask_the_company, key, mode, change))


def ask_the_company(
    key: str,
    mode: Mode = "model_decides",
    change: Change = lambda spec: spec,
    on_start: Callable[[str], None] = lambda run_id: None,
) -> None:
    offered = tools_on_offer(visitor().language)
    names = [name for name in offered if name != WEB_SEARCH or may_search_the_web()]
    with problems_shown():
        settings = live_settings(visitor().language)
        with form(f"ask-{key}"):
            question = draft_field(t("documents.question"), f"ask-{key}-text")
            tool_names = {name: f"`{name}`" for name in names}
            picked = some_of(t("many_tools.pick"), f"ask-{key}-tools", tool_names, names)
            warn_of_no_tool_calls(settings)
            draw(tag("p", "aside", cost_of_asking()))
            label = with_download(t("ask.ask"), settings)
            if not st.button(label, f"submit-{key}", type="primary"):
                return
        if not picked:
            raise BadInputError("no_tools")
        # The tools' data is in the question's language, so their descriptions must be too.
        language = language_of(question)
        settings, tools = live_settings(language), tools_on_offer(language)
        granted = [tools[name] for name in names if name in picked]
        launch(change(company_spec(question, settings, granted, mode)), settings, on_start=on_start)
