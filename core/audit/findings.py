"""What went wrong in a run, as far as its lines show."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from core.agent.parser.labels import split_sections
from core.agent.parser.turn import parse_turn
from core.agent.rules import action_key
from core.audit.log import UNSURE
from core.base.messages import Message, message
from core.base.texts import language_of
from core.runs.events import Event
from core.runs.run import Run

# In letters and digits. A Korean syllable says about as much as two and a half Latin letters.
PHRASE = {"en": 20, "ko": 8}
SENTENCE = {"en": 45, "ko": 22}
PLACE = re.compile(r"^\[[^\]\n]+ p\.\d+\]", re.MULTILINE)  # what this app puts before a passage
EMPTY_RESULT = re.compile(
    r"\W*(?:no (?:\w+ )*(?:results?|documents?)|검색 결과가? 없)[^\n]{0,20}", re.I
)
NUMBER = re.compile(r"\d[\d,.]*\d")


class Finding(NamedTuple):
    kind: str
    place: int  # among the run's events
    message: Message


class Audit(NamedTuple):
    run: Run
    findings: list[Finding]
    had_sources: bool


def audit(run: Run, sources: Mapping[str, str]) -> list[Finding]:
    """`sources` has the whole text of each tool's document, by the tool's name."""
    checks = (
        skipped_thoughts(run),
        repeats(run),
        unknown_tools(run, [*(tool.name for tool in run.spec.tools), *sources]),
        invented_observations(run, sources),
    )
    return sorted((finding for found in checks for finding in found), key=lambda f: f.place)


def skipped_thoughts(run: Run) -> Iterator[Finding]:
    thought_about = {event.step for event in run.events if event.kind == "thought"}
    for place, action in _actions(run):
        # Without colours, a Thought that has no label is lost in the result before it.
        if action.step not in thought_about and not (_is_unsure(run) and action.step > 1):
            yield _finding("skipped_thought", place, action)


def repeats(run: Run) -> Iterator[Finding]:
    first: dict[tuple[str | None, str], int] = {}
    for place, action in _actions(run):
        key = action_key(action.tool, action.text)
        if key in first:
            yield _finding("repeated_action", place, action, first=first[key])
        first.setdefault(key, action.step)


def unknown_tools(run: Run, names: Sequence[str]) -> Iterator[Finding]:
    refused = {
        e.step for e in run.events if e.kind == "correction" and "not a valid tool" in e.text
    }
    for place, event in enumerate(run.events):
        if event.kind == "unreadable" and parse_turn(event.text, names).mistake == "unknown_tool":
            written = next(s.text for s in split_sections(event.text) if s.label == "action")
            yield _finding("unknown_tool", place, event.changed(tool=written[:80]))
        elif event.kind == "action" and (
            event.step in refused or (names and event.tool not in names)
        ):
            yield _finding("unknown_tool", place, event)


def invented_observations(run: Run, sources: Mapping[str, str]) -> Iterator[Finding]:
    texts = {
        place: PLACE.sub("", event.text)
        for place, event in enumerate(run.events)
        if event.kind == "observation" and sources and not EMPTY_RESULT.fullmatch(event.text)
    }
    whole = " ".join(sources.values())
    known = _shared_phrases(list(texts.values()), _letters(whole))
    numbers = {_letters(number) for number in NUMBER.findall(unicodedata.normalize("NFKC", whole))}
    for place, event in enumerate(run.events):
        if event.kind == "invented" and _has_observation(event.text):
            yield Finding(
                "invented_observation", place, message("finding.own_observation", step=event.step)
            )
        elif place in texts and _is_invented(texts[place], known, numbers, _is_unsure(run)):
            yield _finding(
                "invented_observation", place, event, start=" ".join(event.text.split())[:80]
            )


def _is_invented(text: str, known: set[str], numbers: set[str], unsure: bool) -> bool:
    """Most of it is in no source; or, if its limits are sure, a sentence or a number is."""
    letters, language = _letters(text), language_of(text)
    covered = bytearray(len(letters))
    for at, phrase in enumerate(_phrases(text)):
        if phrase in known:
            covered[at : at + len(phrase)] = b"\1" * len(phrase)
    if sum(covered) < len(letters) / 2:
        return True
    written = {_letters(number) for number in NUMBER.findall(unicodedata.normalize("NFKC", text))}
    return not unsure and (bytes(SENTENCE[language]) in covered or not written <= numbers)


def _shared_phrases(texts: Sequence[str], source: str) -> set[str]:
    """One pass over the source for each length of phrase, so that a large one needs no index."""
    wanted = {phrase for text in texts for phrase in _phrases(text)}
    sizes = {len(phrase) for phrase in wanted}
    return wanted.intersection(
        source[at : at + size] for size in sizes for at in range(len(source))
    )


def _phrases(text: str) -> list[str]:
    letters = _letters(text)
    size = min(PHRASE[language_of(text)], len(letters))
    return [letters[at : at + size] for at in range(len(letters) - size + 1)]


def _letters(text: str) -> str:
    """Loaders differ in their spaces, bullets and line ends."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _has_observation(text: str) -> bool:
    return any(section.label == "observation" and section.text for section in split_sections(text))


def _actions(run: Run) -> list[tuple[int, Event]]:
    """In plain RAG code acts, and nobody is expected to think."""
    return [(at, e) for at, e in enumerate(run.events) if e.kind == "action" and e.author != "code"]


def _is_unsure(run: Run) -> bool:
    return any(event.message == UNSURE for event in run.events)


def _finding(kind: str, place: int, event: Event, **values: object) -> Finding:
    told = message(f"finding.{kind}", step=event.step, tool=event.tool or "?", **values)
    return Finding(kind, place, told)
