"""Chain of thought: do written steps make a model's sums come out right?"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from core.base.texts import Language
from core.course.questions import read_bank
from core.course.recordings import RecordingKey
from core.experiments.design import Experiment, Runs, Verdict, table_of
from core.experiments.graders.numbers import answers_in, read_answer, written
from core.models.settings import Settings
from core.running.specs import clean_question, new_spec
from core.runs.events import Record
from core.runs.prompts import read_prompt_file
from core.runs.run import Run
from core.runs.spec import ChatMessage, Prompt, RunSpec

VOTES = 5
VOTE_TEMPERATURE = 0.7  # At 0, all the votes would be the same.
OWN = "own"


class Asking(NamedTuple):
    prompt: str  # its name in cot.toml
    temperature: float = 0
    trials: int = 1


CONDITIONS = table_of(
    {
        "direct": Asking("direct"),
        "zero_shot_cot": Asking("zero_shot_cot"),
        "few_shot": Asking("few_shot"),
        "few_shot_cot": Asking("few_shot_cot"),
        "vote": Asking("few_shot_cot", VOTE_TEMPERATURE, VOTES),
    }
)


class Problem(Record):
    id: str
    sum: str = ""  # the working, which a test computes
    answer: str = ""
    text: dict[Language, str]


class Example(NamedTuple):
    question: str
    answer_only: str
    with_steps: str


@cache
def problems() -> dict[str, Problem]:
    """From easy to hard."""
    return {entry["id"]: Problem.model_validate(entry) for entry in read_bank("sums")["problem"]}


def tennis_example(language: Language) -> Example:
    return Example(**read_prompt_file("cot", language)["example"])


@dataclass(frozen=True)
class ChainOfThought(Experiment):
    example: Example | None = None  # the learner's, in place of the tennis balls
    own_problem: str = ""
    own_answer: str = ""

    scene = "cot"
    table = CONDITIONS

    def wording(self, question: str) -> str:
        return self.own_problem if question == OWN else problems()[question].text[self.language]

    def wanted(self, question: str) -> str:
        return self.own_answer if question == OWN else problems()[question].answer

    def trials(self, condition: str) -> int:
        return CONDITIONS[condition].change.trials

    def pairs(self) -> list[tuple[str, str]]:
        return [("few_shot", "few_shot_cot"), ("direct", "zero_shot_cot"), ("few_shot_cot", "vote")]

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        return CONDITIONS[key.condition].change.prompt, key.question

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        spec = new_spec(self.wording(key.question), settings, strategy="plain", embeddings=False)
        name, temperature, _ = CONDITIONS[key.condition].change
        prompt = Prompt(style=settings.style, messages=self._messages(name))
        changes = {"strategy": "solve", "tools": (), "prompt": prompt, "temperature": temperature}
        return spec.changed(**changes)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        """Of several runs the commonest number wins, and in a tie the one that came first."""
        votes = Counter(number for run in runs if (number := number_in(run)) is not None)
        if not votes:
            is_torn = any(answers_in(run.answer or "", run.spec.question) for run in runs)
            return Verdict("ungraded" if is_torn else "broken")
        read = written(votes.most_common(1)[0][0])
        return Verdict("right" if read == self.wanted(question) else "wrong", read)

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """A reply that writes steps although its example has none shows nothing."""
        is_bare = first[0].answer is not None and "=" not in first[0].answer
        return is_bare and super().shows_idea(question, first, second)

    def _messages(self, prompt: str) -> tuple[ChatMessage, ...]:
        example = self.example or tennis_example(self.language)
        # The example becomes part of the template, where a single brace would open a slot.
        parts = {
            name: clean_question(part).replace("{", "{{").replace("}", "}}")
            for name, part in example._asdict().items()
        }
        return tuple(
            ChatMessage(role=turn["role"], text=turn["text"].format(input="{input}", **parts))
            for turn in read_prompt_file("cot", self.language)[prompt]
        )


def number_in(run: Run) -> Fraction | None:
    return read_answer(run.answer, run.spec.question) if run.answer else None


def whole_set(language: Language) -> ChainOfThought:
    return ChainOfThought(language, tuple(CONDITIONS), tuple(problems()))


def opening(language: Language, problem: str = "apples") -> ChainOfThought:
    return ChainOfThought(language, ("few_shot", "few_shot_cot"), (problem,))


def every_opening(language: Language) -> ChainOfThought:
    return ChainOfThought(language, opening(language).conditions, tuple(problems()))
