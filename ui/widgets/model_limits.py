"""Says what the visitor's model cannot show: before a run if that is known, and else after it."""

from collections.abc import Collection, Iterable

from core.experiments.design import Experiment
from core.models.limits import foreseen_shortfalls, known_limits
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec
from ui.session.visitor import say, t
from ui.widgets.html import alert


def warn_before(specs: Iterable[RunSpec], settings: Settings) -> None:
    if settings.provider == "builtin" or not settings.endpoint:
        return
    limits = known_limits(settings.endpoint, settings.model)
    told = (say(each) for spec in specs for each in foreseen_shortfalls(spec, limits))
    if sentences := dict.fromkeys(told):
        alert("note", *sentences)


def warn_before_set(experiment: Experiment, settings: Settings) -> None:
    """One question is enough: the requests' options differ only between conditions."""
    cells = (
        experiment.cell(name, q) for name in experiment.conditions for q in experiment.questions[:1]
    )
    specs = (experiment.spec(take, settings, {}) for cell in cells for take in cell)
    warn_before(filter(None, specs), settings)


def warn_after_set(runs: Collection[Run]) -> None:
    """Each run says so itself, but a set's chart shows no run."""
    hidden = [sum(call.reasoning_tokens or 0 for call in run.calls) for run in runs]
    if tokens := sum(hidden):
        alert("note", t("limits.set_reasoned", runs=sum(map(bool, hidden)), tokens=f"{tokens:,}"))
    if cut := sum(map(_had_a_prompt_cut, runs)):
        alert("note", t("limits.set_cut", runs=cut))


def _had_a_prompt_cut(run: Run) -> bool:
    return any(event.message and event.message.key == "notice.prompt_cut" for event in run.events)
