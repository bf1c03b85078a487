"""Asks a model ten questions on two invented documents, as if they were a learner's own.

A pass is a brief answer in the question's language that has every asked fact, after searching the
right sources and no other.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from core.base.messages import LabError, Message, Progress, message
from core.base.paths import ASSETS
from core.base.pinned_models import EMBEDDERS, GPT2_VOCABULARY, RERANKER
from core.base.texts import Language, language_of
from core.course.questions import mentions
from core.models.settings import BUILTIN, Settings
from core.retrieval.library import add_document
from core.running import runner
from core.running.specs import new_spec
from core.runs.live_run import LiveRun
from core.runs.run import Run
from core.runs.spec import ToolSpec
from core.small_model.own_documents import on_own_documents

SETS = ASSETS / "try_out"
QUESTIONS = 10
GRANITES_PASSES: dict[Language, int] = {"en": 7, "ko": 3}  # as in docs/measurements.md
BRIEF_CHARACTERS = 600
NOT_THE_MODELS_DOING = ("provider_error", "tool_error", "internal_error", "budget")


class Answer(NamedTuple):
    run: Run
    faults: list[Message]


class Score(NamedTuple):
    language: Language
    answers: list[Answer]

    @property
    def misses(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.faults]

    @property
    def correct(self) -> int:
        return len(self.answers) - len(self.misses)

    @property
    def seconds(self) -> float:
        """The median, since the first run may also download and load the model."""
        return median([run.seconds for run, _ in self.answers] or [0])

    @property
    def granite(self) -> int | None:
        """Only a whole set can stand beside Granite's."""
        return GRANITES_PASSES[self.language] if len(self.answers) == QUESTIONS else None

    @property
    def disappoints(self) -> bool:
        return self.correct < (self.granite or 0)

    def summary(self) -> Message:
        counts = {"correct": self.correct, "n": len(self.answers), "seconds": f"{self.seconds:.0f}"}
        if self.granite is None:
            return message("try_out.unfinished", **counts)
        return message("try_out.score", granite=self.granite, **counts)


def bytes_missing(settings: Settings, language: Language) -> int:
    """What the search must download first."""
    models = [GPT2_VOCABULARY]
    if settings.embeddings == BUILTIN:
        is_reranked = (settings.provider, settings.style) == ("builtin", "small")
        models += [EMBEDDERS[language], *[RERANKER] * is_reranked]
    return sum(model.bytes_missing() for model in models)


def try_out(settings: Settings, language: Language, progress: Progress) -> Score:
    return Score(language, list(ask_all(SETS / language, settings, progress)))


def ask_all(folder: Path, settings: Settings, progress: Progress) -> Iterator[Answer]:
    """In the questions' order. A failure that is not the model's is raised, and not counted."""
    cases = tomllib.loads((folder / "questions.toml").read_text(encoding="utf-8"))
    questions = cases["question"]
    tools = [
        ToolSpec(
            name=source["name"],
            description=source["description"],
            document=add_document(folder / source["file"]),
        )
        for source in cases["source"]
    ]
    started: list[LiveRun] = []
    try:
        for number, question in enumerate(questions):
            for coming in questions[len(started) : number + settings.at_once]:
                spec = on_own_documents(new_spec(coming["text"], settings, tools=tools))
                started.append(runner.start(spec, settings))
            doing = message("try_out.doing", number=number + 1, total=len(questions))
            progress(doing, None)
            run = runner.finish_or_stop(started[number], progress, doing)
            if run.problem and run.ending in NOT_THE_MODELS_DOING:
                raise LabError.of(run.problem)
            yield Answer(run, faults(run, question))
    finally:
        for live in started:
            runner.stop(live)


def faults(run: Run, question: dict[str, Any]) -> list[Message]:
    if run.answer is None:
        return [run.reason]
    searched = {event.tool for event in run.events if event.kind == "observation"}
    checks = {
        "wrong_sources": searched == set(question["tools"]),
        "too_long": len(run.answer) <= BRIEF_CHARACTERS,
        "wrong_language": language_of(run.answer) == run.spec.language,
    }
    lacking = [fact[0] for fact in question["facts"] if not mentions(run.answer, fact)]
    found = [message(f"try_out.{fault}") for fault, passed in checks.items() if not passed]
    return found + ([message("try_out.lacks", facts="; ".join(lacking))] if lacking else [])
