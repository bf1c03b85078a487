"""Review: the quiz, the flashcards and the checklist, with the visitor's progress."""

from functools import partial

import streamlit as st

from core.base.texts import catalogue
from core.classroom.student_work import Question
from core.visitors import store
from ui.lesson.outline import CHECK_OPTIONS, multiple_choice
from ui.session.classwork import note_answer
from ui.session.visitor import screen_state, t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.html import alert, draw, tag

# Each question's right option, and the page that teaches it.
QUIZ = {
    "searching": ("b", "trace"),
    "memory": ("c", "break_it"),
    "choice": ("a", "descriptions"),
    "stop": ("b", "break_it"),
    "steps": ("a", "cot"),
    "heat": ("c", "temperature"),
    "worth": ("b", "plain"),
    "chunks": ("c", "documents"),
}
DONE = "done"


def entries(table: str, suffix: str = "") -> list[str]:
    """The names in one of review.toml's tables."""
    keys = (key.removeprefix(f"{table}.") for key in catalogue("en") if key.startswith(f"{table}."))
    return [key.removesuffix(suffix) for key in keys if key.endswith(suffix)]


def draw_progress(progress: dict[str, str]) -> None:
    if visitor().projector:  # It is the instructor's own, and not the class's.
        return
    counts = {
        "quiz": sum(progress.get(f"quiz.{name}") == right for name, (right, _) in QUIZ.items()),
        "cards": sum(progress.get(f"card.{name}") == DONE for name in entries("flashcard", "_q")),
        "ticks": sum(progress.get(f"tick.{name}") == DONE for name in entries("checklist")),
    }
    totals = {
        "questions": len(QUIZ),
        "deck": len(entries("flashcard", "_q")),
        "items": len(entries("checklist")),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        draw(tag("p", "aside", t("review.progress", **counts, **totals), role="status"))
        st.button(
            t("review.reset"),
            on_click=store.clear_progress,
            args=(visitor().id,),
            disabled=not progress,
            type="tertiary",
        )


def quiz(progress: dict[str, str]) -> None:
    """One question at a time. It opens on the first that is not right yet."""
    names = list(QUIZ)
    open_ones = (
        at for at, name in enumerate(names) if progress.get(f"quiz.{name}") != QUIZ[name][0]
    )
    state = screen_state()
    if (linked := st.query_params.pop("question", None)) in names:
        state["quiz-at"] = names.index(linked)
    at = state.setdefault("quiz-at", 0 if visitor().projector else next(open_ones, 0))
    name, (right, page) = names[at], QUIZ[names[at]]
    options = {option: t(f"review_quiz.{name}_{option}") for option in CHECK_OPTIONS}
    asked, item = f"{at + 1}/{len(names)}. {t(f'review_quiz.{name}')}", f"quiz.{name}"
    given, keep = progress.get(item), partial(_mark, item)
    chosen = multiple_choice(f"quiz-{name}", asked, options, right, given, keep)
    if chosen:
        note_answer(Question("quiz", name), chosen, right)
        verdict = t("check.right" if chosen == right else "check.wrong")
        alert("good" if chosen == right else "note", verdict, t(f"review_quiz.{name}_why_{chosen}"))
        st.page_link(
            PAGES[page],
            label=t("review.lesson", name=t(f"page.{page}")),
            icon=":material/menu_book:",
        )
    with st.container(horizontal=True, gap="xsmall"):
        for label, key, to in (("earlier", "before", at - 1), ("later", "after", at + 1)):
            st.button(
                t(f"review.{label}"),
                f"question-{key}",
                on_click=state.update,
                args=({"quiz-at": to},),
                disabled=not 0 <= to < len(names),
            )


def flashcards(progress: dict[str, str]) -> None:
    """A card that is not known yet goes to the back of the deck."""
    deck = [name for name in entries("flashcard", "_q") if progress.get(f"card.{name}") != DONE]
    if not deck:
        alert("good", t("review.deck_done"))
        return
    name = deck[st.session_state.setdefault("cards-passed", 0) % len(deck)]
    is_turned = st.session_state.get("turned") == name
    back = [tag("p", "lead", t(f"flashcard.{name}_a"))] if is_turned else []
    draw(
        tag(
            "div",
            "setup flashcard",
            tag("h2", "", t(f"flashcard.{name}_q")),
            *back,
            aria_live="polite",
        )
    )

    def put_away(known: bool) -> None:
        st.session_state.turned = None
        st.session_state["cards-passed"] += not known
        if known:
            _mark(f"card.{name}", DONE)

    with st.container(horizontal=True, gap="xsmall"):
        if is_turned:
            st.button(t("review.knew"), "card-button", on_click=put_away, args=(True,))
            st.button(t("review.again"), on_click=put_away, args=(False,))
        else:
            st.button(
                t("review.turn"),
                "card-button",
                on_click=st.session_state.update,
                args=({"turned": name},),
            )


def checklist(progress: dict[str, str]) -> None:
    for item in (f"tick.{name}" for name in entries("checklist")):
        st.session_state[item] = progress.get(item) == DONE
        mark = "" if st.session_state[item] else DONE
        st.checkbox(
            t(item.replace("tick", "checklist", 1)), key=item, on_change=_mark, args=(item, mark)
        )


def _mark(item: str, mark: str) -> None:
    store.save_progress(visitor().id, item, mark)
