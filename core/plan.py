"""Help for a small model, which forgets parts of a question and drifts out of the ReAct form.

It lists the parts in its first Thought, and is reminded of its own list after each search. The
list, each tool and input, and the moment to answer stay its own choice.
"""

import json
import re

from core.trace import Prompt, RunSpec

# In llama.cpp's GBNF. A comma has to start a new part, or several topics end up in one search.
GRAMMAR = r"""root ::= "Thought: " {thought} "\n" (action | answer)
plan ::= {opening} part (","? " "? "(" [2-9] ")" part)* "."?
part ::= " " ([^,.(\n] | [,.] [0-9A-Za-z] | ". " [a-z])+
line ::= [^\n]+
action ::= "Action: " ({tools}) "\nAction Input: " line "\n"?
answer ::= "Final Answer:" .+"""


def reply_grammar(spec: RunSpec, *, first: bool) -> str:
    """One Thought, then one Action or the Final Answer."""
    return GRAMMAR.format(
        thought="plan" if first else "line",
        opening=json.dumps(spec.prompt.plan["opening"], ensure_ascii=False),
        tools=" | ".join(json.dumps(tool.name) for tool in spec.tools),
    )


def reminder(prompt: Prompt, first_reply: str, searches: int) -> str:
    """What code adds below an Observation. Nothing, if the model made no list."""
    parts = re.findall(r"\(\d\)(?:(?!\(\d\)).)*", first_reply.partition("\n")[0])
    if not (parts and prompt.plan):
        return ""
    if searches >= len(parts):
        return "\n\n" + prompt.plan["finished"]
    return "\n\n" + prompt.plan["next"].format(part=parts[searches].rstrip(" ,."))
