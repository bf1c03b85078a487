"""Plain RAG against the agent: same reports, same number of passages. Whose answer is complete?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.recordings import CHAPTER_QUESTIONS, RecordingKey, agent_take
from core.course.samples import both_reports
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import asked_facts, grade_answer, whole_answer  # noqa: F401
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.events import Passage
from core.runs.run import Run
from core.runs.spec import RunSpec

CONDITIONS = ("plain", "react")
PROMPTED, UNPROMPTED = "four_parts", "four_parts_unprompted"
QUESTIONS = (
    *("cooperation", "us_fcc_chair", "jp_ransomware"),
    *("compare", "compare_cyber"),
    *(PROMPTED, UNPROMPTED),
    *("hop_rapidus_partner", "hop_bead_agency", "hop_fugaku_builder"),
    *("none_rapidus_salary", "none_fcc_budget"),
)


@dataclass(frozen=True)
class PlainOrAgent(Experiment):
    scene = "plain-vs-agent"

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if condition == "react" and question in CHAPTER_QUESTIONS:
            return [agent_take(question, self.language)]  # The trace page has these runs.
        return super().cell(condition, question)

    def lane(self, take: RecordingKey) -> Hashable:
        return take.question

    def spec(self, take: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        question = self.wording(take.question)
        if take.condition == "react":
            return new_spec(question, settings)
        if not (agent := earlier.get(self.cell("react", take.question)[0])):
            return None
        spec = new_spec(question, settings, strategy="plain", tools=[both_reports(self.language)])
        as_many = {"k": len(passages(agent)) or spec.search.k, "min_share": 0}
        return spec.changed(search=spec.search.changed(**as_many))

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)


def passages(run: Run) -> list[Passage]:
    """Each passage that a run's searches returned, once."""
    return list(dict.fromkeys(passage for event in run.events for passage in event.sources))


def whole_set(language: Language) -> PlainOrAgent:
    return PlainOrAgent(language, CONDITIONS, QUESTIONS)


def opening(language: Language, question: str = PROMPTED) -> PlainOrAgent:
    return PlainOrAgent(language, CONDITIONS, (question,))
