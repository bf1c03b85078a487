"""Holds a small critic's reply to the JSON of a verdict."""

from dataclasses import replace

from core.runs.prompts import FilledPrompt
from core.runs.spec import ModelSpec
from core.small_model.who_is_helped import takes_grammar

# The reason comes before the scores, so that they can follow from it.
GRAMMAR = r"""root ::= "{\"feedback\": \"" [^"\\\x00-\x1f]{1,300} "\", " flag scores "}"
flag ::= "\"hallucination\": " ("true" | "false")
scores ::= ", \"faithfulness\": " [1-5] ", \"completeness\": " [1-5]"""


def with_verdict_grammar(prompt: FilledPrompt, model: ModelSpec) -> FilledPrompt:
    return replace(prompt, grammar=GRAMMAR) if takes_grammar(model) else prompt
