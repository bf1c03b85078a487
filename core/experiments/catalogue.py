"""The experiments that assets/curriculum.toml declares, and the runs that ship as recordings."""

from contextlib import suppress
from importlib import import_module

from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.curriculum import Lesson, declared
from core.course.folder import Course
from core.experiments.design import Experiment

# By an experiment's name in the command, the lesson that declares it.
EXPERIMENTS = {name: lesson for lesson in declared().values() for name in lesson.experiments}


def experiment_named(name: str, language: Language, course: Course) -> Experiment:
    offered = [each for lesson in with_recordings(course) for each in lesson.experiments]
    if name not in offered:
        raise BadInputError("course_not_taught", name=name, names=", ".join(offered))
    return _built(EXPERIMENTS[name], EXPERIMENTS[name].experiments[name], language, course)[0]


def compared_in(lesson: str, language: Language, course: Course) -> Experiment:
    """The set of questions, in two conditions, that the learner predicts."""
    return _built(declared()[lesson], declared()[lesson].compares, language, course)[0]


def with_recordings(course: Course) -> list[Lesson]:
    """The lessons whose runs can be recorded on this course."""
    taught = (row for row in declared().values() if row.any_course or course.has_every_lesson)
    return [row for row in taught if row.compares or row.examples or row.experiments]


def to_record(language: Language, course: Course) -> list[Experiment]:
    return [each for row in with_recordings(course) for each in recorded_for(row, language, course)]


def recorded_for(lesson: Lesson, language: Language, course: Course) -> list[Experiment]:
    """Its pair comes first, unless the rest already holds all of the pair's runs."""
    pairs, rest = list[Experiment](), list[Experiment]()
    for path in (*lesson.examples, *lesson.experiments.values()):
        with suppress(BadInputError):  # The course has no material for it.
            rest += _built(lesson, path, language, course)
    with suppress(BadInputError):
        pairs += _built(lesson, lesson.compares, language, course) if lesson.compares else []
    keys = {key for each in rest for key in each.run_keys()}
    return [pair for pair in pairs if not keys.issuperset(pair.run_keys())] + rest


def _built(lesson: Lesson, path: str, language: Language, course: Course) -> list[Experiment]:
    """By the function that a lesson names, such as "claims.cot.whole_set". It may build several."""
    module, _, name = path.rpartition(".")
    build = getattr(import_module(f".{module}", __package__), name)
    built = build(language, course) if lesson.any_course else build(language)
    return built if isinstance(built, list) else [built]
