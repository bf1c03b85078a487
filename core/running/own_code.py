"""The RunSpec for an agent that a learner wrote: on a model, or on a recording's replies."""

from collections.abc import Sequence

from core.agent.own_code.checks import descriptions_in
from core.agent.own_code.download import replies_of
from core.base.texts import Language, language_of
from core.course.recordings import CHAPTER_QUESTIONS, agent_key, find_recording
from core.course.samples import sample_tools
from core.models.settings import Settings
from core.running.forks import learners_spec
from core.running.specs import STOP, new_spec
from core.runs.run import Run
from core.runs.spec import Prompt, RunSpec, ToolSpec

# The code builds its own prompt, which the built-in server must not keep as its reading of ours.
NO_TEMPLATE = Prompt(style="standard", messages=())


def replayable(language: Language) -> dict[str, Run]:
    """The chapter's recordings by question id. The first reaches an answer, if any does."""
    found = ((name, find_recording(agent_key(name, language))) for name in CHAPTER_QUESTIONS)
    runs = ((name, run) for name, run in found if run)
    # The comparison shows a loop best: it takes one search of each report.
    return dict(sorted(runs, key=lambda each: (each[1].answer is None, each[0] != "compare")))


def live_spec(parts: Sequence[str], question: str, settings: Settings) -> RunSpec:
    """No grammar helps a small model here: the learner's prompt has to do all the work."""
    spec = new_spec(question, settings, tools=_tools(parts, language_of(question)))
    return spec.changed(code=parts, prompt=NO_TEMPLATE, grammar=False, stop=STOP["standard"])


def replay_spec(parts: Sequence[str], recording: Run, *, embeddings: bool) -> RunSpec:
    """The recording's Observations are left out, so that each search really runs."""
    author = recording.spec.model.name
    script = [line.changed(model=author) for reply in replies_of(recording) for line in reply]
    tools = _tools(parts, recording.spec.language)
    spec = learners_spec(recording.spec.question, tools, script, embeddings=embeddings)
    return spec.changed(code=parts, prompt=NO_TEMPLATE, stop=STOP["standard"])


def _tools(parts: Sequence[str], language: Language) -> list[ToolSpec]:
    written = descriptions_in(parts[0])
    tools = sample_tools(language).values()
    return [tool.changed(description=written.get(tool.name, "")) for tool in tools]
