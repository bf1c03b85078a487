"""The code that pages show is run here, or with the notebooks that it comes from."""

import pytest
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI

from assets.snippets import by_hand
from tests.openai_server import calling


@pytest.mark.parametrize("build", [create_agent, by_hand.by_hand])
def test_the_graph_by_hand_is_the_same_agent(server, build):
    @tool
    def order_status(order_id: str) -> str:
        """Gives an order's delivery status."""
        return "in transit"

    server.script(calling(("order_status", {"order_id": "A1002"})), "On its way.")
    agent = build(
        ChatOpenAI(model="test-model", base_url=server.url, api_key="none"), [order_status]
    )
    messages = agent.invoke({"messages": [("user", "Where is A1002?")]})["messages"]
    assert [turn.text for turn in messages] == ["Where is A1002?", "", "in transit", "On its way."]
