"""A lesson's example: one question of a set, with a line on how it was picked and on the set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.classroom.student_work import ClassQuestion
from core.experiments.design import Experiment
from core.experiments.openings import Opening
from core.experiments.results import Results
from ui.lesson.going_live import quiet_row
from ui.lesson.measured import how_measured
from ui.lesson.outline import question_line
from ui.lesson.predictions import choices_of, guesses, opening_of_lesson, winner
from ui.lesson.question_set import in_place_of_the_screen, not_recorded, whole_set_button
from ui.lesson.recorded_sets import comparable, model_switch
from ui.lesson.side_by_side import SideBySide
from ui.session.classwork import note_answer
from ui.session.visitor import t
from ui.widgets.charts import labels
from ui.widgets.fields import one_of
from ui.widgets.html import Html, alert, draw, tag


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
    whole: Experiment | None = None,  # the set that can be run live, if the learner has edited it
    field: str = "",
    before_question: Callable[[Results], Html] | None = None,
    **view: Any,
) -> Results | None:
    """Returns the pair's results once both runs have been shown. `view` goes to SideBySide."""
    whole, model = whole or opening.results.todays, opening.results.models
    if in_place_of_the_screen(whole, key, model):
        return None
    stage, buttons = st.container(gap="xsmall"), quiet_row(key)
    with buttons:
        pair = choose_pair(opening, field or f"{key}-question", edit)
    with stage:
        draw_set_line(opening, pair, about_the_set)
        side_by_side = SideBySide(pair, model, **view)
        earlier = [before_question(side_by_side.results())] if before_question else []
        draw(*earlier, question_line(pair.wording(pair.questions[0])))
        results = side_by_side.draw(buttons)
    with buttons:
        how_it_was_picked(opening, pair, whole, key)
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
    other = st.popover(t("opening.other"), type="tertiary", key=f"other-{field}")
    with other, st.container(width=620):
        question = one_of(t("grid.question"), field, options, opening.question)
        return edit(replace(whole, questions=(question,)))


def draw_set_line(opening: Opening, pair: Experiment, about_the_set: Sequence[str]) -> None:
    """Bad news comes first: that the set is missing, or that the idea never showed in it."""
    n = len(comparable(opening.results).experiment.questions)
    is_picked = n > 1 and opening.showing and pair == opening.example.experiment
    lead_in = [t("opening.lead_in")] if is_picked else []
    if sentences := [*caveats(opening), *about_the_set, *lead_in] if n else [not_recorded()]:
        alert("note", *sentences)


def how_it_was_picked(opening: Opening, pair: Experiment, whole: Experiment, key: str) -> None:
    """`whole` is the set that the popover leads to, under the `key` of `in_place_of_the_screen`."""
    shared = comparable(opening.results)
    n = len(shared.experiment.questions)
    if pair != opening.example.experiment or not n:
        how = "chosen"
    elif n == 1:
        how = "only_one"
    else:
        how = "picked" if opening.showing else "first"
    rule = [t("measured.rule")] if how == "picked" else []
    with how_measured(shared, t(f"measured.{how}", n=n), *rule):
        whole_set_button(whole, key)
        model_switch(opening.results.todays, opening.results.models)


def caveats(opening: Opening) -> list[str]:
    """What a learner must know before they trust the set's figures."""
    n = len(comparable(opening.results).experiment.questions)
    size = len(opening.results.experiment.questions)
    not_shown = [tag("b", "", t("opening.not_shown")), _why_not(opening)]
    part = [t("opening.part", n=n, size=size)]
    return ([] if opening.showing else not_shown) + (part if n < size else [])


def outcome(results: Results, lesson: str = "") -> list[str]:
    """How the learner's guess about the set fared, and the set's score."""
    first, second = comparable(results).scores()
    sentences = how_the_guess_fared(lesson, winner(results), choices_of(lesson))
    if first.n > 1:  # One question's two verdicts stand just below.
        a, b = labels(results.experiment)
        counts = {"n": first.n, "first": first.correct, "second": second.correct}
        sentences.append(t("opening.score", a=a, b=b, **counts))
    if ungraded := first.ungraded + second.ungraded:
        sentences.append(t("opening.ungraded", n=ungraded))
    return sentences


def how_the_guess_fared(lesson: str, happened: str, choices: Mapping[str, str]) -> list[str]:
    """`choices` has the words for each guess."""
    if not (happened and (guess := guesses(lesson).get(lesson))):
        return []
    note_answer(ClassQuestion("predict", lesson), guess, happened)
    fared = "guess.right" if guess == happened else "guess.wrong"
    return [tag("b", "", t(fared, guess=choices.get(guess, guess)))]


def _why_not(opening: Opening) -> str:
    shared, conditions = comparable(opening.results), opening.better_and_worse
    better, worse = map(shared.score, conditions)
    if worse.correct == worse.n:
        why = "only_lost" if better.correct + better.ungraded < better.n else "no_room"
    elif not (better.correct or better.ungraded):
        why = "too_hard"
    elif better.ungraded or worse.ungraded:
        why = "ungraded"
    else:
        why = "other_way" if shared.compare(*conditions).only_first else "no_gain"
    names = dict(zip(("better", "worse"), labels(shared.experiment, *conditions), strict=True))
    return t(f"opening.why_{why}", **names)
