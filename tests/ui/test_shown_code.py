"""All the code that pages show or hand out is run here."""

import pytest
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI

from assets.snippets import book_style, by_hand, today
from assets.snippets.pdf_to_tool import pdf_to_tool
from core.course.samples import sample_pdf
from core.retrieval.embeddings import open_embedder
from tests.openai_server import action, calling, final

USA = sample_pdf("usa_ict", "en")
LAWS = calling(("ict_report", {"query": "main laws Section 230"}))
pytestmark = pytest.mark.usefixtures("offline_tiktoken")


def test_the_book_style_set_up(server, capsys):
    search = pdf_to_tool(
        str(USA), "usa_ict", "The US report.", open_embedder("builtin", "en", None)
    )
    server.script(action("usa_ict", "main laws"), final("The 1996 act."))
    assert book_style.ask("Which laws?", "test-model", [search]) == "The 1996 act."
    assert "Section 230" in server.requests[1]["messages"][0]["content"]
    assert "Entering new AgentExecutor chain" in capsys.readouterr().out


def test_the_table_from_the_book_to_today(server, capsys):
    chunks, model = today.split(today.load(str(USA))), ChatOpenAI(model="test-model")
    collection = today.index(chunks, open_embedder("builtin", "en", None))
    tools = today.third_tool([today.tool(collection)], collection.as_retriever())
    server.script(LAWS, "The 1996 act.", "Hello, Min.", "Min.")
    today.run(today.agent(model, tools), "Which laws?")
    assert "Section 230 " in capsys.readouterr().out.partition("Tool Message")[2]
    assert [t["function"]["name"] for t in server.requests[0]["tools"]] == [
        "ict_report",
        "news_search",
    ]
    remembering = today.memory(model, tools)
    for said in ("I am Min.", "Who am I?"):
        remembering.invoke({"messages": [("user", said)]})
    assert server.requests[-1]["messages"][0]["content"] == "I am Min."


@pytest.mark.parametrize("build", [create_agent, by_hand.by_hand])
def test_the_graph_by_hand_is_the_same_agent(server, build):
    @tool
    def order_status(order_id: str) -> str:
        """Gives an order's delivery status."""
        return "in transit"

    server.script(calling(("order_status", {"order_id": "A1002"})), "On its way.")
    agent = build(ChatOpenAI(model="test-model"), [order_status])
    messages = agent.invoke({"messages": [("user", "Where is A1002?")]})["messages"]
    assert [turn.text for turn in messages] == ["Where is A1002?", "", "in transit", "On its way."]
