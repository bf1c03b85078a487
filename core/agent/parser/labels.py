"""Cuts a ReAct reply at its labels (`Thought:`, `Action:`, ...), however the model dressed them."""

import re
from typing import NamedTuple

# Longer names come first, so that "Action Input" is not read as "Action". `*+` never gives back
# what it took: with a plain `*`, a long row of spaces would be tried in every possible split.
SPELLINGS = {
    "input": r"action[ _]*+\d*+[ _]*+input|(?:행동|액션)[ ]*+\d*+[ ]*+입력값?",
    "action": r"action|행동|액션",
    "thought": r"thought|생각|사고",
    "observation": r"observation|관찰(?:[ ]*결과)?",
    "answer": r"final[ _]*answer|최종[ ]*(?:답변|정답|응답|답)",
    "question": r"question|질문",
}
NAMES = "|".join(f"(?P<{label}>{spelling})" for label, spelling in SPELLINGS.items())
LABEL = re.compile(
    rf"""
    ^[ \t]*(?:(?P<heading>\#{{1,6}})[ ]*|[>*•-][ ]+)?  # a heading, quote or bullet
    (?P<bold>\*{{1,3}}|__)?
    (?:(?:step[ ]*)?\d+[.):][ ]*(?P<late_bold>\*\*)?)?  # "1. " or "Step 1: "
    (?:{NAMES})
    (?:[ ]*(?:\#?\d+|\([^()\n]{{1,16}}\)))?             # " 2", "(2)" or "(Thought)"
    (?P<closed>\*{{1,3}}|__)?[ ]*
    (?:[:\uff1a]|(?(heading)$|(?(observation)$|(?!))))  # a colon, which these two may omit
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# A label in mid-line counts only in its exact spelling, and only where prose would not have it.
RUN_ON = re.compile(
    r"(?<=[.!?]) +(?=(?:\*\*)?(?:Action|Final Answer):)"
    r"|[,;]?(?<! ) ++(?:/ +)?(?=(?:\*\*)?Action Input:)"
)
REASONING = re.compile(
    r"""
    ^[ \t]*<(think|thinking|thought|reasoning|seed:think)>.*?(?:</\1>|\Z)  # a block, even cut off
    | \A\s*+\[THINK\].*?(?:\[/THINK\]|\Z)                                  # Mistral's
    | \A\s*+<\|channel>thought.*?(?:<channel\|>|\Z)                        # Gemma's
    | \A\s*+<\|channel\|>analysis.*?(?:final<\|message\|>|\Z)              # gpt-oss's
    | \A(?:(?!<think).)*?  # The template opened the block. Prose would name the tag as a word.
      (?: (?:^[ \t]*|(?<![ `"'])|(?<=[.!?][ ])) </think(?:ing)?>
        | </think(?:ing)?>(?=[ \t]*$|Thought|Action) )
    """,
    re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE,
)
# A server that streams may have sent the start of the stop sequence before it knew it for one.
HALF_A_STOP = tuple(f"\n{'Observation'[:length]}" for length in range(3, 11))
FENCE = re.compile(r"^[ \t]*```[\w+-]*[ \t]*$", re.MULTILINE)


class Section(NamedTuple):
    label: str
    text: str
    reply: str  # the whole of it, shared by its sections
    found: re.Match[str] | None = None  # the label, if it has one

    @property
    def rest(self) -> str:
        """The reply from this label to its end."""
        return self.reply[self.found.start() :] if self.found else self.reply

    @property
    def after(self) -> str:
        """The same without the label."""
        return _body(self.found, len(self.reply)) if self.found else self.reply


def split_sections(reply: str) -> list[Section]:
    """Text before the first label is a Thought, since the prompt may end in `Thought:`."""
    reply = _break_run_on_lines(_visible(reply))
    matches = list(LABEL.finditer(reply))
    starts = [match.start() for match in matches] + [len(reply)]
    opening = reply[: starts[0]]
    sections = [Section("thought", _unfenced(opening), reply)] if _unfenced(opening) else []
    for match, end in zip(matches, starts[1:], strict=True):
        label = next(name for name in SPELLINGS if match[name])
        sections.append(Section(label, _body(match, end), reply, match))
    return sections


def sections_so_far(partial_reply: str) -> list[Section]:
    """What to show of a reply that is still arriving: its own turn, less a half-written label."""
    settled, _, last_line = partial_reply.rpartition("\n")
    begun = last_line.strip("*#` ").lower()
    labels = ("thought", "action input", "observation", "final answer", "<think")
    shown: list[Section] = []
    for section in split_sections(
        settled if any(label.startswith(begun) for label in labels) else partial_reply
    ):
        if section.label in ("observation", "question"):
            break
        if section.label == "answer":
            return [*shown, section._replace(text=section.after)]
        shown.append(section)
        if section.label == "input":
            break
    return shown


def without_reasoning(reply: str) -> str:
    """Reasoning models draft actions and answers inside <think>; those are not the reply."""
    return REASONING.sub("", re.sub(r"\r\n?", "\n", reply)).strip()


def _visible(reply: str) -> str:
    reply = without_reasoning(reply)
    if reply.endswith(HALF_A_STOP):
        reply = reply.rpartition("\n")[0].rstrip()
    opening = FENCE.match(reply)
    if opening and reply.endswith("```"):
        return reply[opening.end() : -3]
    return reply


def _break_run_on_lines(reply: str) -> str:
    """Give each label a line of its own, up to the answer: labels inside an answer are prose."""
    lines = reply.split("\n")
    for number, line in enumerate(lines):
        label = LABEL.match(line)
        if label and label["answer"]:
            break
        if label and label["observation"]:
            continue
        if label and label["input"]:
            lines[number] = re.sub(r" (?=Observation:)", "\n", line)
            continue
        head, final, answer = line.partition("Final Answer:")
        lines[number] = RUN_ON.sub("\n", head + final) + answer
        if final:
            break
    return "\n".join(lines)


def _body(label: re.Match[str], end: int) -> str:
    return _unfenced(_close_bold(label, label.string[label.end() : end]))


def _close_bold(label: re.Match[str], body: str) -> str:
    """Remove the marks that close a bold label: `**Action:** x` or `**Action: x**`."""
    marks = label["bold"] or label["late_bold"]
    if not marks or label["closed"]:
        return body
    if body.startswith(marks):
        return body.removeprefix(marks)
    line, newline, rest = body.partition("\n")
    return line.rstrip().removesuffix(marks) + newline + rest


def _unfenced(body: str) -> str:
    """Cut at a fence that has no partner here: it belongs to a block around several sections."""
    fences = list(FENCE.finditer(body))
    if len(fences) % 2 == 0:
        return body.strip()
    return body[: fences[-1].start()].strip() or body[fences[-1].end() :].strip()
