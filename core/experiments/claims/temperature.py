"""Temperature: does a higher one make the agent pick the wrong tool, or break the format?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.base.texts import Language, text
from core.course.folder import Course
from core.course.recordings import RecordingKey
from core.course.wordings import require_material
from core.experiments.claims.descriptions import FirstActions, with_telling_names
from core.experiments.design import Condition, Runs, by_id
from core.experiments.results import Results
from core.models.settings import Settings
from core.running.first_steps import first_step_spec, with_probabilities
from core.runs.run import Run
from core.runs.spec import RunSpec

TEMPERATURES = (0.0, 0.5, 1.0, 1.5, 2.0)
RECORDED_REPEATS, LIVE_REPEATS = 3, 5
NEVER = "never"  # in place of a condition, where none breaks


def condition_at(temperature: float) -> str:
    return f"t{temperature:.1f}"


CONDITIONS = by_id(
    *(
        Condition(condition_at(each), partial(text, "condition.temperature", value=each), each)
        for each in TEMPERATURES
    )
)


@dataclass(frozen=True)
class Temperature(FirstActions):
    repeats: int = 1  # They are not independent, so only the first is ever counted.

    scene = "temperature"
    does_harm = True
    table = CONDITIONS

    def trials(self, condition: str) -> int:
        return self.repeats

    def pairs(self) -> list[tuple[str, str]]:
        return [(condition_at(0), condition_at(warm)) for warm in (1, 2)]

    def shared_prefix(self, key: RecordingKey) -> Hashable:
        return self.scene

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        """At 0, it is the request of the descriptions experiment's last pairing."""
        tools = with_telling_names(self.course, self.language)
        spec = first_step_spec(self.wording(key.question), settings, tools)
        spec = spec.changed(temperature=self.condition(key.condition).change)
        # Log-probabilities are given before temperature, so one reply's are enough.
        is_first = key == self.cell(self.conditions[0], opening_question(self.course))[0]
        return with_probabilities(spec) if is_first else spec

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The colder one comes first, and is the one that should be right."""
        return super().shows_idea(question, second, first)


def loss_that_breaks(questions: int) -> int:
    """In right answers, against temperature 0: more than one question in ten."""
    return questions // 10 + 1


def breaking_point(results: Results) -> str:
    """The coldest condition with such a loss, or NEVER. Only a whole set can tell."""
    cold, *warm = scores = results.scores()
    if not cold.correct or any(score.n < len(results.experiment.questions) for score in scores):
        return ""
    broken = (s.name for s in warm if cold.correct - s.correct >= loss_that_breaks(cold.n))
    return next(broken, NEVER)


def opening_question(course: Course) -> str:
    """The one whose replies the lesson shows."""
    return (course.questions_for("temperature") or course.questions_for("descriptions"))[0]


def whole_set(language: Language, course: Course) -> Temperature:
    """On the questions that have one right tool."""
    require_material("temperature", course)
    chosen = course.questions_for("descriptions")
    return Temperature(course.language_for(language), tuple(CONDITIONS), chosen, course=course)


def samples(language: Language, course: Course) -> Temperature:
    whole = whole_set(language, course)
    return replace(whole, questions=(opening_question(course),), repeats=RECORDED_REPEATS)


def five_times(language: Language, course: Course, temperature: float) -> Temperature:
    return replace(
        samples(language, course), conditions=(condition_at(temperature),), repeats=LIVE_REPEATS
    )
