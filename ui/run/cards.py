"""The cards of a trace. Each kind keeps one colour, icon and label everywhere."""

from collections.abc import Sequence

import streamlit as st

from core.runs.cards import Card
from core.runs.events import Passage
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, draw, literal, tag

STYLES = {"verdict": "critique"}  # A grader's line has the other name.


def heading(card: Card) -> Html:
    language = visitor().language
    label, byline = tag("b", "icon", card.label(language)), tag("span", "by", card.byline(language))
    return tag("div", "head", label, byline)


def card_html(card: Card, *, cursor: bool = False) -> Html:
    words = card.words(visitor().language)
    body = tag("div", "body cursor" if cursor else "body", words, tabindex="0")
    return tag(
        "div", f"card {STYLES.get(card.kind, card.kind)} by-{card.author}-card", heading(card), body
    )


def draw_cards(cards: Sequence[Card], *, cursor: bool = False) -> None:
    """An Action and its input stand side by side."""
    marked = [card_html(card, cursor=cursor and card is cards[-1]) for card in cards]
    draw(tag("div", "cards", *marked))


def draw_observation(card: Card, key: str) -> Passage | None:
    """The start of each passage, behind a button that opens its page. Returns the one clicked."""
    clicked = None
    with st.container(key=f"observation-{key}", gap="xxsmall"):
        draw(tag("div", "observation", heading(card)))
        for number, passage in enumerate(card.sources):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                label = literal(place(passage))
                if st.button(label, f"passage-{key}-{number}", icon=":material/find_in_page:"):
                    clicked = passage
                draw(tag("div", "preview", preview(passage.text)))
    return clicked


def place(passage: Passage) -> str:
    return t("trace.place", file=passage.file, page=passage.page)


def preview(passage: str) -> str:
    """The passage without its heading. The style sheet cuts it to two lines."""
    return passage.partition("\n")[2] or passage
