"""The one choice before a first live run, and the way back to Granite if another model fails."""

from contextlib import suppress

import streamlit as st

from core.base.messages import LabError
from core.base.pinned_models import GRANITE
from core.models.providers import PROVIDERS
from core.models.settings import BUILTIN, BUILTIN_QWEN, from_environment, variable
from ui.session.role import may
from ui.session.visitor import t
from ui.shell.model_picker import about_local_model, offer_granite, running_here, switch_to
from ui.shell.sidebar import chosen_settings, model_choice
from ui.widgets.dialogs import OPEN, Dialog, open_dialog
from ui.widgets.html import draw, tag

FREE_PROVIDER = "gemini"


def must_choose() -> bool:
    """Nothing is chosen or set, and a live run would begin with a download."""
    choice = model_choice()
    if not may("choose_any_model") or choice.chosen or choice.typed_model(BUILTIN):
        return False
    is_set = variable("RAG_LAB_MODEL") or from_environment().endpoint
    return not (is_set or GRANITE.gguf.exists())


def open_choice() -> None:
    """It stands in for any dialog that is open, and a local model then leads back to that."""
    interrupted = OPEN.get()
    open_dialog(t("first_model.title"), lambda: _draw(interrupted), "large")
    st.rerun()


def offer_granite_after_failure(key: str) -> None:
    if may("choose_any_model"):
        with suppress(LabError):  # The sidebar says what is wrong with the settings.
            offer_granite(model_choice(), chosen_settings(), key)


def _draw(interrupted: Dialog | None) -> None:
    draw(tag("p", "aside", t("first_model.about")))
    for name in running_here():
        title = PROVIDERS[name].title
        _option(t("sidebar.found", title=title), t("first_model.server"), title, name)
    for model, short_name in ((BUILTIN_QWEN, "Qwen"), (BUILTIN, "Granite")):
        about = f"{about_local_model(model)} {t('first_model.private')}"
        _option(t(f"local_model.{model}"), about, short_name, BUILTIN, model, interrupted)
    title = PROVIDERS[FREE_PROVIDER].title
    _option(t("provider.free_tier", title=title), t("first_model.hosted"), title, FREE_PROVIDER)


def _option(
    heading: str, about: str, title: str, provider: str, model: str = "", then: Dialog | None = None
) -> None:
    with st.container(border=True, gap="xxsmall"):
        words, button = st.columns([4, 1], vertical_alignment="center")
        with words:
            draw(tag("b", "", heading), tag("div", "aside", about))
        if button.button(t("sidebar.use", title=title), f"first-{title}", width="stretch"):
            switch_to(model_choice(), provider, model)
            OPEN.set(then)
            st.rerun()
