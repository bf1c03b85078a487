"""The recorded runs that the trace page offers, one for each of its questions."""

from dataclasses import replace

from core.course.current import course
from core.course.questions import questions
from core.course.recordings import agent_key
from core.experiments.claims import plain_vs_agent
from core.experiments.claims.wordings import Wordings, reworded
from core.experiments.matching import recorded
from core.experiments.results import Results
from core.runs.run import Run
from ui.lesson.recorded_sets import results_on_show
from ui.session.visitor import visitor


def traced() -> Results:
    return results_on_show(plain_vs_agent.traced(visitor().language, course()))


def runs_on_offer(results: Results) -> dict[str, Run]:
    """Where a sound run was picked from several wordings, it stands for its question."""
    keys = (key for key in results.experiment.run_keys() if key in results.runs)
    runs = {key.question: results.runs[key] for key in keys}
    for wordings in reworded(results.experiment.language, course()):
        for key, run in recorded(wordings, results.models).runs.items():
            if run.id == wordings.sound_run:
                runs[key.question] = run
    return runs


def as_offered(results: Results) -> Results:
    """With the picked runs in their questions' places, so that the dates are theirs."""
    language, runs = results.experiment.language, runs_on_offer(results)
    return replace(results, runs={agent_key(name, language): run for name, run in runs.items()})


def picked_from(run: Run) -> Wordings | None:
    return next(
        (each for each in reworded(run.spec.language, course()) if each.sound_run == run.id), None
    )


def first_of(names: list[str]) -> str:
    """The course's opening question. Failing that, the first that needs several sources."""
    several = (
        name for name in course().questions_for("trace") if questions(course())[name].sources[1:]
    )
    wanted = (*course().questions_for("start"), *several)
    return next((name for name in wanted if name in names), names[0])
