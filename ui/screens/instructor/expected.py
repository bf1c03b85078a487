"""The result that a screen will show, computed from the recordings that it shows."""

from collections.abc import Callable

from core.course.current import course
from core.course.curriculum import Place, lessons
from core.experiments.claims import be_the_agent, break_it, plain_vs_agent
from core.experiments.results import Results
from ui.lesson.predictions import guess_label, opening_of_lesson, prediction, prediction_name
from ui.lesson.recorded_sets import comparable, results_on_show
from ui.run.compact import what_was_read
from ui.screens.break_it.switches import harms_in, switch_opening, worst_of
from ui.screens.descriptions.exercise import recorded_sets
from ui.screens.review.practice import QUIZ
from ui.session.visitor import t, visitor
from ui.widgets.charts import labels


def expected_at(place: Place) -> list[str]:
    lesson = lessons()[place.page]
    special = BY_SCREEN.get(place.screen) or BY_SCREEN.get(place.page)
    lines = special(place) if special else _comparison(place.page) if lesson.compares else []
    if lesson.right_option and place == lesson.places[-1]:
        lines.append(t("notes.check", option=t(f"{place.page}.check_{lesson.right_option}")))
    return lines


def _scores(results: Results) -> list[str]:
    named = zip(labels(results.experiment), results.scores(), strict=True)
    return [t("notes.score", name=name, correct=s.correct, n=s.n) for name, s in named if s.n]


def _comparison(lesson: str) -> list[str]:
    lines = _scores(comparable(opening_of_lesson(lesson).results))
    if happened := prediction(lesson).happened:
        lines.append(t("notes.right_guess", guess=guess_label(prediction_name(lesson), happened)))
    return lines


def _start(place: Place) -> list[str]:
    opening = opening_of_lesson("plain")
    cells = {
        name: opening.results.column(name).get(opening.question) for name in ("react", "plain")
    }
    return [t(f"start.{name}", read=what_was_read(c.verdict)) for name, c in cells.items() if c]


def _path(results: Results, question: str) -> list[str]:
    if not (cell := results.column("react").get(question)):
        return []
    searches = [f"{e.tool} ({e.text})" for e in cell.runs[0].events if e.kind == "action"]
    searched = " → ".join(searches) or t("notes.no_search")
    return [t("notes.path", model=results.models, searches=searched)]


def _trace(place: Place) -> list[str]:
    results = results_on_show(plain_vs_agent.traced(visitor().language))
    return _path(results, next(iter(course().questions_for("start")), ""))


def _models_path(place: Place) -> list[str]:
    paths = be_the_agent.model_paths(visitor().language)
    at = lessons()[place.page].places.index(place)
    return _path(results_on_show(paths), paths.questions[at]) if paths.questions else []


def _exercise(place: Place) -> list[str]:
    """Where the class starts, and the most that it can reach."""
    results = results_on_show(next(iter(recorded_sets().values())))
    scores = [score for score in results.scores() if score.n]
    lines = dict(zip((score.name for score in scores), _scores(results), strict=True))
    ends = [scores[0], max(scores, key=lambda score: score.correct)] if scores else []
    return list(dict.fromkeys(lines[score.name] for score in ends))


def _switches(place: Place) -> list[str]:
    worst = {n: worst_of(harms_in(switch_opening(n).results)) for n in break_it.FIRST_SWITCHES}
    return [f"{_fault(name)}: {t(f'harm.{harm}')}" for name, harm in worst.items() if harm]


def _fault(name: str) -> str:
    return break_it.Fault.table[name].label(visitor().language)


def _quiz(place: Place) -> list[str]:
    rights = (t(f"review_quiz.{name}_{right}") for name, (right, _) in QUIZ.items())
    return [f"{number}. {right}" for number, right in enumerate(rights, start=1)]


# By a screen's name, or else a lesson's. The others show their lesson's comparison.
BY_SCREEN: dict[str, Callable[[Place], list[str]]] = {
    "start": _start,
    "trace": _trace,
    "exercise": _exercise,
    "be_the_agent": _models_path,
    "switches": _switches,
    "mystery": lambda place: [_fault(break_it.MYSTERY_CAUSE)],
    "quiz": _quiz,
}
