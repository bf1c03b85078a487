"""Has the model draft questions for a learner's tools. They count only once they are accepted."""

import re
from collections import Counter
from collections.abc import Sequence

from core.base.texts import Language
from core.experiments.bench.question_sheet import Case, name_in
from core.experiments.bench.tool_list import ToolList
from core.models.settings import Settings
from core.running.specs import MAX_QUESTION_CHARACTERS, solve_spec
from core.runs.prompts import read_prompt_file
from core.runs.run import Run
from core.runs.spec import Prompt, RunSpec

TOOLS_AT_A_TIME = 8
DESCRIPTION_CHARACTERS = 600
# Models number such a list, and put its names in bold or in backticks.
LINE = re.compile(r"(?:[-*•]|\d+[.)])?[\s*`]*(\S+?)[*`]*\s*[:|][\s*]+(.+)")


def draft_spec(
    listed: ToolList, cases: Sequence[Case], settings: Settings, language: Language
) -> RunSpec:
    """One request, about the tools that have the fewest questions so far."""
    counts = Counter(case.tool for case in cases)
    tools = sorted(listed.tools, key=lambda tool: counts[tool.name])[:TOOLS_AT_A_TIME]
    listing = "\n\n".join(
        f"name: {tool.name}\ndescription: {tool.description[:DESCRIPTION_CHARACTERS]}"
        for tool in tools
    )
    fields = {"style": settings.style, **read_prompt_file("draft_questions", language)}
    return solve_spec(listing, language, Prompt.model_validate(fields), settings)


def read_drafts(run: Run, listed: ToolList) -> list[Case]:
    """The lines that read `tool: question`. Whatever else the model wrote is left out."""
    lines = filter(None, (LINE.fullmatch(line.strip()) for line in (run.answer or "").splitlines()))
    drafts = (Case(line[2].strip('"“” '), name_in(listed, line[1])) for line in lines)
    usable = (d for d in drafts if d.tool and 0 < len(d.question) <= MAX_QUESTION_CHARACTERS)
    return list(dict.fromkeys(usable))
