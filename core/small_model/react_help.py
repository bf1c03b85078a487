"""Help for a small model, which forgets parts of a question and drifts out of the ReAct form.

It lists the parts in its first Thought, is reminded of its own list after each search, and is held
to it. The list, each tool and input, and any search beyond the list stay its own choice.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from core.runs.prompts import FilledPrompt, Step, fill
from core.runs.spec import RunSpec

# In llama.cpp's GBNF. A part reads "(1) Library: when does it close?": the model copies a
# subject more surely than it picks a tool, and a whole question keeps the words that the search
# needs. A query has no comma, or several topics end up in one search.
GRAMMAR = r"""root ::= "Thought: " {opening} {reply}
plan ::= part (","? " (" [2-9] ")" part)*
part ::= " " {subject} query
query ::= ([^,?(\n] | [0-9] "," [0-9]){{1,140}} "?"?
line ::= [^\n]+
action ::= "\nAction: " ({tools}) "\nAction Input: " {input} "\n"?
answer ::= "\nFinal Answer:" line"""
# In Korean the subject is not enforced: forced to stop short, the model runs its words together.
SUBJECTS = {"en": r'[^:,.?(\n]{1,40} ": "', "ko": ""}


def fill_with_help(spec: RunSpec, scratchpad: Sequence[Step] = ()) -> FilledPrompt:
    """`fill`, with the reminders and the grammar, where the spec has them."""
    replies = [step.reply for step in scratchpad if not step.mistake]
    parts = listed_parts(next(iter(replies), ""))
    reminded, searches = [], 0
    for step in scratchpad:
        below = ""
        if not step.mistake:  # A correction says what to do next by itself.
            searches += 1
            below = reminder(spec, parts, searches)
        reminded.append(step._replace(observation=step.observation + below))
    prompt = fill(spec, reminded)
    if not spec.grammar:
        return prompt
    corrected = bool(scratchpad and scratchpad[-1].mistake)
    return replace(prompt, grammar=reply_grammar(spec, parts, replies, corrected=corrected))


def listed_parts(reply: str) -> list[str]:
    thought = reply.partition("\n")[0]
    return [part.rstrip(" ,.") for part in re.findall(r"\(\d\)(?:(?!\(\d\)).)*", thought)]


def tools_in_line(names: list[str], parts: list[str], replies: Sequence[str]) -> list[str]:
    """The tools for the next part of the list, given the replies that searched the earlier ones.

    A subject keeps the tool that the model gave it. The same question about another subject
    needs another tool.
    """
    listed = [re.sub(r"^\(\d\) *", "", part).partition(": ") for part in parts]
    if len(replies) >= len(listed) or not listed[len(replies)][1]:
        return names
    subject, _, asked = listed[len(replies)]
    if subject in names:
        return [subject]
    left = names
    for (earlier, _, question), reply in zip(listed, replies, strict=False):
        used = [name for name in names if f"Action: {name}" in reply.splitlines()]
        if earlier == subject:
            return used or names
        if question == asked:
            left = [name for name in left if name not in used]
    return left or names


def reply_grammar(
    spec: RunSpec, parts: list[str], replies: Sequence[str], *, corrected: bool
) -> str:
    """One Thought, then one Action or the Final Answer. Each of `replies` made a search."""
    wording, reply, searches = spec.prompt.plan, "line (action | answer)", len(replies)
    part = parts[searches - 1] if 0 < searches <= len(parts) else ""
    heading = part.partition(":")[0] if ":" in part else ""
    opening = wording.get("found", "").format(number=searches, heading=heading or f"({searches})")
    if not searches:
        opening, reply = wording["opening"], "plan action"
    elif searches < len(parts) and not corrected:  # A correction may ask for the answer.
        reply = "line action"
    names = [tool.name for tool in spec.tools]
    names = tools_in_line(names, parts, replies) if spec.extra_help else names
    return GRAMMAR.format(
        opening=json.dumps(opening, ensure_ascii=False),
        reply=reply,
        input="query" if all(t.searches for t in spec.tools) else "line",  # SQL needs its commas.
        subject=SUBJECTS[spec.language],
        tools=" | ".join(map(json.dumps, names)),
    )


def without_thought(prompt: FilledPrompt) -> FilledPrompt:
    """For a step whose Thought is given."""
    if not prompt.grammar:
        return prompt
    return replace(prompt, grammar="root ::= action | answer\n" + prompt.grammar.partition("\n")[2])


def reminder(spec: RunSpec, parts: list[str], searches: int) -> str:
    """What code adds below an Observation. Nothing, if the model made no list."""
    if not (parts and spec.prompt.plan):
        return ""
    searched, *rest = parts[min(searches, len(parts)) - 1 :]
    template = spec.prompt.plan["next" if rest else "finished"]
    return "\n\n" + template.format(
        searched=searched, part=next(iter(rest), ""), question=spec.question
    )
