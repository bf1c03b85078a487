"""Edit a line of the step on show and run on from there; or retry a run that failed."""

from functools import partial

import streamlit as st

from core.base.messages import BadInputError
from core.running import forks
from core.runs.cards import cards_of
from core.runs.run import Run
from core.runs.spec import RunSpec
from core.tools.lookup import shipped_tool
from core.visitors import uploads
from ui.run.ask import cost_of_asking
from ui.run.compact import story
from ui.run.launching import launch, live_settings, may_search_the_web, with_download
from ui.run.trace_view import TraceView
from ui.session.visitor import t, visitor
from ui.shell.first_model import offer_granite_after_failure
from ui.shell.navigation import PAGES
from ui.widgets.dialogs import open_dialog
from ui.widgets.html import draw, literal, problems_shown, tag
from ui.widgets.typed_text import draft_field, form


def fork_button(view: TraceView) -> None:
    shown = enumerate(view.run.events[: view.player.shown])
    places = [at for at, e in shown if e.step == view.frame.step and e.kind in forks.EDITABLE]

    def clicked() -> None:
        view.player.pause()
        open_dialog(t("fork.title"), partial(_form, view.run, places))

    st.button(
        t("fork.open"),
        "fork-open",
        type="tertiary",
        icon=":material/fork_right:",
        on_click=clicked,
        disabled=not places,
    )


def retry_button(view: TraceView) -> None:
    run = view.run
    if not (view.shows_ending and (way := forks.way_on(run))):
        return
    buttons = st.container(horizontal=True, gap="xsmall")
    if run.problem:
        with buttons:
            offer_granite_after_failure("retry")
    with problems_shown("note"):
        settings = live_settings(run.spec.language)
        spec = forks.retry(run, settings)
        label = t(f"go_on.{way}", steps=spec.max_steps, seconds=f"{spec.timeout:g}")
        if buttons.button(with_download(label, settings), "retry", icon=":material/refresh:"):
            launch(_own(spec), settings, run.original)


def draw_original(run: Run, step: int | None = None) -> None:
    """The same step of the run that was forked, or all of it, and how that run ended."""
    cards = cards_of(*(event for event in run.original if step in (None, event.step)))
    body = story(cards) if cards else tag("p", "aside", t("fork.no_such_step"))
    answers = cards_of(*(event for event in run.original if event.kind == "answer"))
    ending = (
        []
        if not answers or answers[0] in cards
        else [tag("details", "", tag("summary", "", t("fork.its_answer")), story(answers))]
    )
    title = t("fork.original_step", step=step) if step else t("fork.original")
    draw(tag("section", "side original", tag("h2", "", title), body, *ending))


def _form(run: Run, places: list[int]) -> None:
    kinds = {place: t(f"kind.{run.events[place].kind}") for place in places}
    place = st.radio(
        t("fork.line"), places, len(places) - 1, format_func=kinds.__getitem__, horizontal=True
    )
    line, tool = run.events[place], run.events[place].tool
    st.page_link(
        PAGES["break_it"],
        label=t("what_if.link"),
        icon=":material/play_circle:",
        query_params={"screen": "what_if"},
    )
    with problems_shown():
        settings = live_settings(run.spec.language)
        with form("fork"):
            if line.kind == "action":
                names = [each.name for each in run.spec.tools]
                chosen = names.index(tool) if tool in names else 0
                tool = st.radio(t("kind.action"), names, chosen, literal, horizontal=True)
            label = t("kind.input") if line.kind == "action" else kinds[place]
            size = {"lines": 9 if line.kind == "observation" else 2, "max_chars": None}
            text = draft_field(label, f"fork-{run.id}-{place}", line.text, **size)
            draw(tag("p", "aside", t(f"fork.idea_{line.kind}"), " ", cost_of_asking()))
            submitted = st.button(
                with_download(t("fork.run"), settings), "submit-fork", type="primary"
            )
        if submitted:
            spec = _own(forks.fork(run, place, text, tool, settings))
            launch(spec, settings, run.events)


def _own(spec: RunSpec) -> RunSpec:
    """A saved run may name another visitor's upload, or a tool that is switched off."""
    for tool in spec.tools:
        if not tool.document:
            shipped_tool(tool.name, spec.language, web=may_search_the_web())
        for document in filter(None, (tool.document, *tool.more_documents)):
            if not uploads.may_open(visitor().id, document):
                raise BadInputError("source_gone", name=tool.name)
    return spec
