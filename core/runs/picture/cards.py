"""Cards as HTML. Each kind keeps one colour, icon and label everywhere, from cards.css."""

from collections.abc import Sequence

from core.base.markup import Html, tag
from core.base.texts import Language
from core.runs.cards import Card

STYLES = {"verdict": "critique"}  # A grader's line has the other name.


def heading(card: Card, language: Language) -> Html:
    label, byline = tag("b", "icon", card.label(language)), tag("span", "by", card.byline(language))
    return tag("div", "head", label, byline)


def card_html(card: Card, language: Language, *, cursor: bool = False) -> Html:
    body = tag("div", "body cursor" if cursor else "body", card.words(language), tabindex="0")
    classes = f"card {STYLES.get(card.kind, card.kind)} by-{card.author}-card"
    return tag("div", classes, heading(card, language), body)


def cards_html(cards: Sequence[Card], language: Language) -> Html:
    each = (_passages(c, language) if c.sources else card_html(c, language) for c in cards)
    return tag("div", "cards", *each)


def preview(passage: str) -> str:
    """The passage without its heading. The style sheet cuts it to two lines."""
    return passage.partition("\n")[2] or passage


def _passages(card: Card, language: Language) -> Html:
    """A line of each passage, which opens to the rest."""
    passages = [
        tag(
            "details",
            "",
            tag("summary", "clipped", tag("b", "", each.place(language)), " ", preview(each.text)),
            tag("p", "body", each.text),
        )
        for each in card.sources
    ]
    return tag("div", "card observation", heading(card, language), *passages)
