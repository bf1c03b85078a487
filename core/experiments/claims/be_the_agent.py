"""Be the agent: the questions, and the model's recorded path to stand beside the learner's."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.recordings import CHAPTER_QUESTIONS, RecordingKey, agent_take
from core.course.samples import KITCHEN, SAMPLE_NAMES, sample_tools
from core.experiments.claims import company
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec
from core.tools.lookup import company_tools

WARM_UP = "pasta"
QUESTIONS = (WARM_UP, *CHAPTER_QUESTIONS, "hop_rapidus_partner")


@dataclass(frozen=True)
class ModelPaths(Experiment):
    scene = "be-the-agent"

    def tools(self, question: str) -> list[ToolSpec]:
        if question in company.QUESTIONS:
            return company_tools(self.language)
        names = KITCHEN if question == WARM_UP else SAMPLE_NAMES
        return list(sample_tools(self.language, names).values())

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if question in company.QUESTIONS:
            return company.one_run(self.language, company.MODES[0], question).takes()
        if question in CHAPTER_QUESTIONS:
            return [agent_take(question, self.language)]
        return super().cell(condition, question)

    def spec(self, take: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return new_spec(self.wording(take.question), settings, tools=self.tools(take.question))

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)


def model_paths(language: Language) -> ModelPaths:
    return ModelPaths(language, ("react",), QUESTIONS)
