"""A whole run in a small space, for places that show several runs at once."""

import re
from collections.abc import Sequence

from core.base.texts import catalogue
from core.course.current import course
from core.course.folder import shipped
from core.experiments.design import Verdict
from core.runs.cards import Card
from core.runs.picture.cards import cards_html
from core.runs.spec import ToolSpec
from ui.run.cards import place
from ui.session.visitor import t, visitor
from ui.widgets.html import Html, tag

MARKS = {"right": "✓", "wrong": "✗", "ungraded": "?", "broken": "⚠", "error": "\u2013"}
FACT_COUNT = re.compile(r"(\d+) of (\d+)")


def story(cards: Sequence[Card]) -> Html:
    return cards_html(cards, visitor().language)


def searches(cards: Sequence[Card]) -> Html:
    """A line for each search and what it found, then the answer. Thoughts are left out."""
    lines, query = [], ""
    for card in cards:
        query = card.text if card.kind == "input" else query
        if card.kind == "observation":
            places = ", ".join(dict.fromkeys(place(passage) for passage in card.sources))
            found = tag("span", "by", f" → {places or card.words(visitor().language)[:60]}")
            summary = tag("summary", "", tag("code", "", card.tool or ""), " ", query, found)
            lines.append(tag("details", "search observation", summary, story([card])))
    unfinished = [card for card in cards[-1:] if card.kind != "observation"]
    return tag("div", "", *lines, story(unfinished))


def tool_lines(tools: Sequence[ToolSpec]) -> str:
    return "\n".join(f"{tool.name}: {tool.description}" for tool in tools)


def what_was_read(verdict: Verdict) -> str:
    """The grader's reading, in the visitor's language."""
    if verdict.outcome in ("ungraded", "broken", "error"):
        return t(f"outcome.{verdict.outcome}")
    return reading_label(verdict.read)


def reading_label(read: str) -> str:
    if counts := FACT_COUNT.fullmatch(read):
        return t("read.facts", found=counts[1], needed=counts[2])
    for each in (course(), shipped()):
        if source := each.edition(visitor().language).sources.get(read):
            return source.label
    key = f"read.{read or 'no_tool'}"
    return t(key) if key in catalogue("en") else read if len(read) < 80 else f"{read[:77]}…"


def verdict_line(verdict: Verdict, wanted: str) -> Html:
    """What the grader read, beside what it wanted. Without a wanted answer nothing is judged."""
    if not wanted:
        return tag("p", "verdict", t("read.only", read=what_was_read(verdict)))
    key = f"read.{_kind_of_line(verdict, wanted)}"
    sentence = t(key, read=what_was_read(verdict), wanted=reading_label(wanted))
    return tag(
        "p", f"verdict is-{verdict.outcome}", tag("b", "", MARKS[verdict.outcome]), " ", sentence
    )


def _kind_of_line(verdict: Verdict, wanted: str) -> str:
    is_right = verdict.outcome == "right"
    if verdict.outcome in ("ungraded", "broken"):
        return "unsure" if verdict.outcome == "ungraded" else "broken"
    if FACT_COUNT.fullmatch(wanted):
        return "facts_line" if FACT_COUNT.fullmatch(verdict.read) else "reason"
    if wanted in course().edition().sources:
        return "tool_right" if is_right else "tool"
    return "right" if is_right else "line"
