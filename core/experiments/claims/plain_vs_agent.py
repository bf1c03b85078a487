"""Plain RAG against the agent: same reports, same number of passages. Whose answer is complete?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from core.base.texts import Language
from core.course.current import course, course_of, shipped
from core.course.questions import CHAINED, Fact, Question, questions
from core.course.recordings import RecordingKey, agent_key, is_traced
from core.experiments.conditions import table_of
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.running.specs import new_spec
from core.runs.events import Passage
from core.runs.known_faults import known_fault
from core.runs.run import Run
from core.runs.spec import RunSpec

CONDITIONS = table_of({"plain": "plain", "react": "react"})  # The change is the strategy.
QUESTIONS = shipped().questions_for("plain")  # of our own course


@dataclass(frozen=True)
class PlainOrAgent(Experiment):
    scene = "plain-vs-agent"
    table = CONDITIONS

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if condition == "react" and is_traced(question):
            return [agent_key(question, self.language)]
        return super().cell(condition, question)

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        return key.question

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        question, material = self.wording(key.question), course_of(key.question)
        if CONDITIONS[key.condition].change == "react":
            return new_spec(question, settings, tools=material.tools(self.language))
        if not (agent := earlier.get(self.cell("react", key.question)[0])):
            return None
        tools = [material.one_collection(self.language)]
        spec = new_spec(question, settings, strategy="plain", tools=tools)
        as_many = {"k": len(passages(agent)) or spec.search.k, "min_share": 0}
        return spec.changed(search=spec.search.changed(**as_many))

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_answer(runs[0], question)

    def rank(self, question: str) -> int:
        """A larger k could answer the other kinds. A second hop needs the first one's result."""
        return 0 if questions()[question].kind in CHAINED else 1

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """Only the agent's searches found every fact. Its answer is then no lucky guess."""
        entry = questions()[question]
        found = [all(was_found(f, entry, runs[0]) for f in entry.fact) for runs in (first, second)]
        is_sound = not known_fault(second[0], self.language)
        return found == [False, True] and is_sound and super().shows_idea(question, first, second)


def was_found(fact: Fact, question: Question, run: Run) -> bool:
    language = run.spec.language
    sources = [fact.tool] if fact.tool else question.sources
    files = {course_of(question.id).source(name, language).document.file for name in sources}
    return any(p.file in files and fact.is_in(p.text, language) for p in passages(run))


def passages(run: Run) -> list[Passage]:
    """Each passage that a run's searches returned, once."""
    return list(dict.fromkeys(passage for event in run.events for passage in event.sources))


def whole_set(language: Language) -> PlainOrAgent:
    return PlainOrAgent(
        course().language_for(language), tuple(CONDITIONS), course().questions_for("plain")
    )


def for_start(language: Language) -> PlainOrAgent:
    """The questions that Start picks its example from."""
    return replace(whole_set(language), questions=course().questions_for("start"))


def traced(language: Language) -> PlainOrAgent:
    """The agent's runs that the trace page offers."""
    return PlainOrAgent(
        course().language_for(language), ("react",), course().questions_for("trace")
    )
