"""The bench as an experiment. A question is right if the first call is, in both orders of tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from pydantic import PlainSerializer

from core.base.messages import BadInputError
from core.base.paths import ASSETS
from core.base.texts import Language, language_of
from core.course.recordings import RecordingKey
from core.experiments.bench import arguments
from core.experiments.bench.question_sheet import Case, read_questions
from core.experiments.bench.tool_list import NO_TOOL, ToolList, read_tools
from core.experiments.design import Experiment, Runs, Verdict, table_of
from core.models.settings import Settings
from core.running.first_steps import BUILTIN_STEP_TOKENS
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import RunSpec, ToolSpec
from core.small_model.who_is_helped import gets_text_calls

BEFORE, AFTER = "before", "after"
VERSIONS = table_of({BEFORE: 0, AFTER: 1})  # The change is the place among a bench's `versions`.
# Each version is asked in both orders: a model that cannot tell two tools apart goes by order.
# By the name that such a run is kept under: the version, and the step through its list of tools.
ASKED_AS = {
    f"{version}_{order}": (version, step)
    for version in (BEFORE, AFTER)
    for order, step in (("given", 1), ("reversed", -1))
}
UNREADABLE = "(unreadable)"  # No tool's name has brackets.


@dataclass(frozen=True)
class Bench(Experiment):
    """A condition is a version of the tools, and a question's id is its number."""

    versions: tuple[ToolList, ...]
    # A stored test is found by these fields as JSON. The wanted arguments change no request.
    cases: tuple[Annotated[Case, PlainSerializer(lambda case: case[:2])], ...]
    system: str = ""  # the user's own system prompt

    scene = "your-tools"
    table = VERSIONS

    @property
    def latest(self) -> str:
        return self.conditions[-1]

    def version(self, condition: str) -> ToolList:
        return self.versions[VERSIONS[condition].change]

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        orders = (name for name, (version, _) in ASKED_AS.items() if version == condition)
        return [RecordingKey(self.scene, order, question, self.language) for order in orders]

    def tools(self, key: RecordingKey) -> tuple[ToolSpec, ...]:
        condition, step = ASKED_AS[key.condition]
        return self.version(condition).sent[::step]

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        # Other people's names need not follow our rule for names, which `new_spec` would check.
        stand_in = [ToolSpec(name="tool", description="")]
        question = self.wording(key.question)
        spec = new_spec(
            question, settings, strategy="tool-calling", tools=stand_in, embeddings=False
        )
        if self.system:
            ours, *others = spec.prompt.messages
            # Where calls are written as text, ours is all that tells the model how.
            system = f"{ours.text}\n\n{self.system}" if gets_text_calls(spec) else self.system
            messages = (ours.changed(text=system), *others)
            spec = spec.changed(prompt=spec.prompt.changed(messages=messages))
        most = BUILTIN_STEP_TOKENS if settings.provider == "builtin" else None
        return spec.changed(tools=self.tools(key), first_step_only=True, max_tokens=most)

    def as_kept(self, key: RecordingKey, run: Run) -> Run:
        """Thousands of copies of a long tool list would fill the memory, so the runs share one."""
        calls = [call.changed(request={}) for call in run.calls]
        run = run.changed(spec=run.spec.changed(tools=self.tools(key)), calls=calls)
        # Ollama does not refuse a prompt that is too long: it drops some of the tools unsaid.
        is_cut = any(e.message and e.message.key == "notice.prompt_cut" for e in run.events)
        if not (is_cut or run.ending == "context_full"):
            return run
        file = self.version(ASKED_AS[key.condition][0]).file
        refusal = BadInputError("bench_overflow", file=file, model=run.spec.model.name)
        return run.changed(ending="provider_error", answer=None, problem=refusal.message)

    def calls(self, spec: RunSpec | None) -> tuple[int, int]:
        return 1, 1

    def case(self, question: str) -> Case:
        return self.cases[int(question) - 1]

    def wording(self, question: str) -> str:
        return self.case(question).question

    def wanted(self, question: str) -> str:
        return self.case(question).tool

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        return self.grade_cell(self.latest, question, runs)

    def grade_cell(self, condition: str, question: str, runs: Sequence[Run]) -> Verdict:
        case, picks = self.case(question), [pick(run, self.version(condition)) for run in runs]
        if None in picks:
            return Verdict("error")
        read = " / ".join(map(str, picks))
        if UNREADABLE in picks:
            return Verdict("broken", read)
        is_right = set(picks) <= set(case.tools)
        if is_right and case.arguments:
            calls = (run for run, name in zip(runs, picks, strict=True) if name != NO_TOOL)
            is_right = all(
                arguments.matches(arguments.written_in(run), case.arguments) for run in calls
            )
        return Verdict("right" if is_right else "wrong", read)


def pick(run: Run, listed: ToolList) -> str | None:
    """The tool that was called first, as the list names it. None if the model never chose."""
    for event in run.events:
        if event.kind == "action":
            tool = listed.named(event.tool or "")
            return tool.name if tool else event.tool or UNREADABLE
        if event.kind == "answer":
            return NO_TOOL
    return UNREADABLE if run.ending == "first_step" else None


def new_bench(versions: Sequence[ToolList], cases: Sequence[Case], system: str = "") -> Bench:
    """One version of the tools, or an older and a newer one."""
    language, conditions = language_of(cases[0].question), (BEFORE, AFTER)[: len(versions)]
    numbers = tuple(str(number) for number in range(1, len(cases) + 1))
    return Bench(language, conditions, numbers, tuple(versions), tuple(cases), system)


@cache
def example(language: Language) -> Bench:
    """An IT help desk's four tools, as they were first described and as they were rewritten."""
    folder = ASSETS / "bench" / language
    before, after = (
        read_tools((folder / file).read_bytes(), file) for file in ("before.json", "after.json")
    )
    cases = read_questions((folder / "questions.csv").read_bytes(), "questions.csv", before, after)
    return new_bench([before, after], cases)
