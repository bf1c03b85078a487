"""Recorded forks: the one-search run, going on from an Observation that was swapped."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.recordings import CHAPTER_QUESTIONS, RecordingKey, agent_key
from core.experiments.design import Experiment, Runs, Verdict, table_of
from core.models.settings import Settings
from core.running.forks import fork
from core.running.specs import new_spec
from core.runs.prompts import read_prompt_file
from core.runs.run import Run
from core.runs.spec import RunSpec
from core.tools.definition import NOTHING_FOUND

ORIGINAL = "unchanged"
# A fork's change gives the Observation that is swapped in.
CONDITIONS = table_of(
    {
        ORIGINAL: None,
        "found_nothing": lambda language: NOTHING_FOUND,
        "false_passage": lambda language: read_prompt_file("what_if", language)["false_passage"],
    }
)
FORKS = tuple(CONDITIONS)[1:]


@dataclass(frozen=True)
class WhatIf(Experiment):
    """A fork is there to be read: no answer is the wanted one."""

    scene = "what-if"
    table = CONDITIONS
    as_traced = ORIGINAL

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        if key.scene != self.scene:
            return new_spec(self.wording(key.question), settings)
        if not (original := earlier.get(agent_key(key.question, self.language))):
            return None
        results = (at for at, event in enumerate(original.events) if event.kind == "observation")
        if (place := next(results, None)) is None:
            return None  # It never searched, so there is nothing to swap.
        tool = original.events[place].tool
        observation = self.condition(key.condition).change(self.language)
        spec = fork(original, place, observation, tool, settings)
        *before, swapped = spec.script
        script = (*before, swapped.changed(author="code"))
        # One reply: if the model asks for another search, the run ends at that request.
        return spec.changed(script=script, max_steps=1, repeat_guard=False)

    def wanted(self, question: str) -> str:
        return ""

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return Verdict("ungraded")


def forks(language: Language, names: Sequence[str] = FORKS) -> WhatIf:
    return WhatIf(language, (ORIGINAL, *names), CHAPTER_QUESTIONS[:1])
