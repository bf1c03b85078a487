"""What create_agent builds, written out."""

from typing import Any

from langchain.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

ORDERS = {"A1001": "delivered", "A1002": "in transit"}


@tool
def order_status(order_id: str) -> str:
    """Gives the delivery status of one order, by its id."""
    return ORDERS.get(order_id, "There is no such order.")


def in_one_call(model: Any, tools: Any) -> Any:
    from langchain.agents import create_agent

    return create_agent(model, tools)


def by_hand(model: Any, tools: Any) -> Any:
    def ask_model(state: MessagesState) -> Any:
        reply = model.bind_tools(tools).invoke(state["messages"])
        return {"messages": [reply]}

    graph = StateGraph(MessagesState)
    graph.add_node("model", ask_model)  # It only asks.
    graph.add_node("tools", ToolNode(tools))  # This acts.
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return graph.compile()
