"""The shape of a lesson: predict, watch and try, understand."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.room import current_room
from core.experiments.design import Experiment
from core.experiments.results import Results
from core.experiments.summary import label
from ui.lesson.tally import follow_tally
from ui.session.visitor import student_room, t, visitor
from ui.shell.navigation import forward, next_page
from ui.shell.projector import CurtainError
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.source_code import function_source

GUESSES = ("first", "second", "both", "neither")
WITH_A_SET = ("cot", "descriptions", "temperature", "plain")
WITH_RESULTS = (
    *("watch", "understand", "apart", "build", "traps", "dial", "kinds"),
    *("modes", "memory", "counts", "scorecard", "slips"),
)
CHECK_OPTIONS = ("a", "b", "c")


def choose_screen(lesson: str, screens: Sequence[str]) -> str:
    """The title and the row of screens. The choice is kept in the URL, and for the visitor."""
    me = visitor()
    wanted = st.query_params.get("screen") or me.screens.get(lesson)
    screen = me.screens[lesson] = wanted if wanted and wanted in screens else screens[0]
    if st.query_params.get("screen", screens[0]) != screen:
        st.query_params["screen"] = screen

    st.title(t(f"{lesson}.title"), anchor=False)
    if me.projector and lesson != "teach":
        _on_the_projector(lesson, screen, screens)
        return screen
    names = {name: f"{n}. {t(f'screen.{name}')}" for n, name in enumerate(screens, start=1)}
    key = f"screen-{lesson}-{me.language}"
    st.session_state[key] = screen
    st.segmented_control(
        t("screen.label"),
        list(names),
        format_func=names.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
        on_change=lambda: _show(st.session_state[key]),
    )
    return screen


def next_button(screen: str, screens: Sequence[str], page: str, *, main: bool = True) -> None:
    """To the next screen, and from the last one to the next page."""
    if screen == "predict" and not visitor().projector:  # Its guesses are its buttons.
        return
    following = screens[screens.index(screen) + 1 :]
    if following:
        forward(t(f"screen.{following[0]}"), "next-screen", lambda: _show(following[0]), main=main)
    else:
        next_page(page, main=main)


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
        _show("watch")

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
    if guess:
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
        verdict = t("check.right" if chosen == right else "check.wrong")
        alert("good" if chosen == right else "note", verdict, t(f"{lesson}.why_{chosen}"))


def _on_the_projector(lesson: str, screen: str, screens: Sequence[str]) -> None:
    """The keys replace the row of screens, and a result waits behind the class's guesses."""
    me = visitor()
    if place := screens.index(screen):
        st.button(t("control.back"), "screen-before", on_click=_show, args=(screens[place - 1],))
    if screen not in WITH_RESULTS or (lesson, screen) in me.revealed:
        return
    draw(tag("h2", "ask", t(f"screen.{screen}")), tag("p", "lead", t("screen.hidden")))
    if (room := current_room()) and screen == "watch" and not student_room():
        follow_tally(room, lesson)
    st.button(
        t("screen.reveal"),
        "reveal",
        on_click=me.revealed.add,
        args=((lesson, screen),),
        type="primary",
    )
    raise CurtainError


def _show(screen: str) -> None:
    st.query_params["screen"] = screen
