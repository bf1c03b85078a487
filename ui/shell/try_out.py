"""The button that tries the chosen model on ten questions, and its score."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from core.base.pinned_models import downloads, size_in_words
from core.models.settings import Settings
from ui.session.visitor import say, t, visitor
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.status import Job

if TYPE_CHECKING:
    from core.experiments.try_out import Answer, Score

TRY_OUT: "Job[Score]" = Job("try-out")


def has_disappointed() -> bool:
    return bool(TRY_OUT.problem or (TRY_OUT.result and TRY_OUT.result.disappoints))


def draw_try_out(settings: Settings) -> None:
    from core.experiments.try_out import bytes_missing, try_out  # Few visitors come this far.

    if TRY_OUT.follow():
        return
    label, language = t("try_out.start"), visitor().language
    if downloads.allowed and (missing := bytes_missing(settings, language)):
        label = t("batch.download", label=label, size=size_in_words(missing))
    if st.button(label, "try-out", icon=":material/quiz:", width="stretch"):
        TRY_OUT.start(partial(try_out, settings, language))
        st.rerun()
    if score := TRY_OUT.result:
        alert("note" if score.disappoints else "good", say(score.summary()))
        draw(*map(_miss, score.misses))
    else:
        draw(tag("p", "aside", t("try_out.about")))


def _miss(answer: "Answer") -> Html:
    question = tag("summary", "", f"✗ {answer.run.spec.question}")
    why = tag("b", "", " ".join(map(say, answer.faults)))
    return tag("details", "aside", question, tag("p", "", answer.run.answer or ""), why)
