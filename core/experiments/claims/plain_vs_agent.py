"""Plain RAG against the agent: same reports, same number of passages. Whose answer is complete?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from core.base.texts import Language
from core.course.folder import Course
from core.course.questions import CHAINED, Fact
from core.course.recordings import RecordingKey
from core.experiments.design import Runs, table_of
from core.experiments.graders.answers import Answers
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.events import Passage
from core.runs.run import Run, known_fault
from core.runs.spec import RunSpec

CONDITIONS = table_of({"plain": "plain", "react": "react"})  # The change is the strategy.


@dataclass(frozen=True)
class PlainOrAgent(Answers):
    scene = "plain-vs-agent"
    table = CONDITIONS
    as_traced = "react"

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        return key.question

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        question = self.wording(key.question)
        if CONDITIONS[key.condition].change == "react":
            return new_spec(question, settings, tools=self.course.tools(self.language))
        if not (agent := earlier.get(self.cell("react", key.question)[0])):
            return None
        tools = [self.course.one_collection(self.language)]
        spec = new_spec(question, settings, strategy="plain", tools=tools)
        as_many = {"k": len(passages(agent)) or spec.search.k, "min_share": 0}
        return spec.changed(search=spec.search.changed(**as_many))

    def rank(self, question: str) -> int:
        """A larger k could answer the other kinds. A second hop needs the first one's result."""
        return 0 if self.question(question).kind in CHAINED else 1

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """Only the agent's searches found every fact. Its answer is then no lucky guess."""
        facts = self.question(question).fact
        found = [all(was_found(fact, runs[0]) for fact in facts) for runs in (first, second)]
        is_sound = not known_fault(second[0], self.language)
        return found == [False, True] and is_sound and super().shows_idea(question, first, second)


def was_found(fact: Fact, run: Run) -> bool:
    return any(
        p.file in fact.files and fact.is_in(p.text, run.spec.language) for p in passages(run)
    )


def passages(run: Run) -> list[Passage]:
    """Each passage that a run's searches returned, once."""
    return list(dict.fromkeys(passage for event in run.events for passage in event.sources))


def whole_set(language: Language, course: Course) -> PlainOrAgent:
    asked = course.questions_for("plain")
    return PlainOrAgent(course.language_for(language), tuple(CONDITIONS), asked, course=course)


def for_start(language: Language, course: Course) -> PlainOrAgent:
    """The questions that Start picks its example from."""
    return replace(whole_set(language, course), questions=course.questions_for("start"))


def traced(language: Language, course: Course) -> PlainOrAgent:
    """The agent's runs that the trace page offers."""
    asked = course.questions_for("trace")
    return replace(whole_set(language, course), conditions=("react",), questions=asked)
