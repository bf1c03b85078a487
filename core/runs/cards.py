"""A run as a sequence of cards. The pages, the exports and the terminal all draw these."""

from typing import Literal, NamedTuple

from core.base.texts import Language, text
from core.runs.events import Author, Event, EventKind, Passage
from core.runs.verdict import read_verdict

CardKind = Literal[EventKind, "input"]  # An Action and its Action Input have a card each.


class Card(NamedTuple):
    kind: CardKind
    author: Author
    text: str  # just as its author wrote it
    event: Event | None = None  # None while the model is still writing it

    @property
    def tool(self) -> str | None:
        return self.event.tool if self.event else None

    @property
    def sources(self) -> tuple[Passage, ...]:
        return self.event.sources if self.event else ()

    def label(self, language: Language) -> str:
        return text(f"kind.{self.kind}", language)

    def byline(self, language: Language) -> str:
        return text(f"author.{self.author}", language, tool=self.tool or "")

    def words(self, language: Language) -> str:
        """What a reader is shown: the text, unless it needs translating or explaining."""
        if not self.event:
            return self.text
        if self.event.message:
            return self.event.message.say(language)
        if self.kind == "verdict":
            return _scores_and_feedback(self.text, language)
        if self.kind == "observation" and self.text and not self.sources:
            return tool_words(self.text, language)
        nothing = "trace.nothing_found" if self.kind == "observation" else "trace.empty"
        return self.text or text(nothing, language)


def tool_words(result: str, language: Language) -> str:
    """Tools and databases say a few things in English, and the model gets them that way."""
    for key in ("no_rows", "no_results", "first_rows", "error", "column", "table", "syntax"):
        result = result.replace(text(f"tool_says.{key}", "en"), text(f"tool_says.{key}", language))
    return result


def cards_of(*events: Event) -> list[Card]:
    cards = []
    for event in events:
        if event.kind != "action":
            cards.append(Card(event.kind, event.author, event.text, event))
            continue
        cards.append(Card("action", event.author, event.tool or "", event))
        if event.text:  # An experiment may cut a first step off before its input.
            cards.append(Card("input", event.author, event.text, event))
    return cards


def typed_so_far(cards: list[Card], typed: str) -> list[Card]:
    """The cards in a replay, which has typed this much of the last event's text."""
    *done, last = cards
    # A tool's name appears whole, and half a verdict would read as an unreadable one.
    return cards if last.kind in ("action", "verdict") else [*done, last._replace(text=typed)]


def _scores_and_feedback(reply: str, language: Language) -> str:
    if not (verdict := read_verdict(reply)):
        return f"{text('check_answer.unreadable', language)}\n{reply}"
    scores = text(
        "check_answer.scores",
        language,
        outcome=text("check_answer.passes" if verdict.passes else "check_answer.fails", language),
        faithfulness=f"{verdict.faithfulness:g}",
        completeness=f"{verdict.completeness:g}",
        invented=text("check_answer.invented", language) if verdict.hallucination else "",
    )
    return f"{scores.strip()}\n{verdict.feedback}"
