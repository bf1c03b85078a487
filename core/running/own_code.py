"""The RunSpec for an agent that a learner wrote: on a model, or on a recording's replies."""

from collections.abc import Sequence

from core.agent.own_code.checks import descriptions_in
from core.base.texts import Language, language_of
from core.course.samples import sample_tools
from core.models.settings import Settings
from core.running.forks import learners_spec
from core.running.specs import STOP, new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec

REPLY_LINES = ("thought", "action", "answer", "unreadable")


def live_spec(parts: Sequence[str], question: str, settings: Settings) -> RunSpec:
    """No grammar helps a small model here: the learner's prompt has to do all the work."""
    spec = new_spec(question, settings, tools=_tools(parts, language_of(question)))
    return spec.changed(code=parts, grammar=False, stop=STOP["standard"])


def replay_spec(parts: Sequence[str], recording: Run, *, embeddings: bool) -> RunSpec:
    """The recording's Observations are left out, so that each search really runs."""
    replies = [event for event in recording.events if event.kind in REPLY_LINES]
    tools = _tools(parts, recording.spec.language)
    spec = learners_spec(recording.spec.question, tools, replies, embeddings=embeddings)
    return spec.changed(code=parts)


def _tools(parts: Sequence[str], language: Language) -> list[ToolSpec]:
    written = descriptions_in(parts[0])
    tools = sample_tools(language).values()
    return [tool.changed(description=written.get(tool.name, "")) for tool in tools]
