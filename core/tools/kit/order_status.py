"""A look-up by id: the simplest kind of tool."""

import re

from core.base.texts import Language
from core.tools.definition import Tool, ToolError
from core.tools.engines.tables import Table, company_table


def look_up(order_id: str, language: Language) -> str:
    orders = company_table("orders", language)
    wanted = re.findall("[A-Z0-9]+", order_id.upper())
    if rows := [row for row in orders.rows if row[0] in wanted]:
        return Table(orders.columns, rows).as_text()
    raise ToolError("no_such_order", order=order_id)


TOOL = Tool(
    "order_status",
    look_up,
    description={
        "en": "Gives the delivery status of one customer order, by an id such as A1001.",
        "ko": "고객 주문 한 건의 배송 상태를 A1001 같은 주문 번호로 조회한다.",
    },
    example={"en": "A1002", "ko": "A1002"},
    argument="order_id",
    data=("orders",),
)
