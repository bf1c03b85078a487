"""What a tool is: a function from text to text, and the words that describe it to a model."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from core.base.messages import LabError
from core.base.texts import Language
from core.runs.spec import ToolSpec

MAX_INPUT_CHARACTERS = 2000
MAX_RESULT_CHARACTERS = 4000
NOTHING_FOUND = "(no results)"
FENCE = re.compile(r"(`{3,}|~{3,})(?:[\w-]*[ \t]*\r?\n|(?i:sql|cypher) )?(.*?)\1|`([^`]*)`", re.S)


class ToolError(LabError):
    """The tool could not use its input. The model gets this as an Observation."""


@dataclass(frozen=True)
class Tool:
    name: str
    run: Callable[[str, Language], str]
    description: Mapping[Language, str]
    example: Mapping[Language, str]  # an input, for the page
    argument: str = "query"
    data: tuple[str, ...] = ()  # the company's tables that it reads

    def spec(self, language: Language) -> ToolSpec:
        return ToolSpec(name=self.name, description=self.description[language])

    def call(self, written: str, language: Language) -> str:
        """Models put their input in a code fence as often as not."""
        fenced = FENCE.fullmatch(written.strip())
        tool_input = (fenced[2] or fenced[3] or "" if fenced else written).strip()
        if not tool_input or len(tool_input) > MAX_INPUT_CHARACTERS or "\0" in tool_input:
            raise ToolError("tool_input", limit=MAX_INPUT_CHARACTERS)
        result = self.run(tool_input, language)
        if len(result) > MAX_RESULT_CHARACTERS:
            return f"{result[:MAX_RESULT_CHARACTERS]}… (cut at {MAX_RESULT_CHARACTERS} characters)"
        return result
