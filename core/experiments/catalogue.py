"""The experiments that assets/curriculum.toml declares, and the runs that ship as recordings."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.current import course
from core.course.curriculum import Lesson, declared, lessons
from core.experiments.design import Experiment


def builder(path: str) -> Callable[[Language], Any]:
    """The function that a lesson names, such as "claims.cot.whole_set"."""
    module, _, name = path.rpartition(".")
    found: Callable[[Language], Any] = getattr(import_module(f".{module}", __package__), name)
    return found


EXPERIMENTS: dict[str, Callable[[Language], Experiment]] = {
    name: builder(path) for lesson in declared() for name, path in lesson.experiments.items()
}
ON_ANY_COURSE = [name for lesson in declared() if lesson.any_course for name in lesson.experiments]


def compared_in(lesson: str, language: Language) -> Experiment:
    """The set of questions, in two conditions, that the learner predicts."""
    pair: Experiment = builder(lessons()[lesson].compares)(language)
    return pair


def with_recordings() -> list[Lesson]:
    """The lessons whose runs can be recorded on the current course."""
    taught = (row for row in lessons().values() if row.any_course or course().has_every_lesson)
    return [row for row in taught if row.compares or row.examples or row.experiments]


def to_record(language: Language) -> list[Experiment]:
    return [each for lesson in with_recordings() for each in recorded_for(lesson, language)]


def recorded_for(lesson: Lesson, language: Language) -> list[Experiment]:
    """Its pair comes first, unless the rest already holds all of the pair's runs."""
    rest = _built([*lesson.examples, *lesson.experiments.values()], language)
    keys = {key for each in rest for key in each.run_keys()}
    pairs = _built([lesson.compares] if lesson.compares else [], language)
    return [pair for pair in pairs if not keys.issuperset(pair.run_keys())] + rest


def _built(paths: list[str], language: Language) -> list[Experiment]:
    """Less those that the course has no material for. A function may build several."""
    experiments = []
    for path in paths:
        with suppress(BadInputError):
            built = builder(path)(language)
            experiments += built if isinstance(built, list) else [built]
    return experiments
