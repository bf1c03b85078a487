"""Says what the visitor's model cannot show: before a run if that is known, and else after it."""

from collections.abc import Iterable

from core.base.messages import Message
from core.models.limits import foreseen_shortfalls, known_limits
from core.models.settings import Settings
from core.runs.run import Run
from core.runs.spec import RunSpec
from ui.session.visitor import say
from ui.widgets.html import alert

# The notices that put a comparison in doubt.
DOUBTS = ("notice.hidden_reasoning", "notice.reasons_anyway", "notice.prompt_cut")


def warn_before(specs: Iterable[RunSpec], settings: Settings) -> None:
    if settings.provider != "builtin" and settings.endpoint:
        limits = known_limits(settings.endpoint, settings.model)
        _say_each_once(told for spec in specs for told in foreseen_shortfalls(spec, limits))


def warn_after(runs: Iterable[Run]) -> None:
    notices = (event.message for run in runs for event in run.events if event.message)
    _say_each_once(told for told in notices if told.key in DOUBTS)


def _say_each_once(messages: Iterable[Message]) -> None:
    if sentences := {told.key: say(told) for told in messages}:
        alert("note", *sentences.values())
