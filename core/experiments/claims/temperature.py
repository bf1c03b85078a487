"""Temperature: does a higher one make the agent pick the wrong tool, or break the format?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from core.base.texts import Language
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.experiments.claims.descriptions import QUESTIONS, grade_first_action
from core.experiments.design import Experiment, Runs, Verdict
from core.models.settings import Settings
from core.running.specs import first_step_spec, with_probe
from core.runs.run import Run
from core.runs.spec import RunSpec

TEMPERATURES = (0.0, 0.5, 1.0, 1.5, 2.0)
OPENING_QUESTION = "rapidus_city"  # It names no country, so the choice is a real one.
RECORDED_REPEATS, LIVE_REPEATS = 3, 5


def condition_at(temperature: float) -> str:
    return f"t{temperature:.1f}"


def temperature_of(condition: str) -> float:
    return float(condition.removeprefix("t"))


@dataclass(frozen=True)
class Temperature(Experiment):
    repeats: int = 1  # They are not independent, so only the first is ever counted.

    scene = "temperature"

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        trials = range(1, self.repeats + 1)
        return [
            RecordingKey(self.scene, condition, question, self.language, trial) for trial in trials
        ]

    def pairs(self) -> list[tuple[str, str]]:
        return [(condition_at(0), condition_at(warm)) for warm in (1, 2)]

    def lane(self, take: RecordingKey) -> Hashable:
        return take.question

    def spec(self, take: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        spec = first_step_spec(self.wording(take.question), settings)
        # With the grammar on, no temperature could break the format.
        changes = {"temperature": temperature_of(take.condition), "grammar": False}
        spec = spec.changed(**changes)
        # Log-probabilities are given before temperature, so once for each question is enough.
        is_first = (take.condition, take.trial) == (self.conditions[0], 1)
        return with_probe(spec, whole_vocabulary=True) if is_first else spec

    def wanted(self, question: str) -> str:
        return questions()[question].fact[0].tool

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_first_action(runs[0], self.wanted(question))

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The colder one comes first, and is the one that should be right."""
        return super().shows_idea(question, second, first)


def cold_and_hot(language: Language) -> Temperature:
    return Temperature(language, (condition_at(0), condition_at(2)), QUESTIONS)


def whole_set(language: Language) -> Temperature:
    return Temperature(language, tuple(map(condition_at, TEMPERATURES)), QUESTIONS)


def opening(language: Language) -> Temperature:
    return Temperature(language, (condition_at(0), condition_at(2)), (OPENING_QUESTION,))


def samples(language: Language, question: str = OPENING_QUESTION) -> Temperature:
    repeats = RECORDED_REPEATS if question == OPENING_QUESTION else 1
    return Temperature(language, whole_set(language).conditions, (question,), repeats)


def five_times(language: Language, question: str, temperature: float) -> Temperature:
    return Temperature(language, (condition_at(temperature),), (question,), LIVE_REPEATS)
