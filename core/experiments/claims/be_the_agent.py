"""Be the agent: the questions, and the model's recorded path to stand beside the learner's."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.current import course, course_of
from core.course.questions import questions
from core.course.recordings import RecordingKey, agent_key, is_traced
from core.experiments.claims import company
from core.experiments.conditions import table_of
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec
from core.tools.lookup import company_tools


@dataclass(frozen=True)
class ModelPaths(Experiment):
    scene = "be-the-agent"
    table = table_of({"react": None})

    def tools(self, question: str) -> list[ToolSpec]:
        if question in company.QUESTIONS:
            return company_tools(self.language)
        material, needed = course_of(question), questions()[question].sources
        # A warm-up has sources of its own, which are not among the agent's usual tools.
        return material.tools(self.language, () if set(needed) <= set(material.names) else needed)

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if question in company.QUESTIONS:
            return company.one_run(self.language, company.MODES[0], question).run_keys()
        if is_traced(question):
            return [agent_key(question, self.language)]
        return super().cell(condition, question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return new_spec(self.wording(key.question), settings, tools=self.tools(key.question))

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)


def model_paths(language: Language) -> ModelPaths:
    return ModelPaths(
        course().language_for(language), ("react",), course().questions_for("be_the_agent")
    )
