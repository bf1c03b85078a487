"""A course's tools as the Tool descriptions lesson varies them: in name, wording and order."""

from collections.abc import Iterable
from itertools import product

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
CLAUSES = ("does", "when", "examples", "not")  # the parts that the builder puts together


def orders(course: Course) -> dict[str, tuple[str, ...]]:
    """The sources as listed and reversed, each order named for the one that comes first."""
    both = (course.names, course.names[::-1])
    return {f"{course.source(names[0]).entry.short or names[0]}_first": names for names in both}


def crossed(course: Course) -> tuple[str, ...]:
    return tuple(f"{pairing}_{order}" for pairing, order in product(PAIRINGS, orders(course)))


def as_listed(pairing: str, course: Course) -> str:
    """The condition that has this pairing, with the sources in the course's own order."""
    return f"{pairing}_{next(iter(orders(course)))}"


def neutral_names(course: Course) -> dict[str, str]:
    return {name: f"tool{number}" for number, name in enumerate(course.names, start=1)}


def has_material_for(experiment: str, course: Course) -> bool:
    """Only the experiments on the choice of a tool ask anything special of a course."""
    if experiment == "news":
        return NEWS in course.edition().sources and bool(course.questions_for("news"))
    if experiment == "temperature":
        return bool(course.questions_for("descriptions"))
    if experiment not in ("descriptions", "builder", "overlap"):
        return True
    needed = set({"builder": CLAUSES, "overlap": ["overlap"]}.get(experiment, []))
    has_a_choice = len(course.names) > 1 and bool(course.questions_for("descriptions"))
    return has_a_choice and all(
        needed <= set(course.source(n).entry.wordings) for n in course.names
    )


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
    description = " ".join(wordings[kind] for kind in kinds)
    return ToolSpec(name=name, description=description, document=found.document)
