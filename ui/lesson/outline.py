"""The shape of a lesson: predict, watch and try, understand."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.student_work import Question
from core.experiments.design import Experiment
from core.experiments.results import Results
from core.experiments.summary import label
from ui.session.classwork import note_answer
from ui.session.visitor import t, visitor
from ui.shell.navigation import show_screen
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.source_code import function_source

GUESSES = ("first", "second", "both", "neither")
WITH_A_SET = ("cot", "descriptions", "temperature", "plain")
CHECK_OPTIONS = ("a", "b", "c")


def predict(lesson: str, pair: Experiment, setups: Sequence[str], *more: Html) -> None:
    """`setups` say what the model is given in each of the pair's conditions."""
    language = visitor().language
    draw(tag("p", "lead", t(f"{lesson}.analogy")), *more)
    draw(question_line(pair.wording(pair.questions[0])))
    boxes = [
        tag("div", "setup", tag("b", "", f"{letter}. {label(name, language)}"), tag("p", "", setup))
        for letter, name, setup in zip("AB", pair.conditions, setups, strict=True)
    ]
    draw(tag("div", "pair", *boxes), tag("h2", "ask", t(f"{lesson}.predict")))

    def guess(choice: str) -> None:
        visitor().guess(lesson, choice)
        show_screen("watch")

    with st.container(horizontal=True, gap="xsmall"):
        for choice in GUESSES:
            st.button(t(f"guess.{choice}"), f"guess_{choice}", on_click=guess, args=(choice,))


def reveal(results: Results, lesson: str | None) -> None:
    """What happened. With `lesson`, these are the runs that the learner guessed about."""
    if any(cell.verdict.outcome == "error" for cell in results.cells.values()):
        return
    first, second = (cell.verdict.outcome == "right" for cell in results.cells.values())
    happened = (
        "both" if first and second else "first" if first else "second" if second else "neither"
    )
    guess = visitor().guesses.get(lesson or "")
    sentences = [t(f"happened.{happened}")]
    if lesson and guess:
        note_answer(Question("predict", lesson), guess, happened)
        sentences.append(
            t("guess.right" if guess == happened else "guess.wrong", guess=t(f"guess.{guess}"))
        )
    caution = "guess.one_case" if lesson in (None, *WITH_A_SET) else "guess.only_one"
    alert("good" if guess == happened else "note", *sentences, t(caution))


def question_line(question: str) -> Html:
    return tag("p", "question", tag("b", "", t("trace.question")), " ", question)


def recap(lesson: str, file: str, function: str) -> None:
    """The chapter's three parts: the analogy, what goes wrong without it, and the code."""
    words, code = st.columns([1, 3], gap="small")
    with words:
        for title, sentence in (("analogy", "in_short"), ("risk", "risk")):
            heading = tag("h2", "over", t(f"recap.{title}"))
            draw(tag("div", "setup", heading, tag("p", "", t(f"{lesson}.{sentence}"))))
    with code.container(gap="xxsmall"):
        draw(tag("h2", "", t("recap.code")))
        st.code(function_source(file, function), wrap_lines=True)


def check_question(lesson: str, right: str) -> None:
    options = {option: t(f"{lesson}.check_{option}") for option in CHECK_OPTIONS}
    chosen = st.radio(
        f"**{t(f'{lesson}.check')}**",
        list(options),
        index=None,
        format_func=options.__getitem__,
        key=f"check-{lesson}-{visitor().language}",
        persist_state="session",
    )
    if chosen:
        note_answer(Question("check", lesson), chosen, right)
        verdict = t("check.right" if chosen == right else "check.wrong")
        alert("good" if chosen == right else "note", verdict, t(f"{lesson}.why_{chosen}"))
