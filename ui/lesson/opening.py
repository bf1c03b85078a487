"""A lesson's example: one question of a set, with a line on how it was picked and on the set."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.classroom.student_work import Question
from core.experiments.design import Experiment
from core.experiments.openings import Opening
from core.experiments.results import Results
from ui.lesson.going_live import button_row
from ui.lesson.outline import question_line
from ui.lesson.predictions import opening_of_lesson, winner
from ui.lesson.question_set import in_place_of_the_screen, not_recorded, whole_set_button
from ui.lesson.recorded_sets import comparable, model_switch
from ui.lesson.side_by_side import SideBySide
from ui.session.classwork import note_answer
from ui.session.visitor import t, visitor
from ui.widgets.fields import one_of
from ui.widgets.html import Html, alert, draw


def watch_lesson(lesson: str, **options: Any) -> Results | None:
    """The screen after the prediction. `options` are those of `watch`."""
    opening = opening_of_lesson(lesson)
    return watch(opening, lesson, outcome(opening.results, lesson), **options)


def watch(
    opening: Opening,
    key: str,
    about_the_set: Sequence[str],
    *,
    edit: Callable[[Experiment], Experiment] = lambda pair: pair,
    field: str = "",
    before_question: Callable[[Results], Html] | None = None,
    **view: Any,
) -> Results | None:
    """Returns the pair's results once both runs have been shown. `view` goes to SideBySide."""
    whole, model = opening.results.experiment, opening.results.models
    if in_place_of_the_screen(whole, key, model):
        return None
    stage, buttons = st.container(gap="xsmall"), button_row()
    with buttons:
        whole_set_button(whole, key)
        pair = choose_pair(opening, field or f"{key}-question", edit)
    with stage:
        alert("note", *how_picked(opening, pair), *about_the_set)
        side_by_side = SideBySide(pair, model, **view)
        earlier = [before_question(side_by_side.results())] if before_question else []
        draw(*earlier, question_line(pair.wording(pair.questions[0])))
        results = side_by_side.draw(buttons)
    with buttons:
        model_switch(whole, model)
    return results


def choose_pair(
    opening: Opening, field: str, edit: Callable[[Experiment], Experiment] = lambda pair: pair
) -> Experiment:
    whole = opening.results.experiment
    if len(whole.questions) == 1:
        return edit(whole)
    on_record = comparable(opening.results).experiment.questions
    options = {
        name: f"{n}. {'' if name in on_record else t('pair.live_only')} {whole.wording(name)}"
        for n, name in enumerate(whole.questions, start=1)
    }
    with st.popover(t("opening.other"), key=f"other-{field}"), st.container(width=620):
        question = one_of(t("grid.question"), field, options, opening.question)
        return edit(replace(whole, questions=(question,)))


def how_picked(opening: Opening, pair: Experiment) -> list[str]:
    """Bad news comes first: that the set is missing, or that the idea never showed in it."""
    n = len(comparable(opening.results).experiment.questions)
    size = len(opening.results.experiment.questions)
    if not n:
        return [not_recorded()]
    sentences = [] if opening.showing else [_why_not(opening)]
    if n < size:
        sentences.append(t("opening.part", n=n, size=size))
    if pair != opening.example.experiment:
        sentences.append(t("opening.chosen"))
    elif n == 1:
        sentences.append(t("opening.only_one"))
    else:
        sentences.append(t("opening.picked" if opening.showing else "opening.first", n=n))
    return sentences


def outcome(results: Results, lesson: str = "", names: Sequence[str] = "AB") -> list[str]:
    """The set's score, and how the learner's guess about it fared."""
    shared = comparable(results)
    first, second = shared.scores()
    if not first.n:
        return []
    counts = {"a": names[0], "b": names[1], "first": first.correct, "second": second.correct}
    sentences, happened = [t("opening.score", n=first.n, **counts)], winner(results)
    if ungraded := first.ungraded + second.ungraded:
        sentences.append(t("opening.ungraded", n=ungraded))
    is_clear = shared.compare(first.name, second.name).more_than_noise
    if happened in ("first", "second") and first.n > 1 and not is_clear:
        sentences.append(t("opening.luck"))
    return [*sentences, *how_the_guess_fared(lesson, happened, "guess")]


def how_the_guess_fared(lesson: str, happened: str, choices: str) -> list[str]:
    """`choices` is the table of texts that words a guess."""
    if not (happened and (guess := visitor().guesses.get(lesson))):
        return []
    note_answer(Question("predict", lesson), guess, happened)
    return [t("guess.right" if guess == happened else "guess.wrong", guess=t(f"{choices}.{guess}"))]


def _why_not(opening: Opening) -> str:
    first, second = comparable(opening.results).scores()
    both = first.n, first.n
    why = {both: "all_right", (0, 0): "all_wrong"}.get((first.correct, second.correct), "other")
    return t(f"opening.not_shown_{why}", model=opening.results.models)
