"""Be the agent: the questions, and the model's recorded path to stand beside the learner's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.base.texts import Language
from core.course.current import course, course_of
from core.course.questions import questions
from core.course.recordings import RecordingKey, agent_key, is_traced
from core.experiments.conditions import table_of
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.retrieval.library import pages_of
from core.running.specs import new_spec
from core.runs.events import Passage
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec

SENTENCE_END = re.compile(r"(?<=[.!?])(?<![A-Z]\.)\s|\n\n")


@dataclass(frozen=True)
class ModelPaths(Experiment):
    scene = "be-the-agent"
    table = table_of({"react": None})

    def tools(self, question: str) -> list[ToolSpec]:
        material, needed = course_of(question), questions()[question].sources
        # A warm-up has sources of its own, which are not among the agent's usual tools.
        return material.tools(self.language, () if set(needed) <= set(material.names) else needed)

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if is_traced(question):
            return [agent_key(question, self.language)]
        return super().cell(condition, question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return new_spec(self.wording(key.question), settings, tools=self.tools(key.question))

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)


@lru_cache(maxsize=64)
def reference(question: str, language: Language) -> list[Passage | None]:
    """For each fact, the first sentence of its source that has it, if one does."""
    entry, sentences = questions()[question], []
    for fact in entry.fact:
        names = (name for name in entry.sources if fact.tool in ("", name))
        candidates = (
            Passage(file=document.file, page=page, text=" ".join(sentence.split()))
            for document in (course_of(question).source(name, language).document for name in names)
            for page, text in enumerate(pages_of(document), start=1)
            for sentence in SENTENCE_END.split(text)
            if fact.is_in(sentence, language)
        )
        sentences.append(min(candidates, key=lambda each: each.page != fact.page, default=None))
    return sentences


def model_paths(language: Language) -> ModelPaths:
    return ModelPaths(
        course().language_for(language), ("react",), course().questions_for("be_the_agent")
    )
