"""Under a live answer: the sentences that its numbers and names come from."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from core.experiments.graders.sources import Sentence, sources_of
from core.runs.cards import Card
from core.runs.events import Event
from core.runs.run import Run
from core.runs.spec import earlier_exchanges
from ui.run.cards import place
from ui.session.visitor import t
from ui.widgets.html import Html, alert, draw, tag

PLAIN_CHECK = ("notice.supported", "notice.unsupported")  # The sources say the same, and more.
MARK = partial(tag, "mark", "")


class CheckedAnswer:
    def __init__(self, run: Run, answer: Event) -> None:
        earlier = [line for exchange in earlier_exchanges(run.spec) for line in exchange.events]
        read = [*earlier, *run.events[: run.events.index(answer)]]
        self.answer = answer
        self.found, self.missing, self.links = sources_of(answer.text, run.spec.question, read)
        self.ids = {sentence: f"source-{n}" for n, sentence in enumerate(self.found)}

    def applied_to(self, cards: Sequence[Card]) -> list[Card]:
        """The answer's card gets its links and marks, and the plain check's card is left out."""
        linked = tag("span", "", *with_marks(self.answer.text, self._words(), self._link_or_mark))
        return [
            card._replace(text=linked) if card.event == self.answer else card
            for card in cards
            if not (card.event and card.event.message and card.event.message.key in PLAIN_CHECK)
        ]

    def draw_sources(self) -> None:
        if self.missing:
            alert("problem", t("sources.missing", marked=", ".join(self.missing)))
        if self.found:
            draw(tag("div", "aside", t("sources.found")), *map(self._line, self.found))

    def _words(self) -> list[str]:
        """A word that the answer takes from two sentences has no one link. Both are listed."""
        return [*self.missing, *(word for word, its in self.links.items() if len(its) == 1)]

    def _link_or_mark(self, word: str) -> Html:
        if word in self.missing:
            return tag("mark", "unsourced", word)
        (sentence,) = self.links[word]
        return tag("a", "sourced", word, href=f"#{self.ids[sentence]}", title=sentence.text)

    def _line(self, sentence: Sentence) -> Html:
        """It opens to the whole passage."""
        passage, anchor = sentence.passage, self.ids[sentence]
        origin = tag("b", "", place(passage) if passage else sentence.tool)
        parts = (origin, " ", *with_marks(sentence.text, self.found[sentence]))
        if not passage:
            return tag("div", "source", *parts, id=anchor)
        whole = tag("p", "aside", *with_marks(passage.text, [sentence.text]))
        return tag("details", "source", tag("summary", "", *parts), whole, id=anchor)


def with_marks(text: str, words: Iterable[str], mark: Callable[[str], Html] = MARK) -> list[str]:
    """A number is not marked inside a longer one."""
    longest_first = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    pattern = rf"(?<![0-9A-Za-z])(?<![0-9][.,])({longest_first})(?![.,]?[0-9])"
    parts = re.split(pattern, text) if longest_first else [text]
    return [mark(part) if n % 2 else part for n, part in enumerate(parts)]
