"""The few lines that each recap shows are run here."""

import json

import pytest
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import create_retriever_tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

from core.base.paths import ASSETS
from core.base.texts import LANGUAGES, catalogue
from tests.openai_server import calling


@pytest.fixture(params=LANGUAGES)
def run(request, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    retriever = RunnableLambda(lambda query: [Document("Rapidus is in Chitose.")])

    def run_recap(lesson, *replies):
        server.script(*replies)
        imported = (ChatOpenAI, InMemorySaver, create_agent, create_retriever_tool, tool)
        names = {each.__name__: each for each in imported}
        names |= {"llm": ChatOpenAI(model="test-model"), "retriever": retriever}
        names |= {"question": "Where?", "sources": "Chitose.", "answer": "Tokyo."}
        names["tools"] = [create_retriever_tool(retriever, "japan_ict", "Japan.")]
        exec(catalogue(request.param)[f"{lesson}.code"], names)
        return names

    return run_recap


def test_each_recaps_code_does_what_it_says(run, server, capsys):
    run("cot", "9")
    assert "5 + 6 = 11" in server.requests[-1]["messages"][0]["content"]
    assert "Chitose" in run("descriptions")["tool"].invoke("Rapidus")
    assert run("temperature")["llm"].temperature == 0
    search = calling(("japan_ict", {"query": "Rapidus"}))
    run("plain", "Chitose.", search, "Chitose.")
    assert server.requests[-1]["messages"][-1]["content"] == "Rapidus is in Chitose."
    run("tool_calling", calling(("order_status", {"order_id": "A1002"})))
    assert capsys.readouterr().out == "in transit\n"
    schema = json.loads((ASSETS / "snippets" / "order_status.json").read_text("utf-8"))
    assert server.requests[-1]["tools"] == [schema]
    run("many_tools", "P0003.", "Ten.")
    assert server.requests[-1]["messages"][1]["content"] == "P0003."
    assert [run("check_answer", reply)["passed"] for reply in ("PASS", "Well…")] == [True, False]
