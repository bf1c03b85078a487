"""Tries each part of a learner's agent on fixed examples, and says what went wrong.

No model and no report is involved: `StandIns` answers the code's calls, and notes them.
"""

import os
import threading
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from core.agent.own_code.sandbox import RaisedError, Report, Sandbox, sandbox
from core.base.messages import CodeError, Message
from core.base.paths import ASSETS
from core.course.samples import SAMPLE_NAMES

MAX_MODEL_CALLS, MAX_SEARCHES = 12, 24  # in one run
MIN_DESCRIPTION_CHARACTERS = 10
LABELS = ("Thought:", "Action:", "Action Input:", "Final Answer:")
EXAMPLE = tomllib.loads((ASSETS / "exercise" / "checks.toml").read_text(encoding="utf-8"))
QUESTION, ANSWER = EXAMPLE["question"], EXAMPLE["answer"]
FIRST, SECOND = ((step["tool"], step["input"]) for step in EXAMPLE["step"])
ASKS_FIRST, ASKS_SECOND = (
    "Thought: {thought}\nAction: {tool}\nAction Input: {input}".format(**step)
    for step in EXAMPLE["step"]
)
ANSWERS = f"Thought: I know enough.\nFinal Answer: {ANSWER}"
INVENTS = f"{ASKS_FIRST}\nObservation: Nobody does.\nFinal Answer: Nobody."
RAMBLES = "Let me think about that."
# A reply, what `parse` should make of it, and the message if it does not.
READINGS: tuple[tuple[str, dict[str, str], str], ...] = (
    (ASKS_FIRST, {"tool": FIRST[0], "input": FIRST[1]}, "code_read_action"),
    (ASKS_SECOND, {"tool": SECOND[0], "input": SECOND[1]}, "code_read_colon"),
    (ANSWERS, {"answer": ANSWER}, "code_read_answer"),
    (INVENTS, {"tool": FIRST[0], "input": FIRST[1]}, "code_read_invented"),
    (RAMBLES, {}, "code_read_neither"),
)

# When a whole class presses Check, they take turns, so that the pages still get the processor.
_turn = threading.Semaphore(os.cpu_count() or 1)


class Checked(NamedTuple):
    passed: int  # how many parts, counted from the first
    problem: Message | None
    made: str  # by the last part, once it passes
    printed: str


class StandIns:
    def __init__(self) -> None:
        self.functions: dict[str, Callable[..., str]] = {
            "search": self.search,
            "ask_model": self.ask_model,
        }
        self.expect()

    def expect(self, *replies: str) -> None:
        """The last reply is given again and again."""
        self.replies = list(replies or [ANSWERS])
        self.prompts: list[str] = []
        self.searches: list[tuple[str, str]] = []

    def search(self, report: str, query: str) -> str:
        check_search(report, len(self.searches))
        self.searches.append((report, query))
        return found(report, query)

    def ask_model(self, prompt: str) -> str:
        need(len(self.prompts) < MAX_MODEL_CALLS, "code_no_end", limit=MAX_MODEL_CALLS)
        self.prompts.append(prompt)
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]


def check(parts: Sequence[str]) -> Checked:
    """The parts in order, as far as they pass. Each one builds on those before it."""
    stand_ins, passed, made = StandIns(), 0, ""
    with _turn, sandbox(stand_ins.functions) as box:
        try:
            for source, check_part in zip(parts, CHECKS, strict=False):
                stand_ins.expect()
                box.define(source)
                made = check_part(box, stand_ins)
                passed += 1
        except CodeError as error:
            return Checked(passed, error.message, "", box.printed)
        return Checked(passed, None, made, box.printed)


def descriptions_in(tool_part: str) -> dict[str, str]:
    """By tool. Nothing, if the code is too broken to tell: running it will say why."""
    with _turn, sandbox(StandIns().functions) as box, suppress(CodeError):
        box.define(tool_part)
        return _descriptions(box)
    return {}


def need(condition: object, key: str, **values: object) -> None:
    if not condition:
        raise CodeError(key, **values)


def check_search(report: str, earlier: int) -> None:
    need(report in SAMPLE_NAMES, "code_no_report", got=repr(report[:200]))
    need(earlier < MAX_SEARCHES, "code_many_searches", limit=MAX_SEARCHES)


def found(report: str, query: str) -> str:
    return f"(what {report} finds for “{query}”)"


def _tool(box: Sandbox, stand_ins: StandIns) -> str:
    descriptions = _descriptions(box)
    for name, description in descriptions.items():
        stand_ins.expect()
        function = f"TOOLS['{name}']['function']"
        need(box.run(f"callable({function})").data, "code_not_a_function", name=name)
        result = box.run(f"{function}('chip subsidies')")
        need(stand_ins.searches, "code_no_search", name=name)
        need(stand_ins.searches[0][0] == name, "code_other_report", name=name)
        need("chip subsidies" in stand_ins.searches[0][1], "code_other_query", name=name)
        is_returned = isinstance(result.data, str) and found(*stand_ins.searches[0]) in result.data
        need(is_returned, "code_no_observation", name=name, got=result.text)
        need(len(description.strip()) >= MIN_DESCRIPTION_CHARACTERS, "code_undescribed", name=name)
    need(len(set(descriptions.values())) == len(descriptions), "code_same_descriptions")
    return "\n".join(f"{name}: {description}" for name, description in descriptions.items())


def _prompt(box: Sandbox, stand_ins: StandIns) -> str:
    scratchpad = f"{ASKS_FIRST}\nObservation: {found(*FIRST)}\n"
    prompt = _text(box, "build_prompt", QUESTION, scratchpad)
    for name, description in _descriptions(box).items():
        is_listed = name in prompt.replace(scratchpad.strip(), "") and description.strip() in prompt
        need(is_listed, "code_lacks_tool", name=name)
    first = _text(box, "build_prompt", QUESTION, "")
    missing = [label for label in LABELS if label not in first]
    need(not missing, "code_lacks_format", labels=" ".join(missing))
    need(QUESTION in prompt, "code_lacks_question")
    need(scratchpad.strip() in prompt, "code_lacks_scratchpad")
    need(prompt.index(QUESTION) < prompt.index(scratchpad.strip()), "code_scratchpad_first")
    return prompt


def _parser(box: Sandbox, stand_ins: StandIns) -> str:
    for reply, wanted, key in READINGS:
        got = box.run(f"parse({reply!r})")
        need(got.data == wanted, key, reply=reply, wanted=wanted, got=got.text)
    return "\n\n".join(f"{reply}\n→ {wanted}" for reply, wanted, _ in READINGS[::3])


def _scratchpad(box: Sandbox, stand_ins: StandIns) -> str:
    one, other = found(*FIRST), found(*SECOND)
    first = _text(box, "add_step", "", ASKS_FIRST, one)
    need(ASKS_FIRST in first, "code_lacks_reply")
    need(one in first, "code_lacks_observation")
    need(f"\nObservation: {one}" in first.partition(ASKS_FIRST)[2], "code_unlabelled")
    second = _text(box, "add_step", first, ASKS_SECOND, other)
    need(one in second and ASKS_FIRST in second, "code_forgets")
    need(f"\n{ASKS_SECOND}" in second.partition(one)[2], "code_runs_together")
    return second


def _loop(box: Sandbox, stand_ins: StandIns) -> str:
    def run(*replies: str) -> Report:
        stand_ins.expect(*replies)
        return box.run(f"run_agent({QUESTION!r})")

    answer = run(ASKS_FIRST, ASKS_SECOND, ANSWERS)
    prompts, searches = stand_ins.prompts, stand_ins.searches
    need(prompts and QUESTION in prompts[0], "code_never_asks")
    wanted = [FIRST, SECOND]
    need(searches, "code_never_acts")
    need(len(prompts) > 1, "code_asks_once")
    need([name for name, _ in searches] == [name for name, _ in wanted], "code_other_tool")
    need(all(w[1] in s[1] for w, s in zip(wanted, searches, strict=True)), "code_other_input")
    need(all(found(*search) in prompts[-1] for search in searches), "code_never_observes")
    need(len(prompts) == 3 and answer.data == ANSWER, "code_never_answers", got=answer.text)
    answer = run(RAMBLES, ASKS_FIRST.replace(FIRST[0], "web_search"), ANSWERS)
    need(answer.data == ANSWER and len(set(stand_ins.prompts)) == 3, "code_never_corrects")
    with suppress(RaisedError):  # An error of the learner's own is a right way to give up.
        run(ASKS_FIRST)  # A model that never answers must not be asked for ever.
    return prompts[-1]


def _descriptions(box: Sandbox) -> dict[str, str]:
    tools = box.run("TOOLS").data
    is_table = isinstance(tools, dict) and set(tools) == set(SAMPLE_NAMES)
    need(is_table and all(map(_is_tool, tools.values())), "code_not_tools")
    return {name: tools[name]["description"][:2000] for name in tools}


def _is_tool(entry: object) -> bool:
    fields = entry if isinstance(entry, dict) else {}
    return "function" in fields and isinstance(fields.get("description"), str)


def _text(box: Sandbox, function: str, *arguments: str) -> str:
    result = box.run(f"{function}(*{arguments!r})")
    need(isinstance(result.data, str), "code_not_text", function=function, got=result.text)
    return str(result.data)[:20_000]


CHECKS = (_tool, _prompt, _parser, _scratchpad, _loop)
