"""What each part of the picture held at the step on show."""

from collections.abc import Sequence
from functools import partial

from core.runs.cards import cards_of
from core.runs.events import Event
from core.runs.picture.inside import held_by, tool_label
from core.runs.run import Run
from ui.run.compact import story
from ui.run.inside_step import draw_prompt, draw_reply
from ui.run.trace_view import TraceView
from ui.session.visitor import t
from ui.widgets.dialogs import open_dialog
from ui.widgets.html import Html, draw, tag


def open_part(view: TraceView, part: str) -> None:
    view.player.pause()
    name = _kind_of(part)
    title = t("picture.inside", part=t(f"part.{name}"), step=view.frame.step)
    open_dialog(title, partial(_draw, view, part, name), "large" if part == "prompt" else "medium")


def explain_part(part: str) -> None:
    name = _kind_of(part)
    open_dialog(t(f"part.{name}"), lambda: draw(tag("p", "", t(f"part_role.{name}"))))


def _kind_of(part: str) -> str:
    return "tools" if part.startswith("tool") else part


def _draw(view: TraceView, part: str, name: str) -> None:
    run, step, shown = view.run, view.frame.step, view.run.events[: view.player.shown]
    draw(tag("p", "", t(f"part_role.{name}")))
    if part == "question":
        draw(tag("pre", "raw", run.spec.question))
    elif part == "prompt":
        draw_prompt(run, step)
    elif part == "model" and view.player.must_guess(run):  # Its reply would give the tool away.
        draw(tag("p", "aside", t("picture.guess_first")))
    elif part == "model":
        draw_reply(run, step)
    elif name == "tools":
        _draw_tools(run, shown, part)
    else:
        draw(_cards(held_by(part, shown, step)))


def _draw_tools(run: Run, shown: Sequence[Event], part: str) -> None:
    for number, tool in enumerate(run.spec.tools):
        if part in ("tools", f"tool-{number}"):
            results = [e for e in shown if e.kind == "observation" and e.tool == tool.name]
            draw(tool_label(tool))
            if results:
                draw(_cards(results))


def _cards(events: Sequence[Event]) -> Html:
    return story(cards_of(*events)) if events else tag("p", "aside", t("picture.empty"))
