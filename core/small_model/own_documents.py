"""More help for a small model on a learner's documents, for which no prompt was tuned.

The lessons leave it out: they are there to show what a description or a query does by itself.
"""

import re

from core.base.texts import shared_letters
from core.runs.prompts import read_prompt_file
from core.runs.spec import RunSpec
from core.small_model.who_is_helped import gets_extra_help, gets_reranker

OPENERS = "The|This|What|Which|When|Where|How|For|Use"
# Korean has no capitals, so there any longer word may be a name.
NAME = re.compile(rf"[가-힣]{{3,}}|\b(?!(?:{OPENERS})\b)[A-Z][a-z]{{2,}}")
MIN_SYLLABLES = 3


def on_own_documents(spec: RunSpec) -> RunSpec:
    """Says whose names the question has. `extra_help` then changes the search and the grammar."""
    if not gets_extra_help(spec):
        return spec
    asked = "{input}" + _subjects_line(spec)
    messages = tuple(
        turn.changed(text=turn.text.replace("{input}", asked)) for turn in spec.prompt.messages
    )
    prompt = spec.prompt.changed(messages=messages)
    rerank = gets_reranker(spec.model, spec.search)
    return spec.changed(prompt=prompt, search=spec.search.changed(rerank=rerank), extra_help=True)


def named_tools(spec: RunSpec) -> dict[str, str]:
    """By the tool, a name in the question that only this tool's description has."""
    named: dict[str, str] = {}
    for word in NAME.findall(spec.question):
        shared = {
            tool.name: name
            for tool in spec.tools
            for other in NAME.findall(tool.description)
            if (name := _same_name(word, other))
        }
        if len(shared) == 1:
            named = shared | named
    return named


def _same_name(word: str, other: str) -> str:
    """Two Korean words may differ in their particles."""
    if word.isascii():
        return word if word == other else ""
    shared = word[: shared_letters(word, other)]
    return shared if len(shared) >= MIN_SYLLABLES else ""


def _subjects_line(spec: RunSpec) -> str:
    if len(spec.tools) < 2 or not (named := named_tools(spec)):
        return ""
    wording = read_prompt_file("own_documents", spec.language)
    in_order = sorted(named.items(), key=lambda pair: spec.question.index(pair[1]))
    subjects = ", ".join(wording["subject"].format(word=word, tool=tool) for tool, word in in_order)
    return "\n" + str(wording["one" if len(named) == 1 else "several"]).format(subjects=subjects)
