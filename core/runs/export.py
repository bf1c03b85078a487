"""A run, or several side by side, as one HTML or Markdown file. Their text stays text."""

import re
from collections.abc import Iterator, Sequence

from core.base.markup import tag
from core.base.texts import Language, text
from core.runs.cards import cards_of
from core.runs.events import Event
from core.runs.picture.player import one_file, player_of
from core.runs.run import Run

Titled = tuple[str, Run]
MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>&~$!]")


def as_html(runs: Sequence[Titled], language: Language, *, plays: bool = True) -> str:
    """The picture of each run, which plays from its start, or else stands at its end."""
    sections = []
    for title, run in runs:
        blocks = (
            tag("div", kind, tag("b", "", label), " ", tool, tag("p", "", body))
            for kind, label, tool, body in _blocks(run, language)
        )
        summary = tag("summary", "", text("file.as_text", language))
        whole = tag("details", "transcript", summary, *blocks)
        heading = tag("h2", "", title) if title else ""
        sections.append(tag("section", "", heading, player_of(run, language, plays=plays), whole))
    return one_file(runs[0][1].spec.question, sections, language)


def as_markdown(runs: Sequence[Titled], language: Language) -> str:
    parts = ["# Agentic RAG Lab"]
    for title, run in runs:
        parts += [f"## {title}"] if title else []
        for _, label, tool, body in _blocks(run, language):
            body = f"{tool}: {body}" if tool else body
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", body))])
            label = MARKDOWN_SIGN.sub(r"\\\g<0>", " ".join(label.split()))  # It has a model's name.
            parts += [f"**{label}**", f"{fence}text\n{body}\n{fence}"]
    return "\n\n".join(parts) + "\n"


FORMATS = {"html": as_html, "md": as_markdown}


def _author(run: Run, line: Event, language: Language) -> str:
    """In a fork, two models may have written. A fork of release 0.1 lacks the first one's name."""
    if line.author != "model":
        return text(f"author.{line.author}", language, tool="").strip()
    if not (line.model or run.is_own_models(line)):
        return text("file.by_earlier_model", language)
    name = line.model or run.spec.model.name
    return text("file.by_model", language, model=name) if name else text("author.model", language)


def _blocks(run: Run, language: Language) -> Iterator[tuple[str, str, str, str]]:
    """Kind, label, tool and text. Each may hold words that are not the project's own."""
    spec = run.spec
    yield "question", text("trace.question", language), "", spec.question
    setup = [f"{spec.model.name or '-'}, {spec.strategy}, {run.started.date()}"]
    setup += [f"{tool.name}: {tool.description}" for tool in spec.tools]
    yield "setup", text("file.setup", language), "", "\n".join(setup)
    for card in cards_of(*run.events):
        assert card.event
        author = _author(run, card.event, language)
        label = f"{card.event.step}. {card.label(language)} ({author})"
        tool = card.tool if card.kind == "observation" else None
        yield card.kind, label, tool or "", card.words(language)
    ending = run.reason.say(language) if run.ending else text("file.still_running", language)
    yield "ending", text("file.ending", language), "", ending
