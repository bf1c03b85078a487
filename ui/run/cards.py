"""The cards of a trace on a page, where a passage is a button."""

from collections.abc import Sequence

import streamlit as st

from core.runs.cards import Card
from core.runs.events import Passage
from core.runs.picture.cards import card_html, heading, preview
from ui.session.visitor import visitor
from ui.widgets.html import draw, literal, tag


def draw_cards(cards: Sequence[Card], *, cursor: bool = False) -> None:
    """An Action and its input stand side by side."""
    marked = [
        card_html(card, visitor().language, cursor=cursor and card is cards[-1]) for card in cards
    ]
    draw(tag("div", "cards", *marked))


def draw_observation(card: Card, key: str) -> Passage | None:
    """The start of each passage, behind a button that opens its page. Returns the one clicked."""
    clicked = None
    with st.container(key=f"observation-{key}", gap="xxsmall"):
        draw(tag("div", "observation", heading(card, visitor().language)))
        for number, passage in enumerate(card.sources):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                label = literal(place(passage))
                if st.button(label, f"passage-{key}-{number}", icon=":material/find_in_page:"):
                    clicked = passage
                draw(tag("div", "preview", preview(passage.text)))
    return clicked


def place(passage: Passage) -> str:
    return passage.place(visitor().language)
