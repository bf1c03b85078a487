"""The button that tries the chosen model on ten questions, and its score."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from core.base.background_task import Task
from core.base.pinned_models import downloads, size_in_words
from core.models.settings import Settings
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.status import follow_task

if TYPE_CHECKING:
    from core.experiments.try_out import Answer, Score

TRY_OUT: Transient["Task[Score] | None"] = Transient("try-out", lambda: None)


def drop_try_out() -> None:
    if task := TRY_OUT.pop():
        task.cancel()


def has_disappointed() -> bool:
    task = TRY_OUT.get()
    return bool(task and (task.problem or (task.result and task.result.disappoints)))


def draw_try_out(settings: Settings) -> None:
    from core.experiments.try_out import bytes_missing, try_out  # Few visitors come this far.

    task, language = TRY_OUT.get(), visitor().language
    if task and task.running:
        st.button(t("control.stop"), "stop-try-out", on_click=drop_try_out, width="stretch")
        follow_task(task)
        return
    label = t("try_out.start")
    if downloads.allowed and (missing := bytes_missing(settings, language)):
        label = t("batch.download", label=label, size=size_in_words(missing))
    if st.button(label, "try-out", icon=":material/quiz:", width="stretch"):
        TRY_OUT.set(Task(partial(try_out, settings, language)))
        st.rerun()
    if task and task.problem:
        alert("problem", say(task.problem))
    elif task and (score := task.result):
        alert("note" if score.disappoints else "good", say(score.summary()))
        draw(*map(_miss, score.misses))
    else:
        draw(tag("p", "aside", t("try_out.about")))


def _miss(answer: "Answer") -> Html:
    question = tag("summary", "", f"✗ {answer.run.spec.question}")
    why = tag("b", "", " ".join(map(say, answer.faults)))
    return tag("details", "aside", question, tag("p", "", answer.run.answer or ""), why)
