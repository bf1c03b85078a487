"""A table as a tool. The model gives a word to look for, or SQL, and never Python."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.base.messages import Message
from core.base.texts import Language, text
from core.tools.definition import Tool
from core.tools.engines.read_only_sql import column_list, quoted, select
from core.tools.engines.tables import Table, company_table

IS_SQL = re.compile(
    r"(?:select|with|insert|update|delete|drop|create|alter|replace|attach|pragma|vacuum)\b.*\S"
    r"|vacuum|--|/\*",
    re.IGNORECASE | re.DOTALL,
)


def query_table(query: str, name: str, table: Table, *, is_strict: bool = False) -> str:
    if IS_SQL.match(query):
        return select(query, name, table, is_strict=is_strict).as_text()
    # A model may write the word as the description writes the columns: stock(P0003, price).
    word = re.sub(rf"^{name}\(([^,]+).*\)$", r"\1", query).strip("'\"").casefold()
    rows = [
        row for row in table.rows if any(word in str(c).casefold() for c in row if c is not None)
    ]
    return Table(table.columns, rows).as_text()


def on_own_table(table: Table, notes: Sequence[Message] = ()) -> Tool:
    columns = column_list([name if name.isidentifier() else quoted(name) for name in table.columns])

    def description(language: Language) -> str:
        told = (note.say(language) for note in notes)
        return " ".join([text("description.own_table", language, columns=columns), *told])

    return replace(
        TOOL,
        run=lambda query, _: query_table(query, "data", table, is_strict=True),
        description={language: description(language) for language in TOOL.description},
        example=dict.fromkeys(TOOL.example, "SELECT * FROM data LIMIT 3"),
        data=(),
    )


def _query_stock(query: str, language: Language) -> str:
    return query_table(query, "stock", company_table("stock", language))


TOOL = Tool(
    "table_query",
    _query_stock,
    description={
        "en": "Gives products' stock and price. Input: a product id such as P0001, or SQL on"
        " stock(product_id, product, stock, price).",
        "ko": "제품의 재고와 가격을 조회한다. 입력: P0001 같은 제품 번호, 또는"
        " stock(product_id, product, stock, price) 테이블에 대한 SQL.",
    },
    example={"en": "P0003", "ko": "P0003"},
    data=("stock",),
)
