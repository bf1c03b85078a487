"""The sidebar's model part, folded away until the learner wants a model of their own."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from pathlib import Path

import streamlit as st

from core.base.messages import LabError, Message
from core.base.pinned_models import size_in_words
from core.models.providers import HOSTED, PROVIDERS, is_in_the_cloud
from core.models.settings import BUILTIN, BUILTIN_MODELS, Settings
from core.visitors.limits import REQUESTS
from ui.session.model_choice import ANOTHER_SERVER, ModelChoice
from ui.session.role import may
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.shell.connection_test import TEST, draw_connection_test, drop_test, has_connected
from ui.shell.try_out import draw_try_out, has_disappointed
from ui.widgets.fields import bound
from ui.widgets.html import alert, draw, tag

LOOK_AGAIN_SECONDS = 10
GRANITE_MEMORY = 4.3e9  # as measured. No computer is refused it.
OPENS_FOLD = Transient("opens-model-fold", bool, "tab")


@dataclass
class ModelPicker:
    choice: ModelChoice
    environment: Settings
    offered: Sequence[str]  # the choices that this visitor may make
    current_settings: Callable[[], Settings]

    @property
    def name(self) -> str:
        name = self.choice.name(self.environment)
        return name if name in self.offered else ""

    def draw(self) -> None:
        starts_open = Transient("model-open", lambda: self.name not in ("", BUILTIN), "tab").get()
        if OPENS_FOLD.pop():
            st.session_state["model-fold"] = True
        fold = st.expander(t("sidebar.model"), starts_open, key="model-fold", on_change="rerun")
        if not fold.open:  # Nothing is asked of any server until then.
            return
        with fold, st.container(gap="xsmall"):
            self._provider_field()
            if self.name == BUILTIN:
                self._local_servers()
                self._builtin_fields()
            elif self.name:
                self._server_fields()
            else:
                return
            try:
                has_failed = self._test()
            except LabError as error:
                has_failed = True
                alert("note", say(self._cause(error.message)))
            if has_failed and self.name == BUILTIN:
                offer_granite(self.choice, self.choice.settings(self.environment), "sidebar")

    def _test(self) -> bool:
        """Whether the model has failed its test or its try-out."""
        settings = self.current_settings()
        if draw_connection_test(settings):
            self.choice.listed.clear()  # The server may have come up, or got new models.
            st.rerun()
        if has_connected() and may("choose_any_model"):
            draw_try_out(settings)
        return has_connected() is False or has_disappointed()

    def _cause(self, problem: Message) -> Message:
        """A server that refused the key has listed no model to choose."""
        refusals = (each for each in self.choice.listed.values() if isinstance(each, Message))
        return next(refusals, problem) if problem.key == "problem.no_model_name" else problem

    def _provider_field(self) -> None:
        titles = {name: _title(name) for name in self.offered}
        st.selectbox(
            t("sidebar.provider"),
            list(titles),
            index=None if not self.name else 0,
            format_func=titles.__getitem__,
            placeholder=t("sidebar.choose"),
            **bound(f"provider-{visitor().language}", self.name or None, self._choose),
        )
        if self.name in PROVIDERS:
            link = t("sidebar.get_key" if self.name in HOSTED else "sidebar.get_program")
            draw(tag("p", "aside", t(f"provider_note.{self.name}")))
            page = PROVIDERS[self.name].home_page
            st.link_button(link, page, type="tertiary", icon=":material/open_in_new:")

    def _choose(self, name: str | None) -> None:
        self.choice.choose(name)
        drop_test()

    def _local_servers(self) -> None:
        for name in running_here():
            title = PROVIDERS[name].title
            draw(tag("p", "aside", t("sidebar.found", title=title)))
            st.button(t("sidebar.use", title=title), on_click=self._choose, args=(name,))

    def _builtin_fields(self) -> None:
        choice = self.choice
        typed = choice.typed_model(BUILTIN)
        model = typed or choice.default_model(BUILTIN, self.environment)
        names = {name: t(f"local_model.{name}") for name in BUILTIN_MODELS}
        pick = partial(switch_to, choice, BUILTIN)
        shown = bound(f"local-{visitor().language}", model if model in names else None, pick)
        st.radio(t("sidebar.local"), list(names), None, format_func=names.__getitem__, **shown)
        if model in names:
            draw(tag("p", "aside", about_local_model(model)))
        other = "hf:OWNER/REPO/FILE.gguf" if model in names else Path(model).name
        self._typed_model("sidebar.gguf", "" if typed in names else typed, other)

    def _server_fields(self) -> None:
        name, choice = self.name, self.choice
        if name not in HOSTED:
            default = ModelChoice().url(name, self.environment).rpartition("@")[2]
            _text_field(
                "sidebar.url",
                f"{name}-url",
                choice.typed_url(name),
                default or "http://localhost:8000/v1",
                lambda url: choice.type_url(name, url, self.environment),
            )
        if name in (*HOSTED, ANOTHER_SERVER):
            self._key_field()
        typed, default = choice.typed_model(name), choice.default_model(name, self.environment)
        if models := self._models():
            self._listed_model(models, typed or default)
        else:
            self._typed_model("sidebar.model_name", typed, default)
        if is_in_the_cloud(typed or default):
            alert("note", t("sidebar.cloud_note"))

    def _key_field(self) -> None:
        """The field is emptied once it is read, so a key is never sent back to the browser."""
        name = self.name

        def keep(key: str) -> None:
            self.choice.type_key(name, key, self.environment)

        typed = has_key = self.choice.typed_key(name, self.environment)
        with suppress(LabError):
            endpoint = self.choice.settings(self.environment).endpoint
            has_key = endpoint.key if endpoint else ""
        placeholder = t("sidebar.key_is_set") if has_key else ""
        _text_field("sidebar.key", f"{name}-key", "", placeholder, keep, is_secret=True)
        if typed and st.button(t("sidebar.remove_key"), icon=":material/key_off:", type="tertiary"):
            keep("")
            drop_test()
            st.rerun()

    def _models(self) -> list[str]:
        """A server that only the environment names is not asked until it is tested."""
        from core.models.listing import list_models

        name, listed = self.name, self.choice.listed
        if not (self.choice.chosen or self.choice.typed_url(name) or TEST.task):
            return []
        with suppress(LabError):
            endpoint = self.choice.settings(self.environment).endpoint
            if endpoint and (endpoint.key or name not in HOSTED):
                if endpoint not in listed:
                    if not may("choose_any_model"):
                        REQUESTS.spend(visitor().id)
                    listed.clear()
                    try:
                        listed[endpoint] = list_models(endpoint)
                    except LabError as error:
                        listed[endpoint] = error.message
                return models if isinstance(models := listed.get(endpoint), list) else []
        return []

    def _listed_model(self, models: list[str], model: str) -> None:
        name = self.name
        if not model and name not in HOSTED:  # Which model is paid for is not ours to pick.
            self.choice.type_model(name, model := next(filterfalse(is_in_the_cloud, models), ""))

        def keep(chosen: str | None) -> None:
            self.choice.type_model(name, chosen or "")
            drop_test()

        cloud = t("sidebar.cloud")
        st.selectbox(
            t("sidebar.model_name"),
            models if model in ("", *models) else [model, *models],
            index=None,
            format_func=lambda each: f"{each} ({cloud})" if is_in_the_cloud(each) else each,
            placeholder=t("sidebar.choose"),
            accept_new_options=True,
            **bound(f"{name}-listed", model or None, keep),
        )

    def _typed_model(self, label: str, typed: str, placeholder: str) -> None:
        keep = partial(self.choice.type_model, self.name)
        _text_field(label, f"{self.name}-model", typed, placeholder, keep)


def switch_to(choice: ModelChoice, provider: str, model: str = "") -> None:
    """The sidebar then shows what is left to do, such as to paste a key."""
    choice.choose(provider)
    if model:
        choice.type_model(provider, model)
    drop_test()
    OPENS_FOLD.set(True)


def offer_granite(choice: ModelChoice, settings: Settings, key: str) -> None:
    """In place of a model that the project has not run."""
    label = t("sidebar.use_granite")
    if settings.is_untried and st.button(label, f"granite-{key}", type="primary"):
        switch_to(choice, BUILTIN, BUILTIN)
        st.rerun()


def about_local_model(name: str) -> str:
    model = BUILTIN_MODELS[name]
    size, memory = size_in_words(model.size), size_in_words(model.memory or GRANITE_MEMORY)
    return f"{t(f'local_note.{name}')} {t('sidebar.needs', size=size, memory=memory)}"


def _title(name: str) -> str:
    if name not in PROVIDERS:
        return t(f"provider.{name}")
    provider = PROVIDERS[name]
    kind = "free_tier" if provider.free_tier else "paid" if provider.is_hosted else "local"
    return t(f"provider.{kind}", title=provider.title)


@st.cache_resource(ttl=LOOK_AGAIN_SECONDS, show_spinner=False)
def running_here() -> list[str]:
    from core.models.listing import find_local_servers

    return find_local_servers()


def _text_field(
    label: str,
    key: str,
    value: str,
    placeholder: str,
    keep: Callable[[str], None],
    *,
    is_secret: bool = False,
) -> None:
    def changed(text: str) -> None:
        keep(text)
        drop_test()

    st.text_input(
        t(label),
        type="password" if is_secret else "default",
        placeholder=placeholder,
        help=t(f"{label}_help"),
        autocomplete="off",
        **bound(key, value, changed),
    )
