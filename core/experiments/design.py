"""What every experiment is: a grid of conditions by questions, a RunSpec for each, and a grader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from core.base.texts import Language, text
from core.course.folder import Course, shipped
from core.course.questions import Question, questions
from core.course.recordings import RecordingKey, agent_key
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec

# "broken" is a reply that could not be read. "error" is the provider's fault, and is not counted.
# "ungraded" is an answer of which the grader cannot tell: it is neither right nor wrong.
Outcome = Literal["right", "wrong", "ungraded", "broken", "error"]
Runs = Mapping[RecordingKey, Run]

Change = TypeVar("Change")


class Condition(NamedTuple, Generic[Change]):
    """One column of an experiment."""

    id: str  # Recordings and `--json` are named by it. Nothing is ever read out of it.
    label: Callable[[Language], str]
    change: Change  # what its experiment varies: a temperature, a list of tools, a switch


class Verdict(NamedTuple):
    outcome: Outcome
    read: str = ""  # what the grader found in the reply: a number, a tool, a count of facts


@dataclass(frozen=True)
class Experiment(ABC):
    language: Language
    conditions: tuple[str, ...]  # ids
    questions: tuple[str, ...]
    course: Course = field(default_factory=shipped, kw_only=True, repr=False)

    scene: ClassVar[str]  # the folder of its recordings
    table: ClassVar[Mapping[str, Condition[Any]]]  # every condition that it can have, by id
    does_harm: ClassVar[bool] = False  # In a pair, the second condition is meant to do worse.
    # The condition that is the agent as the trace page has it. Those runs are recorded only once.
    as_traced: ClassVar[str] = ""

    def __post_init__(self) -> None:
        for id_ in self.conditions:
            self.condition(id_)  # A misspelt one is a KeyError here, before any run is paid for.

    def condition(self, id_: str) -> Condition[Any]:
        return self.table[id_]

    def label(self, condition: str, language: Language) -> str:
        return self.condition(condition).label(language)

    @abstractmethod
    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        """None while the run that this one depends on is not among `earlier`."""

    @abstractmethod
    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        """Judge one cell of the grid."""

    @abstractmethod
    def wanted(self, question: str) -> str:
        """What the grader would have to read."""

    def grade_cell(self, condition: str, question: str, runs: Sequence[Run]) -> Verdict:
        """For conditions that are different ways to judge the same run."""
        return self.grade(question, runs)

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """For a pair of conditions: the first one fails, and the second is right."""
        fails = self.grade(question, first).outcome in ("wrong", "broken")
        return fails and self.grade(question, second).outcome == "right"

    def rank(self, question: str) -> int:
        """Of the questions that show the idea, a lesson opens on the first of the lowest rank."""
        return 0

    def question(self, id_: str) -> Question:
        return questions(self.course)[id_]

    def wording(self, question: str) -> str:
        return self.question(question).text[self.language]

    def trials(self, condition: str) -> int:
        """How often each question is asked."""
        return 1

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        if condition == self.as_traced and question in self.course.questions_for("trace"):
            return [agent_key(question, self.language)]
        trials = range(1, self.trials(condition) + 1)
        return [RecordingKey(self.scene, condition, question, self.language, n) for n in trials]

    def pairs(self) -> list[tuple[str, str]]:
        """The comparisons that test the claim. They are fixed before any result is seen."""
        return [(self.conditions[0], self.conditions[-1])]

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        """Runs for which this is equal begin with the same text, which a server reads only once."""
        return key.condition

    def as_kept(self, key: RecordingKey, run: Run) -> Run:
        """What a batch holds in memory of a run that has ended."""
        return run

    def calls(self, spec: RunSpec | None) -> tuple[int, int]:
        """The fewest and the most requests that a run makes, retries apart."""
        if spec and spec.strategy in ("react", "tool-calling"):
            fewest, most = 2 if spec.strategy == "react" else 1, spec.max_steps + 1
            return (fewest + 1, (most + 1) * spec.critic.tries) if spec.critic else (fewest, most)
        return 1, 1

    def run_keys(self) -> list[RecordingKey]:
        cells = (self.cell(c, question) for c in self.conditions for question in self.questions)
        return list(dict.fromkeys(key for cell in cells for key in cell))


def named(id_: str, change: Change) -> Condition[Change]:
    """With the label that [condition] in the text files has for this id."""
    return Condition(id_, partial(text, f"condition.{id_}"), change)


def by_id(*conditions: Condition[Change]) -> dict[str, Condition[Change]]:
    return {condition.id: condition for condition in conditions}


def table_of(changes: Mapping[str, Change]) -> dict[str, Condition[Change]]:
    """From each id's change, for conditions that are all `named`."""
    return by_id(*(named(id_, change) for id_, change in changes.items()))
