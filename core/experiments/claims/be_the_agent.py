"""Be the agent: the questions, and the model's recorded path to stand beside the learner's."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.base.texts import Language
from core.course.folder import Course
from core.course.recordings import RecordingKey
from core.experiments.design import Runs, table_of
from core.experiments.graders.answers import Answers
from core.models.settings import Settings
from core.retrieval.library import pages_of
from core.running.specs import new_spec
from core.runs.events import Passage
from core.runs.spec import RunSpec, ToolSpec

SENTENCE_END = re.compile(r"(?<=[.!?])(?<![A-Z]\.)\s|\n\n")


@dataclass(frozen=True)
class ModelPaths(Answers):
    scene = "be-the-agent"
    table = table_of({"react": None})
    as_traced = "react"

    def tools(self, question: str) -> list[ToolSpec]:
        material, needed = self.course, self.question(question).sources
        # A warm-up has sources of its own, which are not among the agent's usual tools.
        return material.tools(self.language, () if set(needed) <= set(material.names) else needed)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return new_spec(self.wording(key.question), settings, tools=self.tools(key.question))


@lru_cache(maxsize=64)
def reference(paths: ModelPaths, question: str) -> list[Passage | None]:
    """For each fact, the first sentence of its source that has it, if one does."""
    entry, language, sentences = paths.question(question), paths.language, []
    for fact in entry.fact:
        names = (name for name in entry.sources if fact.tool in ("", name))
        candidates = (
            Passage(file=document.file, page=page, text=" ".join(sentence.split()))
            for document in (paths.course.source(name, language).document for name in names)
            for page, text in enumerate(pages_of(document), start=1)
            for sentence in SENTENCE_END.split(text)
            if fact.is_in(sentence, language)
        )
        sentences.append(min(candidates, key=lambda each: each.page != fact.page, default=None))
    return sentences


def model_paths(language: Language, course: Course) -> ModelPaths:
    asked = course.questions_for("be_the_agent")
    return ModelPaths(course.language_for(language), ("react",), asked, course=course)
