"""Start: the opening question, given one search of one source."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.current import course, course_of
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.experiments.conditions import table_of
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec


@dataclass(frozen=True)
class OneSearch(Experiment):
    scene = "start"
    table = table_of({"one_search": None})

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        tools = course_of(key.question).tools(self.language, questions()[key.question].sources)
        return new_spec(self.wording(key.question), settings, strategy="plain", tools=tools[:1])

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)


def one_search(language: Language) -> OneSearch:
    opening = course().questions_for("start")[:1]
    return OneSearch(course().language_for(language), ("one_search",), opening)
