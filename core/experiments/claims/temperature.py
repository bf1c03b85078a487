"""Temperature: does a higher one make the agent pick the wrong tool, or break the format?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from core.base.messages import BadInputError
from core.base.texts import Language, text
from core.course.current import course, course_of
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.experiments.claims.descriptions import grade_first_action
from core.experiments.conditions import Condition, by_id
from core.experiments.design import Experiment, Runs, Verdict
from core.models.settings import Settings
from core.running.specs import first_step_spec, with_probe
from core.runs.run import Run
from core.runs.spec import RunSpec

TEMPERATURES = (0.0, 0.5, 1.0, 1.5, 2.0)
RECORDED_REPEATS, LIVE_REPEATS = 3, 5


def condition_at(temperature: float) -> str:
    return f"t{temperature:.1f}"


CONDITIONS = by_id(
    *(
        Condition(condition_at(each), partial(text, "condition.temperature", value=each), each)
        for each in TEMPERATURES
    )
)


@dataclass(frozen=True)
class Temperature(Experiment):
    repeats: int = 1  # They are not independent, so only the first is ever counted.

    scene = "temperature"
    does_harm = True
    table = CONDITIONS

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        trials = range(1, self.repeats + 1)
        return [
            RecordingKey(self.scene, condition, question, self.language, trial) for trial in trials
        ]

    def pairs(self) -> list[tuple[str, str]]:
        return [(condition_at(0), condition_at(warm)) for warm in (1, 2)]

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        return key.question

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        tools = course_of(key.question).tools(self.language)
        spec = first_step_spec(self.wording(key.question), settings, tools)
        # With the grammar on, no temperature could break the format.
        changes = {"temperature": CONDITIONS[key.condition].change, "grammar": False}
        spec = spec.changed(**changes)
        # Log-probabilities are given before temperature, so once for each question is enough.
        is_first = (key.condition, key.trial) == (self.conditions[0], 1)
        return with_probe(spec, whole_vocabulary=True) if is_first else spec

    def wanted(self, question: str) -> str:
        return questions()[question].sources[0]

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return grade_first_action(runs[0], self.wanted(question))

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The colder one comes first, and is the one that should be right."""
        return super().shows_idea(question, second, first)


def question_set() -> tuple[str, ...]:
    """The current course's questions that have one right tool."""
    if not (chosen := course().questions_for("descriptions")):
        raise BadInputError("course_lacks", name="temperature")
    return chosen


def opening_question() -> str:
    return (course().questions_for("temperature") or question_set())[0]


def _at(
    temperatures: Sequence[float], language: Language, chosen: Sequence[str], repeats: int = 1
) -> Temperature:
    conditions = tuple(map(condition_at, temperatures))
    return Temperature(course().language_for(language), conditions, tuple(chosen), repeats)


def cold_and_hot(language: Language) -> Temperature:
    """The question with several samples comes first, so that the lesson opens on it if it can."""
    in_order = sorted(question_set(), key=lambda question: question != opening_question())
    return _at((0, 2), language, in_order)


def whole_set(language: Language) -> Temperature:
    return _at(TEMPERATURES, language, question_set())


def opening(language: Language) -> Temperature:
    return _at((0, 2), language, [opening_question()])


def samples(language: Language, question: str = "") -> Temperature:
    question = question or opening_question()
    repeats = RECORDED_REPEATS if question == opening_question() else 1
    return _at(TEMPERATURES, language, [question], repeats)


def five_times(language: Language, question: str, temperature: float) -> Temperature:
    return _at([temperature], language, [question], LIVE_REPEATS)
