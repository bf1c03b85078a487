"""Has the model rewrite descriptions from half of the questions, and judges it on the other half.

A rewrite that has seen a question can simply quote it, so only unseen ones can tell if it helps.
"""

import re
from dataclasses import replace

from core.base.messages import BadInputError, LabError, Progress, message
from core.base.texts import Language, without_surrogates
from core.course.recordings import is_result
from core.experiments.batch import Batch
from core.experiments.bench import report
from core.experiments.bench.design import AFTER, BEFORE, Bench
from core.experiments.design import Runs
from core.experiments.fingerprint import asked_for
from core.experiments.results import Results
from core.models.settings import Settings
from core.running import runner
from core.running.specs import solve_spec
from core.runs.events import Record
from core.runs.prompts import read_prompt_file
from core.runs.spec import Prompt, ToolSpec

MAX_REWRITES = 8  # tools, each in a request of its own, which a small model manages best
MAX_EXAMPLES = 4  # questions of each kind in such a request
MAX_RIVALS, RIVAL_CHARACTERS = 3, 300
LABEL = re.compile(r"^\W*(new description|description|새 설명|설명)\W*:[\s*]*", re.IGNORECASE)


class Rewrite(Record):
    tool: str
    old: str
    new: str


class Improvement(report.Change):
    """The scores are those of the questions that the rewriting did not see."""

    misses: int  # among the questions that it did see
    rewrites: tuple[Rewrite, ...] = ()
    before: int = 0
    after: int = 0

    @property
    def is_better(self) -> bool:
        return self.after > self.before

    @property
    def descriptions(self) -> dict[str, str]:
        return {each.tool: each.new for each in self.rewrites}

    def verdict(self, language: Language) -> str:
        if not self.rewrites:
            key = "your_tools.no_rewrite" if self.misses else "your_tools.nothing_to_mend"
            return message(key).say(language)
        scores = message("your_tools.unseen", n=self.n, before=self.before, after=self.after)
        return f"{scores.say(language)} {self.say(language)}"


def halves(bench: Bench) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Each tool's questions go to the two in turn. One that is there twice stays in one half."""
    in_order = sorted(bench.questions, key=bench.wanted)
    wordings = list(dict.fromkeys(bench.wording(each).casefold() for each in in_order))
    if len(wordings) < 2:
        raise BadInputError("bench_one_question")
    shown = set(wordings[::2])
    seen = tuple(each for each in bench.questions if bench.wording(each).casefold() in shown)
    return seen, tuple(each for each in bench.questions if each not in seen)


def most_requests(bench: Bench) -> int:
    """Beyond those that test the tools as they are."""
    return min(len(bench.versions[-1].tools), MAX_REWRITES) + 2 * len(halves(bench)[1])


def starting_point(bench: Bench, runs: Runs, settings: Settings) -> Batch:
    """The test of the latest version alone, with those of `runs` that this model has made."""
    alone = replace(bench, conditions=(BEFORE,), versions=bench.versions[-1:])
    found = {
        key: [runs[old]]
        for question in bench.questions
        for key, old in zip(
            alone.cell(BEFORE, question), bench.cell(bench.latest, question), strict=True
        )
        if old in runs and is_result(runs[old])
    }
    return Batch(alone, asked_for(alone, settings, found))


def improve(start: Batch, settings: Settings, progress: Progress) -> Improvement:
    bench = start.experiment
    assert isinstance(bench, Bench)
    (listed,), (seen, unseen) = bench.versions, halves(bench)
    runs = _finished(start, settings, progress).runs
    lesson = replace(bench, questions=seen)
    misses = [miss for miss in report.misses(Results(lesson, runs), BEFORE) if miss.is_mix_up]
    confused = [name for miss in misses for name in miss.confused]
    tools = [tool for tool in listed.tools if tool.name in confused]
    rewrites = []
    for tool in sorted(tools, key=lambda tool: -confused.count(tool.name))[:MAX_REWRITES]:
        new = _rewritten(tool, lesson, misses, settings, progress)
        if new and new != tool.description:
            rewrites.append(Rewrite(tool=tool.name, old=tool.description, new=new))
    untested = Improvement(misses=len(misses), rewrites=tuple(rewrites))
    if not rewrites:
        return untested

    versions = (listed, listed.edited(untested.descriptions))
    trial = replace(bench, conditions=(BEFORE, AFTER), questions=unseen, versions=versions)
    known = {key: runs[key] for key in trial.run_keys() if key in runs}
    results = _finished(Batch(trial, known), settings, progress)
    before, after = (score.correct for score in results.scores())
    return untested.changed(before=before, after=after, **vars(report.change(results)))


def _finished(batch: Batch, settings: Settings, progress: Progress) -> Results:
    if batch.missing():
        batch.finish(settings, progress)
    if batch.missing():
        cause = batch.why_unfinished.say(batch.experiment.language)
        raise LabError("bench_not_improved", cause=cause)
    return batch.results()


def _rewritten(
    tool: ToolSpec, lesson: Bench, misses: list[report.Miss], settings: Settings, progress: Progress
) -> str:
    """Empty if the reply was cut off."""
    wording = read_prompt_file("rewrite_description", lesson.language)
    own = [miss for miss in misses if tool.name in miss.confused]
    cases = [lesson.case(number) for number in lesson.questions]
    needed = [miss.question for miss in own if tool.name in miss.allowed]
    needed += [case.question for case in cases if tool.name in case.tools]
    unneeded = [miss.question for miss in own if tool.name not in miss.allowed]
    names = {name for miss in own for name in miss.confused} - {tool.name}
    rivals = [each for each in lesson.versions[0].tools if each.name in names][:MAX_RIVALS]

    def listing(lines: list[str]) -> str:
        return "".join(f"\n- {line}" for line in list(dict.fromkeys(lines))[:MAX_EXAMPLES]) or " -"

    request = wording["request"].format(
        name=tool.name,
        description=tool.description,
        needed=listing(needed),
        unneeded=listing(unneeded),
        rivals=listing([f"{each.name}: {each.description[:RIVAL_CHARACTERS]}" for each in rivals]),
    )
    prompt = Prompt(style=settings.style, messages=wording["messages"])
    live = runner.start(solve_spec(request, lesson.language, prompt, settings), settings)
    run = runner.finish_or_stop(live, progress, message("your_tools.rewriting", tool=tool.name))
    if not is_result(run):
        raise LabError("bench_not_improved", cause=run.reason.say(lesson.language))
    if not run.answer or run.calls[-1].finish_reason == "length":
        return ""
    reply = LABEL.sub("", without_surrogates(run.answer).strip())
    return reply[1:-1] if re.fullmatch(r'"[^"]*"|“[^“”]*”', reply) else reply
