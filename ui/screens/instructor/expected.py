"""The result that a screen will show, computed from the recordings that it shows."""

from collections.abc import Callable

from core.course.current import course
from core.course.curriculum import Place, lessons
from core.experiments.claims import be_the_agent, break_it, plain_vs_agent
from core.runs.run import Run
from ui.lesson.predictions import guess_label, opening_of_lesson, prediction, prediction_name
from ui.lesson.recorded_sets import comparable, opening_on_show, results_on_show
from ui.screens.break_it.switches import harms_in, switch_opening, worst_of
from ui.screens.descriptions.exercise import recorded_sets
from ui.screens.review.practice import QUIZ
from ui.screens.start.two_runs import example_of, run_labels
from ui.screens.trace.recordings import first_of, runs_on_offer, traced
from ui.session.visitor import t, visitor
from ui.widgets.charts import labels


def expected_at(place: Place) -> list[str]:
    lesson = lessons()[place.page]
    special = BY_SCREEN.get(place.screen) or BY_SCREEN.get(place.page)
    lines = special(place) if special else _comparison(place.page) if lesson.compares else []
    if lesson.right_option and place == lesson.places[-1]:
        lines.append(t("notes.check", option=t(f"{place.page}.check_{lesson.right_option}")))
    return lines


def _comparison(lesson: str) -> list[str]:
    results = comparable(opening_of_lesson(lesson).results)
    named = zip(labels(results.experiment), results.scores(), strict=True)
    lines = [t("notes.score", name=name, correct=s.correct, n=s.n) for name, s in named if s.n]
    if happened := prediction(lesson).happened:
        lines.append(t("notes.right_guess", guess=guess_label(prediction_name(lesson), happened)))
    return lines


def _start(place: Place) -> list[str]:
    opening = opening_on_show(plain_vs_agent.for_start(visitor().language, course()))
    return list(run_labels(*example_of(opening)).values())


def _path(run: Run) -> str:
    searches = [f"{event.tool} ({event.text})" for event in run.events if event.kind == "action"]
    searched = " → ".join(searches) or t("notes.no_search")
    return t("notes.path", model=run.spec.model.name, searches=searched)


def _trace(place: Place) -> list[str]:
    runs = runs_on_offer(traced())
    return [_path(runs[first_of(list(runs))])] if runs else []


def _models_path(place: Place) -> list[str]:
    paths = be_the_agent.model_paths(visitor().language, course())
    at = lessons()[place.page].places.index(place)
    cell = paths.questions and results_on_show(paths).column("react").get(paths.questions[at])
    return [_path(cell.runs[0])] if cell else []


def _exercise(place: Place) -> list[str]:
    """Where the class starts, and the most that it can reach."""
    scores = [s for s in results_on_show(next(iter(recorded_sets().values()))).scores() if s.n]
    if not scores:
        return []
    best = max(score.correct for score in scores)
    return [t("notes.exercise", first=scores[0].correct, best=best, n=scores[0].n)]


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
