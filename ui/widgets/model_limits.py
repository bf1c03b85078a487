"""Says what the visitor's model cannot show: before a run if that is known, and else after it."""

from collections import Counter
from collections.abc import Collection

from core.experiments.design import Experiment
from core.models.limits import Limits, foreseen_shortfalls, known_limits
from core.models.providers import free_requests_a_day
from core.models.settings import Settings
from core.runs.run import Run
from ui.session.visitor import say, t
from ui.widgets.html import alert


def warn_of_no_tool_calls(settings: Settings) -> None:
    """For a form that asks one question. Any other limit is mild, and the run itself tells it."""
    if "tools" in _limits(settings).refused and settings.style == "standard":
        alert("note", t("notice.refused_tools"))


def warn_before_set(experiment: Experiment, settings: Settings, requests: int) -> None:
    """One question is enough: the requests' options differ only between conditions."""
    cells = (
        experiment.cell(name, q) for name in experiment.conditions for q in experiment.questions[:1]
    )
    specs = (experiment.spec(key, settings, {}) for cell in cells for key in cell)
    limits = _limits(settings)
    told = (say(each) for spec in specs if spec for each in foreseen_shortfalls(spec, limits))
    if sentences := dict.fromkeys(told):
        alert("note", *sentences)
    most = settings.endpoint and free_requests_a_day(settings.endpoint.url, settings.model)
    if most and requests > most:
        alert("note", t("limits.over_free_tier", requests=requests, most=most))


def warn_after_set(runs: Collection[Run]) -> None:
    """Each run says so itself, but a set's chart shows no run."""
    told = Counter(key for run in runs for key in {e.message.key for e in run.events if e.message})
    hidden = [sum(call.reasoning_tokens or 0 for call in run.calls) for run in runs]
    if tokens := sum(hidden):
        alert("note", t("limits.set_reasoned", runs=sum(map(bool, hidden)), tokens=f"{tokens:,}"))
    elif told["notice.reasons_anyway"]:
        alert("note", t("notice.reasons_anyway"))
    missed = told["notice.refused_temperature"] + told["notice.capped_temperature"]
    if missed and len({run.spec.temperature for run in runs}) > 1:
        alert("note", t("limits.set_temperature", runs=missed))
    if cut := told["notice.prompt_cut"]:
        alert("note", t("limits.set_cut", runs=cut))


def _limits(settings: Settings) -> Limits:
    if settings.provider == "builtin" or not settings.endpoint:
        return Limits()
    return known_limits(settings.endpoint, settings.model)
