"""What a visitor has put on the bench. All of it outlives a restart."""

from collections.abc import Iterable, Mapping
from typing import Any

from core.experiments.bench.design import Bench, new_bench
from core.experiments.bench.question_sheet import Case, check_count, checked
from core.experiments.bench.tool_list import ToolList, tool_list
from core.visitors.kept import Kept
from ui.session.visitor import t, visitor


def kept() -> Kept:
    return visitor().kept("bench")


def loaded_tools() -> ToolList | None:
    """As they came, without the visitor's edits."""
    saved = kept().get("tools")
    return tool_list(saved["text"], saved["file"]) if saved else None


def load_tools(listed: ToolList) -> None:
    tools = {"file": listed.file, "text": listed.without_keys().text}
    kept().update(tools=tools, edits={}, drafts=[], tested=None)


def edits() -> dict[str, str]:
    """The descriptions that the visitor has changed, by the tool's name."""
    return dict(kept().get("edits", {}))


def edited_tools(loaded: ToolList) -> ToolList:
    return loaded.edited(edits())


def questions(name: str = "questions") -> list[Case]:
    return [Case(*row) for row in kept().get(name, [])]


def add_questions(cases: Iterable[Case]) -> None:
    """Those that are there already are not added again."""
    together = list(dict.fromkeys([*questions(), *cases]))
    check_count(len(together), t("your_tools.table"))
    kept()["questions"] = together


def bench_of(loaded: ToolList, work: Mapping[str, Any]) -> Bench:
    """Once a description is edited, the tools as they came are the version to beat."""
    edited = loaded.edited(work["edits"])
    rows = {number: Case(*row) for number, row in enumerate(work["questions"], start=1)}
    cases = checked(rows, t("your_tools.table"), edited)
    return new_bench([loaded] if edited.tools == loaded.tools else [loaded, edited], cases)
