"""Makes recordings. It skips those that are fresh, so it resumes where it stopped."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.facts import questions
from core.paths import write_whole
from core.recordings import (
    CHAPTER_QUESTIONS,
    SHIPPED,
    Take,
    agent_take,
    find_recording,
    half_answer_take,
)
from core.retrieval.samples import sample_tools
from core.settings import Settings
from core.specs import new_spec
from core.texts import Language
from core.trace import Ending, Run, RunSpec

SCENES = ("trace", "start")
# These say nothing about the model. Every other ending is a result, and is kept whatever it is.
NOT_A_RESULT: tuple[Ending, ...] = ("provider_error", "internal_error", "stopped", "interrupted")


def plan(settings: Settings, languages: Sequence[Language]) -> Iterator[tuple[Take, RunSpec]]:
    """Every run that the lessons show. Runs that share a prompt are neighbours, for its cache."""
    for language in languages:
        for name in CHAPTER_QUESTIONS:
            yield agent_take(name, language), new_spec(questions()[name].text[language], settings)
        take = half_answer_take(language)
        question, usa = questions()[take.question].text[language], sample_tools(language)["usa_ict"]
        yield take, new_spec(question, settings, strategy="plain", tools=[usa])


def is_fresh(take: Take, spec: RunSpec, folder: Path) -> bool:
    recording = find_recording(take, folder, SHIPPED)
    return recording is not None and recording.spec == spec


def keep(take: Take, run: Run, folder: Path) -> bool:
    if run.ending in NOT_A_RESULT:
        return False
    take.path(folder).parent.mkdir(parents=True, exist_ok=True)
    write_whole(take.path(folder), run.to_json().encode())
    return True
