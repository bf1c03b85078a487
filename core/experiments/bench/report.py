"""What the bench found: the picks, the misses, what the tools cost, and what an edit changed."""

import json
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from core.base.texts import Language, text
from core.experiments.bench import arguments
from core.experiments.bench.design import AFTER, BEFORE, UNREADABLE, Bench, pick
from core.experiments.bench.tool_list import NO_TOOL
from core.experiments.results import Results
from core.experiments.statistics import NOISE_LEVEL
from core.runs.events import Record

BYTES_A_TOKEN = 4  # roughly, where the server counts nothing


class Miss(NamedTuple):
    question: str
    wanted: str
    chosen: list[str | None]  # with the tools in the given order, and reversed
    wanted_arguments: str
    given_arguments: list[str]  # only where the sheet has some

    @property
    def allowed(self) -> list[str]:
        return self.wanted.split("|")

    @property
    def is_mix_up(self) -> bool:
        """Otherwise the arguments were wrong, or the reply could not be read."""
        return not set(self.chosen) <= {*self.allowed, UNREADABLE}

    @property
    def confused(self) -> list[str]:
        """The wanted tools, and then what was picked in their place."""
        return list(dict.fromkeys([*self.allowed, *filter(None, self.chosen)]))


class BadCall(NamedTuple):
    question: str
    tool: str
    arguments: str
    fault: str


class Change(Record):
    """What an edit did to the questions that both versions were tested on."""

    n: int = 0
    fixed: tuple[str, ...] = ()
    broke: tuple[str, ...] = ()
    p: float = 1

    def say(self, language: Language) -> str:
        kind = "real" if self.p < NOISE_LEVEL else "noise" if self.fixed or self.broke else "same"
        chance = "< 0.001" if self.p < 0.001 else f"= {self.p:.2g}"
        counts = {"fixed": len(self.fixed), "broke": len(self.broke), "n": self.n}
        return text(f"your_tools.{kind}", language, chance=chance, **counts)


def bench_of(results: Results) -> Bench:
    assert isinstance(results.experiment, Bench)
    return results.experiment


def picks(results: Results, condition: str, question: str) -> list[str | None]:
    bench, runs = bench_of(results), results.runs
    keys, listed = bench.cell(condition, question), bench.version(condition)
    return [pick(runs[key], listed) if key in runs else None for key in keys]


def confusion(results: Results, condition: str) -> dict[str, Counter[str]]:
    """For each wanted tool, how often each one was picked. A question has two picks."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for question in results.column(condition):
        chosen = filter(None, picks(results, condition, question))
        counts[results.experiment.wanted(question)].update(chosen)
    return dict(counts)


def misses(results: Results, condition: str) -> list[Miss]:
    found = []
    for number, cell in results.column(condition).items():
        if cell.verdict.outcome != "right":
            question, tool, wanted = bench_of(results).case(number)
            given = [arguments.written_in(run) for run in cell.runs if wanted]
            found.append(Miss(question, tool, picks(results, condition, number), wanted, given))
    return found


def bad_calls(results: Results, condition: str) -> list[BadCall]:
    """Not for a page: a `pattern` in a visitor's schema could keep the server busy for good."""
    bench, found = bench_of(results), []
    for number, cell in results.column(condition).items():
        for run, name in zip(cell.runs, picks(results, condition, number), strict=True):
            tool, written = bench.version(condition).named(name or ""), arguments.written_in(run)
            if tool and (fault := arguments.fault_in(written, tool)):
                found.append(BadCall(bench.wording(number), tool.name, written, fault))
    return found


def untested(bench: Bench) -> list[str]:
    """The tools that no question wants."""
    wanted = {name for case in bench.cases for name in case.tools}
    return [tool.name for tool in bench.versions[-1].tools if tool.name not in wanted]


def tool_tokens(results: Results, condition: str) -> int:
    """The tools' share, by length, of the tokens that the server counted for a request."""
    runs = (run for cell in results.column(condition).values() for run in cell.runs)
    if not (run := next(runs, None)):
        return 0
    listed = [
        tool.model_dump(include={"name", "description", "parameters"}) for tool in run.spec.tools
    ]
    tools = len(json.dumps(listed, ensure_ascii=False).encode())
    rest = "".join([*(turn.text for turn in run.spec.prompt.messages), run.spec.question])
    counted = run.calls[-1].input_tokens
    return round(
        counted * tools / (tools + len(rest.encode())) if counted else tools / BYTES_A_TOKEN
    )


def change(results: Results) -> Change:
    paired, wording = results.compare(BEFORE, AFTER), results.experiment.wording
    fixed, broke = tuple(map(wording, paired.only_second)), tuple(map(wording, paired.only_first))
    return Change(n=paired.n, fixed=fixed, broke=broke, p=paired.chance)


def arguments_line(miss: Miss, language: Language) -> str:
    given = " / ".join(each or "-" for each in miss.given_arguments)
    return text("your_tools.arguments_line", language, wanted=miss.wanted_arguments, given=given)


def pick_label(name: str | None, language: Language) -> str:
    special = {NO_TOOL: "your_tools.no_tool", UNREADABLE: "your_tools.unreadable"}
    names = str(name).split("|")
    return "|".join(text(special[each], language) if each in special else each for each in names)


def description_of(name: str, bench: Bench, condition: str, language: Language) -> str:
    """Or what it means that the name is no tool's."""
    for tool in bench.version(condition).tools:
        if tool.name == name:
            return tool.description or text("your_tools.no_description", language)
    special = {NO_TOOL: "your_tools.about_no_tool", UNREADABLE: "your_tools.about_unreadable"}
    return text(special.get(name, "your_tools.invented"), language)


def as_json(bench: Bench, results: Results) -> dict[str, Any]:
    score, against = results.score(bench.latest), None
    if AFTER in bench.conditions:
        old = results.score(BEFORE)
        against = change(results).model_dump() | {"correct": old.correct, "n": old.n}
    return {
        **{name: getattr(score, name) for name in ("correct", "n", "low", "high")},
        "confusion": confusion(results, bench.latest),
        "questions": [
            {
                "question": case.question,
                "wanted": case.tool,
                "chosen": picks(results, bench.latest, number),
            }
            for number, case in zip(bench.questions, bench.cases, strict=True)
        ],
        "against": against,
        "bad_arguments": len(bad_calls(results, bench.latest)),
        "untested": untested(bench),
        "left_out": bench.versions[-1].left_out,
        "model": results.models,
        "tool_tokens": tool_tokens(results, bench.latest),
    }


def as_text(bench: Bench, results: Results, language: Language) -> str:
    lines = []
    for condition in bench.conditions:
        score, tokens = results.score(condition), tool_tokens(results, condition)
        figures = score._asdict() | {"low": f"{score.low:.0%}", "high": f"{score.high:.0%}"}
        line = text("your_tools.score_line", language, tokens=tokens, **figures)
        lines.append(f"{bench.version(condition).file}: {line}")
    lines += ["", text("your_tools.confusion", language)]
    for wanted, counts in confusion(results, bench.latest).items():
        picked = (f"{pick_label(name, language)} {count}" for name, count in counts.most_common())
        lines.append(f"  {pick_label(wanted, language)} -> {', '.join(picked)}")
    for miss in misses(results, bench.latest):
        chosen = " / ".join(pick_label(name, language) for name in miss.chosen)
        lines += ["", miss.question]
        wanted = pick_label(miss.wanted, language)
        lines.append("  " + text("your_tools.miss_line", language, wanted=wanted, chosen=chosen))
        if miss.wanted_arguments:
            lines.append("  " + arguments_line(miss, language))
        for name in miss.confused:
            description = " ".join(description_of(name, bench, bench.latest, language).split())
            lines.append(f"  {pick_label(name, language)}: {description}")
    if bad := bad_calls(results, bench.latest):
        lines += ["", text("your_tools.bad_arguments", language, count=len(bad))]
        for question, tool, given, fault in dict.fromkeys(bad):
            lines += [f"  {question}", f"    {tool}({given}): {fault}"]
    if names := untested(bench):
        lines += ["", text("your_tools.untested", language, names=", ".join(names))]
    if AFTER in bench.conditions:
        edit = change(results)
        lines += ["", edit.say(language)]
        lines += [f"  {text('your_tools.fixed', language)}: {each}" for each in edit.fixed]
        lines += [f"  {text('your_tools.broke', language)}: {each}" for each in edit.broke]
    return "\n".join(lines)
