"""From a name or a ToolSpec to the tool that is meant."""

from functools import lru_cache
from pathlib import Path

from core.base.child_process import read_in_child
from core.base.messages import BadInputError
from core.base.texts import Language
from core.course.samples import SOURCES, sample_tools
from core.retrieval import library
from core.retrieval.readers.office import ZIP
from core.runs.spec import Document, ToolSpec, is_table
from core.tools.definition import Tool
from core.tools.engines import spreadsheet
from core.tools.kit import WEB_SEARCH, kit
from core.tools.kit.table_query import on_own_table

COMPANY = (
    *("policy_search", "graph_query", "sql_query"),
    *("table_query", "order_status", "calculator"),
)


def company_tools(language: Language) -> list[ToolSpec]:
    return [kit()[name].spec(language) for name in COMPANY]


def shipped_tool(name: str, language: Language, *, web: bool = False) -> ToolSpec:
    tools = sample_tools(language, SOURCES) | {n: tool.spec(language) for n, tool in kit().items()}
    if name not in tools:
        raise BadInputError("unknown_tool", name=name, names=", ".join(tools))
    if name == WEB_SEARCH and not web:
        raise BadInputError("web_search_off")
    return tools[name]


def source_tool(name: str, path: Path, description: str, language: Language) -> ToolSpec:
    """A user's file. A table's description also has to tell the model its columns."""
    if not is_table(path.name):
        return ToolSpec(name=name, description=description, document=library.add_document(path))
    data, file = library.read_file(path, spreadsheet.MAX_TABLE_MEGABYTES)
    sheet, document = open_sheet(data, file), library.by_content(data, file)
    library.keep_copy(document, data, library.COMMANDS)
    description = f"{description} {on_own_table(*sheet).description[language]}".strip()
    return ToolSpec(name=name, description=description, document=document)


def kit_tool(spec: ToolSpec) -> Tool | None:
    """None for a tool that searches a document."""
    if spec.document:
        return on_own_table(*sheet_in(spec.document)) if spec.document.is_table else None
    if spec.name not in kit():
        raise BadInputError("unknown_tool", name=spec.name, names=", ".join(kit()))
    return kit()[spec.name]


def open_sheet(data: bytes, name: str) -> spreadsheet.Sheet:
    """A workbook is packed, so its size says nothing of what reading it will take."""
    if data.startswith(ZIP):
        return read_in_child(spreadsheet.read_sheet, data, name)
    return spreadsheet.read_sheet(data, name)


@lru_cache(maxsize=4)
def sheet_in(document: Document) -> spreadsheet.Sheet:
    if not (path := library.find_document(document)):
        raise BadInputError("no_file", file=document.file)
    return open_sheet(path.read_bytes(), document.file)
