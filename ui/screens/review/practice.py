"""Review: the quiz, the flashcards and the checklist, with the visitor's progress."""

from functools import cache, partial

import streamlit as st

from core.base.texts import catalogue
from core.classroom.student_work import ClassQuestion
from core.visitors.kept import Kept
from ui.lesson.outline import CHECK_OPTIONS, multiple_choice, tell_why
from ui.session.classwork import note_answer
from ui.session.transient import Transient
from ui.session.visitor import t, visitor
from ui.shell.navigation import PAGES
from ui.widgets.dialogs import ask_first
from ui.widgets.fields import bound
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
CARDS_PASSED = Transient("cards-passed", int)
TURNED = Transient("turned-card", str, "tab")


@cache
def entries(table: str, suffix: str = "") -> list[str]:
    """The names in one of review.toml's tables."""
    keys = (key.removeprefix(f"{table}.") for key in catalogue("en") if key.startswith(f"{table}."))
    return [key.removesuffix(suffix) for key in keys if key.endswith(suffix)]


def draw_progress(progress: Kept) -> None:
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
            on_click=ask_first,
            args=(t("review.reset"), t("review.reset_loses"), progress.clear),
            disabled=not progress,
            type="tertiary",
        )


def quiz(progress: Kept) -> None:
    """One question at a time. It opens on the first that is not right yet."""
    names = list(QUIZ)
    open_ones = (
        at for at, name in enumerate(names) if progress.get(f"quiz.{name}") != QUIZ[name][0]
    )
    first = 0 if visitor().projector else next(open_ones, 0)
    on_show = Transient("quiz-at", lambda: first, "rehearsal" if visitor().projector else "tab")
    if (linked := st.query_params.pop("question", None)) in names:
        on_show.set(names.index(linked))
    at = on_show.get()
    name, (right, page) = names[at], QUIZ[names[at]]
    options = {option: t(f"review_quiz.{name}_{option}") for option in CHECK_OPTIONS}
    asked, item = f"{at + 1}/{len(names)}. {t(f'review_quiz.{name}')}", f"quiz.{name}"
    chosen = multiple_choice("review", item, asked, options, right)
    if chosen:
        note_answer(ClassQuestion("quiz", name), chosen, right)
        tell_why(chosen, right, t(f"review_quiz.{name}_why_{chosen}"))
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
                on_click=on_show.set,
                args=(to,),
                disabled=not 0 <= to < len(names),
            )


def flashcards(progress: Kept) -> None:
    """A card that is not known yet goes to the back of the deck."""
    deck = [name for name in entries("flashcard", "_q") if progress.get(f"card.{name}") != DONE]
    if not deck:
        alert("good", t("review.deck_done"))
        return
    name = deck[CARDS_PASSED.get() % len(deck)]
    is_turned = TURNED.get() == name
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
        TURNED.clear()
        CARDS_PASSED.set(CARDS_PASSED.get() + (not known))
        if known:
            progress[f"card.{name}"] = DONE

    with st.container(horizontal=True, gap="xsmall"):
        if is_turned:
            st.button(t("review.knew"), "card-button", on_click=put_away, args=(True,))
            st.button(t("review.again"), on_click=put_away, args=(False,))
        else:
            st.button(t("review.turn"), "card-button", on_click=TURNED.set, args=(name,))


def checklist(progress: Kept) -> None:
    def tick(item: str, is_done: bool) -> None:
        progress[item] = DONE if is_done else ""

    draw(tag("h2", "", t("review.checklist")))
    with st.container(gap="xxsmall"):
        for name in entries("checklist"):
            item = f"tick.{name}"
            kept = bound(item, progress.get(item) == DONE, partial(tick, item))
            st.checkbox(t(f"checklist.{name}"), **kept)
