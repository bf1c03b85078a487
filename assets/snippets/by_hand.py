"""What create_agent builds, written out."""

from typing import Any

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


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
