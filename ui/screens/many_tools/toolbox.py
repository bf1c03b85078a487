"""Many tools: each tool by itself, with its data; and the learner's own table."""

from functools import partial

import streamlit as st

from core.base.messages import LabError
from core.base.texts import Language
from core.models.settings import web_search_is_on
from core.runs.cards import cards_of, tool_words
from core.runs.events import Event
from core.runs.spec import ToolSpec
from core.tools.engines.spreadsheet import MAX_TABLE_MEGABYTES
from core.tools.engines.tables import MAX_ROWS, Table, company_table
from core.tools.kit import WEB_SEARCH, kit
from core.tools.lookup import COMPANY, kit_tool, sheet_in, shipped_tool
from core.visitors import store, uploads
from ui.run.cards import draw_cards
from ui.run.launching import may_search_the_web
from ui.session.role import may
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import table
from ui.widgets.fields import either, switch
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.typed_text import draft_field
from ui.widgets.upload import upload_field


def tools_on_offer(language: Language) -> dict[str, ToolSpec]:
    """With the visitor's own table in place of the stock."""
    me = visitor()
    tools = {name: kit()[name].spec(language) for name in (*COMPANY, *kit())}
    for source in store.list_sources(me.id, tables=True):
        own = kit_tool(source.tool)
        assert own
        tools[source.name] = own.spec(language).changed(document=source.document)
    return tools


def call_a_tool() -> None:
    language = visitor().language
    tools = tools_on_offer(language)
    name = either(t("many_tools.tool"), "tool", {name: f"`{name}`" for name in tools})
    tool, own = kit_tool(tools[name]), tools[name].document
    assert tool
    call, data = st.columns(2, gap="medium")
    with data.container(gap="xsmall"):
        tables = {each: company_table(each, language) for each in tool.data}
        tables |= {own.file: sheet_in(own).table} if own else {}
        shown = [part for title, rows in tables.items() for part in _table(title, rows)]
        draw(
            tag("div", "data", *shown or [tag("p", "aside", t("many_tools.no_data"))], tabindex="0")
        )
        if name == "table_query":
            _own_table()
        if name == WEB_SEARCH and may("search_the_web") and not web_search_is_on():
            switch(t("many_tools.web"), WEB_SEARCH, in_links=False)
    with call.container(gap="xsmall"):
        draw(tag("pre", "raw seen", f"{name}: {tools[name].description}"))
        key, example = f"input-{name}-{language}-{bool(own)}", tool.example[language]
        written = draft_field(t("kind.input"), key, example, lines=2, height=80)
        if not st.button(t("many_tools.call"), "call-tool"):
            return
        try:
            shipped_tool(name, language, web=may_search_the_web())
            result = tool.call(written, language)
        except LabError as error:
            alert("problem", tool_words(say(error.message), language))
            return
        draw_cards(cards_of(Event(kind="observation", author="tool", text=result, tool=name)))


def _table(title: str, rows: Table) -> list[Html]:
    lines = [["" if cell is None else str(cell) for cell in row] for row in rows.rows[:MAX_ROWS]]
    heading = t("many_tools.rows", name=title, shown=len(lines), rows=len(rows.rows))
    return [tag("h2", "over", heading), table("", rows.columns, lines)]


def _own_table() -> None:
    me = visitor()
    for source in store.list_sources(me.id, tables=True)[-1:]:  # A crash may have left two.
        for note in sheet_in(source.document).notes:
            alert("note", say(note))
        st.button(t("many_tools.drop_table"), on_click=uploads.delete, args=(me.id, source))

    label = t("many_tools.upload", limit=MAX_TABLE_MEGABYTES)
    set_table = partial(uploads.set_table, me.id)
    endings, replaced = ["csv", "tsv", "xlsx"], partial(uploads.replaced_by, me.id, table=True)
    upload_field(label, "table", set_table, MAX_TABLE_MEGABYTES, endings, replaced=replaced)
