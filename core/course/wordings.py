"""A course's tools as the Tool descriptions lesson varies them: in name, wording and order."""

from collections.abc import Iterable
from itertools import product

from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.folder import Course
from core.course.samples import NEWS
from core.runs.prompts import read_prompt_file
from core.runs.spec import ToolSpec

# Whether the tools have their telling names, and the wording of their descriptions.
PAIRINGS = {
    "neutral_vague": (False, "vague"),
    "neutral_precise": (False, "precise"),
    "telling_vague": (True, "vague"),
    "telling_precise": (True, "precise"),
}
CLAUSES = ("does", "when", "examples", "not")  # the parts that the exercise puts together
REWRITES = ("overlap", "too_broad", "keywords")  # A source that lacks one keeps its description.
EXERCISE_SIZE = 12  # questions


def orders(course: Course) -> dict[str, tuple[str, ...]]:
    """The sources as listed and reversed, each order named for the one that comes first."""
    both = (course.names, course.names[::-1])
    return {f"{course.source(names[0]).entry.short or names[0]}_first": names for names in both}


def crossed(course: Course) -> tuple[str, ...]:
    return tuple(f"{pairing}_{order}" for pairing, order in product(PAIRINGS, orders(course)))


def as_listed(pairing: str, course: Course) -> str:
    """The condition that has this pairing, with the sources in the course's own order."""
    return f"{pairing}_{next(iter(orders(course)))}"


def neutral_names(sources: Iterable[str]) -> dict[str, str]:
    return {name: f"tool{number}" for number, name in enumerate(sources, start=1)}


def exercise_questions(course: Course) -> tuple[str, ...]:
    return course.questions_for("exercise") or course.questions_for("descriptions")[:EXERCISE_SIZE]


def exercise_sources(course: Course) -> tuple[str, ...]:
    """The agent's usual sources, unless the exercise's questions are about others."""
    asked = {course.questions[name].sources[0] for name in exercise_questions(course)}
    if asked <= set(course.names):
        return course.names
    return tuple(name for name in course.edition().sources if name in asked)


def rewrites(course: Course) -> list[str]:
    given = [course.source(name).entry.wordings for name in exercise_sources(course)]
    return [rewrite for rewrite in REWRITES if any(rewrite in wordings for wordings in given)]


def has_material_for(experiment: str, course: Course) -> bool:
    """Only the experiments on the choice of a tool ask anything special of a course."""
    has_questions = bool(course.questions_for("descriptions"))
    has_a_choice = has_questions and len(course.names) > 1
    given = [course.source(name).entry.wordings for name in exercise_sources(course)]
    return {
        "temperature": has_questions,
        "descriptions": has_a_choice,
        "builder": has_a_choice and all(set(CLAUSES) <= set(wordings) for wordings in given),
        "overlap": has_a_choice and bool(rewrites(course)),
        "news": NEWS in course.edition().sources and bool(course.questions_for("news")),
    }.get(experiment, True)


def require_material(experiment: str, course: Course) -> None:
    if not has_material_for(experiment, course):
        raise BadInputError("course_lacks", name=experiment)


def worded(
    course: Course, source: str, name: str, kinds: Iterable[str], language: Language
) -> ToolSpec:
    """A source as a tool of this name, whose description is these wordings in a row."""
    found = course.source(source, language)
    vague = (
        found.entry.vague
        or read_prompt_file("descriptions", course.language_for(language))["vague"]
    )
    wordings = {"vague": vague, "precise": found.entry.description} | found.entry.wordings
    description = " ".join(wordings.get(kind, wordings["precise"]) for kind in kinds)
    return ToolSpec(name=name, description=description, document=found.document)
