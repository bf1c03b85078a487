"""One of the trace page's questions in several wordings, of which the page shows a sound one."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from core.base.texts import Language, text
from core.course.folder import Course
from core.course.questions import read_bank
from core.course.recordings import RecordingKey, agent_key
from core.experiments.design import Condition, Runs, by_id
from core.experiments.graders.answers import Answers
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.spec import RunSpec

FIRST = "wording_1"  # the chapter's own


@dataclass(frozen=True)
class Wordings(Answers):
    original: str  # the question's id. A part of this set may have no `questions` at all.

    scene = "wordings"
    as_traced = FIRST

    def condition(self, id_: str) -> Condition[str]:
        return _conditions(self.language, self.original, self.wording(self.original))[id_]

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        is_first = key == agent_key(key.question, self.language)
        wording = self.condition(FIRST if is_first else key.condition).change
        return new_spec(wording, settings)

    @property
    def sound_run(self) -> str:
        """Its id."""
        return str(_declared(self.language)[self.original]["sound"])


def _declared(language: Language) -> dict[str, Any]:
    return dict(read_bank("wordings").get(language, {}))


def _conditions(language: Language, question: str, first: str) -> dict[str, Condition[str]]:
    wordings = enumerate([first, *_declared(language)[question]["wordings"]], start=1)
    label = partial(partial, text, "condition.wording")
    return by_id(*(Condition(f"wording_{n}", label(wording=each), each) for n, each in wordings))


def reworded(language: Language, course: Course) -> list[Wordings]:
    """A set for each of the trace page's questions that has other wordings."""
    names = [name for name in course.questions_for("trace") if name in _declared(language)]
    return [
        Wordings(language, tuple(_conditions(language, name, "")), (name,), name) for name in names
    ]
