"""What a lesson asks the learner to predict of a whole set, such as which set-up does better."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from typing import NamedTuple

import streamlit as st

from core.classroom.student_work import ClassQuestion
from core.course.current import course
from core.course.curriculum import Place, place_after
from core.experiments.catalogue import compared_in
from core.experiments.claims.temperature import CONDITIONS, NEVER, breaking_point
from core.experiments.design import Experiment
from core.experiments.openings import Opening
from core.experiments.results import Results
from ui.lesson.outline import question_line
from ui.lesson.recorded_sets import comparable, opening_on_show
from ui.session.classwork import note_answer, of_this_class
from ui.session.transient import answers_kept
from ui.session.visitor import t, visitor
from ui.shell.navigation import here, open_lessons, show_screen
from ui.widgets.charts import labels
from ui.widgets.html import Html, draw, tag

GUESSES = ("first", "second", "same")
# A guess stored under "temperature" alone is at another question: 0 against 2.
BREAKING_POINT = "temperature-breaks"


class Prediction(NamedTuple):
    guess: str  # "" before the learner has guessed
    happened: str  # the right guess, or "" if the recordings cannot tell


def guesses(name: str) -> MutableMapping[str, str]:
    """Where the prediction of that name is kept. Each course has guesses of its own."""
    course_id = ClassQuestion("predict", name).course_id
    return answers_kept(of_this_class(f"guesses-{course_id}" if course_id else "guesses"))


def prediction_name(lesson: str) -> str:
    return BREAKING_POINT if lesson == "temperature" else lesson


def opening_of_lesson(lesson: str) -> Opening:
    return opening_on_show(compared_in(lesson, visitor().language, course()))


def prediction(lesson: str) -> Prediction:
    name = prediction_name(lesson)
    judge = breaking_point if name == BREAKING_POINT else winner
    return Prediction(guesses(name).get(name, ""), judge(opening_of_lesson(lesson).results))


def winner(results: Results) -> str:
    """Nobody wins by answers that the grader could not judge."""
    first, second = comparable(results).scores()
    if first.correct > second.correct + second.ungraded:
        return "first"
    if second.correct > first.correct + first.ungraded:
        return "second"
    return "same" if first.n and not (first.ungraded or second.ungraded) else ""


def choices_of(name: str) -> dict[str, str]:
    """As the buttons word them."""
    if name != BREAKING_POINT:
        return {choice: t(f"guess.{choice}") for choice in GUESSES}
    warm = {id_: each.label(visitor().language) for id_, each in CONDITIONS.items() if each.change}
    return warm | {NEVER: t(f"guess.{NEVER}")}


def guess_label(name: str, choice: str) -> str:
    """A guess, for places that do not show which set-up is A and which is B."""
    if choice not in ("first", "second"):
        return choices_of(name).get(choice, choice)
    first, *_, second = labels(compared_in(name, visitor().language, course()))
    return first if choice == "first" else second


def predict(lesson: str, setups: Sequence[str] | Callable[[], None], *more: Html) -> None:
    """`setups` say what the model is given in each condition, or else draw that themselves."""
    opening = opening_of_lesson(lesson)
    whole = opening.results.experiment
    draw(tag("p", "lead", t(f"{lesson}.analogy")), *more)
    if callable(setups):
        setups()
    else:
        boxes = [
            tag("div", "setup", tag("b", "", f"{letter}. {name}"), tag("p", "", setup))
            for letter, name, setup in zip("AB", labels(whole), setups, strict=True)
        ]
        draw(tag("div", "pair setups", *boxes))
    draw(sample_of(whole, opening.question))
    name, right = prediction_name(lesson), lambda: prediction(lesson).happened
    ask_for_a_guess(name, t(f"{name}.predict"), choices_of(name), right, _show_the_result)


def ask_for_a_guess(
    lesson: str,
    question: str,
    choices: Mapping[str, str],
    right: Callable[[], str],
    then: Callable[[], None] = lambda: None,
) -> None:
    """Only the first guess counts, since a later one may have seen the result.

    The report marks it at once by `right`, as its student may see the result only on the projector.
    """
    made = guesses(lesson).get(lesson)

    def guess(choice: str) -> None:
        note_answer(
            ClassQuestion("predict", lesson), guesses(lesson).setdefault(lesson, choice), right()
        )
        then()

    with st.container(key="guessing", gap="xsmall"):
        draw(tag("h2", "", question))
        with st.container(horizontal=True, gap="xsmall"):
            for choice, wording in choices.items():
                icon = ":material/check:" if choice == made else None
                st.button(
                    wording,
                    f"guess_{choice}",
                    icon=icon,
                    on_click=guess,
                    args=(choice,),
                    width="stretch",
                )
        if made and made in choices:
            draw(tag("p", "aside", t("guess.made", guess=choices[made])))


def sample_of(whole: Experiment, question: str) -> Html:
    """What the set's questions are like."""
    if len(whole.questions) == 1:
        return question_line(whole.wording(question))
    about = tag("b", "", t("guess.set", n=len(whole.questions)))
    return tag("p", "", about, " ", whole.wording(question))


def _show_the_result() -> None:
    row, screen = here()
    show_screen(place_after(Place(row.page, screen), open_lessons()).screen)
