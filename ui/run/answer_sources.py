"""Under a live answer: the sentences that its numbers and names come from."""

import re
from collections.abc import Iterable

from core.experiments.graders.sources import Sentence, sources_of
from core.runs.events import Event
from core.runs.run import Run
from core.runs.spec import earlier_exchanges
from ui.run.cards import place
from ui.session.visitor import t
from ui.widgets.html import Html, alert, draw, tag

PLAIN_CHECK = ("notice.supported", "notice.unsupported")  # The sources say the same, and more.


def draw_sources(run: Run, answer: Event) -> None:
    earlier = [line for exchange in earlier_exchanges(run.spec) for line in exchange.events]
    read = [*earlier, *run.events[: run.events.index(answer)]]
    found, missing = sources_of(answer.text, run.spec.question, read)
    if missing:
        alert("problem", t("sources.missing", marked=", ".join(missing)))
    if found:
        lines = (_line(sentence, words) for sentence, words in found.items())
        draw(tag("div", "aside", t("sources.found")), *lines)


def with_marks(text: str, words: Iterable[str]) -> list[str]:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    pattern = "|".join(rf"(?<![0-9A-Za-z]){re.escape(word)}(?![0-9])" for word in longest_first)
    parts = re.split(f"({pattern})", text) if pattern else [text]
    return [tag("mark", "", part) if n % 2 else part for n, part in enumerate(parts)]


def _line(sentence: Sentence, words: list[str]) -> Html:
    """It opens to the whole passage."""
    passage = sentence.passage
    origin = tag("b", "", place(passage) if passage else sentence.tool)
    parts = (origin, " ", *with_marks(sentence.text, words))
    if not passage:
        return tag("div", "search", *parts)
    whole = tag("p", "aside", *with_marks(passage.text, [sentence.text]))
    return tag("details", "search", tag("summary", "", *parts), whole)
