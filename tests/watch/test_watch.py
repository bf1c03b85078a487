"""Real LangChain and LangGraph agents, against the scripted server."""

import asyncio
import threading

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    ToolRetryMiddleware,
)
from langchain.tools import tool
from langchain_classic.agents import AgentExecutor, create_react_agent, create_tool_calling_agent
from langchain_core.prompts import ChatPromptTemplate, PromptTemplate
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from streamlit.testing.v1 import AppTest

from assets.snippets.by_hand import by_hand
from core.audit.findings import audit
from core.base.messages import BadInputError
from core.base.paths import ROOT
from core.running import forks
from core.runs.run import read_run
from core.visitors import store
from core.watch.handler import Watch
from core.watch.invocation import Invocation
from tests.conftest import KEY
from tests.openai_server import Failure, Stream, action, calling, final
from tests.test_docs import code_blocks

QUESTION = "Where is A1?"
ASKED = {"messages": [("user", QUESTION)]}
A1, A2 = ("order", {"number": "A1"}), ("order", {"number": "A2"})
TEMPLATE = "{tools}\nOne of [{tool_names}]\nQuestion: {input}\nThought:{agent_scratchpad}"


@tool
def order(number: str) -> str:
    """Gives an order's status."""
    if number == "lost":
        raise LookupError(f"no order, with {KEY}")
    return f"{number} is in transit"


@pytest.fixture
def model(server):
    headers = {"x-token": KEY}
    return ChatOpenAI(
        model="m", base_url=server.url, api_key=KEY, default_headers=headers, max_retries=0
    )


@pytest.fixture(autouse=True)
def no_fault_in_the_handler(caplog):
    """LangChain would only log one."""
    yield
    assert [r.getMessage() for r in caplog.get_records("call") if "Watch." in r.getMessage()] == []


def react_executor(model, tools=(order,), **options):
    agent = create_react_agent(model, tools, PromptTemplate.from_template(TEMPLATE))
    return AgentExecutor(agent=agent, tools=tools, **options)


def calling_executor(model, tools):
    turns = [("user", "{input}"), ("placeholder", "{agent_scratchpad}")]
    agent = create_tool_calling_agent(model, tools, ChatPromptTemplate.from_messages(turns))
    return AgentExecutor(agent=agent, tools=tools)


LOOP = asyncio.Runner()  # ChatOpenAI keeps a connection, which needs the same loop again.
WAYS = {
    "invoke": lambda agent, *given: agent.invoke(*given),
    "stream": lambda agent, *given: list(agent.stream(*given)),
    "async": lambda agent, *given: LOOP.run(agent.ainvoke(*given)),
}


def watching(agent, way="invoke", raises=None):
    """The Run, after it has been saved and opened."""
    watch = Watch()
    given = {"input": QUESTION} if isinstance(agent, AgentExecutor) else ASKED
    if raises:
        with pytest.raises(raises):
            WAYS[way](agent, given, {"callbacks": [watch]})
    else:
        WAYS[way](agent, given, {"callbacks": [watch]})
    assert KEY not in watch.run.to_json()
    return read_run(watch.run.to_json().encode())


def told(run):
    return [(event.step, event.kind, event.text) for event in run.events]


def findings(run):
    return [finding.kind for finding in audit(run, {})]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("build", [create_agent, by_hand, calling_executor])
def test_each_parallel_call_gets_its_own_result_and_nothing_changes(server, model, build, way):
    agent, replies = build(model, [order]), (calling(A1, A2), "On its way.")
    server.script(*replies)
    WAYS[way](agent, {"input": QUESTION} if build is calling_executor else ASKED)
    unwatched = server.requests
    server.script(*replies)
    run = watching(agent, way)

    assert server.requests == unwatched
    assert told(run) == [
        *[(1, "action", "A1"), (1, "observation", "A1 is in transit")],
        *[(1, "action", "A2"), (1, "observation", "A2 is in transit")],
        (2, "answer", "On its way."),
    ]
    spec = run.spec
    assert (spec.question, spec.strategy, spec.model.name) == (QUESTION, "tool-calling", "m")
    assert [(each.name, each.description) for each in spec.tools] == [("order", order.description)]
    for call, sent in zip(run.calls, server.requests, strict=True):
        assert call.request["tools"] == sent["tools"]
        assert [turn["content"] for turn in call.request["messages"]] == [
            turn["content"] or "" for turn in sent["messages"]
        ]
    assert (run.answer, findings(run)) == ("On its way.", [])


@pytest.mark.parametrize("ids", ["ab", "aa"])
def test_results_that_come_in_the_other_order(server, model, ids):
    second_is_done = threading.Event()

    @tool("order")
    def slow(number: str) -> str:
        """Gives an order's status."""
        second_is_done.wait(30) if number == "A1" else second_is_done.set()
        return number.lower()

    calls = [(ids[n], "order", f'{{"number": "A{n + 1}"}}') for n in (0, 1)]
    server.script(Stream("", "tool_calls", calls=calls), "So.")
    run = watching(create_agent(model, [slow]))
    assert [event.text for event in run.events] == ["A1", "a1", "A2", "a2", "So."]


@pytest.mark.parametrize("way", WAYS)
def test_the_books_executor_with_its_slots_and_corrections(server, model, way):
    @tool
    def unused(query: str) -> str:
        """Is never called."""

    server.script(
        "Hm.", action("ordr", "A1", "Try."), action("order", "A1", "Again."), final("So.")
    )
    run = watching(react_executor(model, [order, unused], handle_parsing_errors=True), way)
    assert [(step, kind) for step, kind, _ in told(run)] == [
        *[(1, "unreadable"), (1, "correction")],
        *[(2, "thought"), (2, "action"), (2, "correction")],
        *[(3, "thought"), (3, "action"), (3, "observation")],
        *[(4, "thought"), (4, "answer")],
    ]
    assert (run.spec.strategy, run.answer, run.events[5].text) == ("react", "So.", "Again.")
    assert [each.description for each in run.spec.tools] == [order.description, "Is never called."]
    assert findings(run) == ["unreadable_reply", "unknown_tool"]
    prompt = server.requests[-1]["messages"][0]["content"]
    assert run.calls[-1].request["messages"][0]["content"] == prompt
    slots = {span.slot: prompt[span.start : span.end] for span in run.calls[-1].slots}
    assert TEMPLATE.format(**slots) == prompt


def test_calls_that_a_graph_refuses_or_that_fail(server, model):
    server.script(calling(("ordr", {"number": "A1"}), ("order", {"id": 1}), A2), "In 90 days.")
    run = watching(create_agent(model, [order]))
    results = [e.text for e in run.events if e.kind in ("observation", "correction")]
    assert results == [turn["content"] for turn in server.requests[1]["messages"][2:]]
    assert findings(run) == ["unknown_tool", "tool_error", "unsupported_answer"]


def test_a_tool_that_is_tried_again_was_asked_for_once(server, model):
    tries = iter([False, True])

    @tool("order")
    def flaky(number: str) -> str:
        """Gives an order's status."""
        assert next(tries)
        return "found"

    server.script(calling(A1), "So.")
    run = watching(create_agent(model, [flaky], middleware=[ToolRetryMiddleware(initial_delay=0)]))
    assert told(run) == [(1, "action", "A1"), (1, "observation", "found"), (2, "answer", "So.")]


@pytest.mark.parametrize(
    ("build", "reply", "raises", "ending"),
    [
        ("graph", calling(("order", {"number": "lost"})), LookupError, "tool_error"),
        ("executor", action("order", "lost"), LookupError, "tool_error"),
        ("graph", Failure(401, f"Wrong key {KEY}"), Exception, "provider_error"),
        ("executor", "Hm.", ValueError, "format_limit"),
        ("executor", action("order", "A1"), None, "step_limit"),
        ("graph", calling(A1), None, "interrupted"),
        ("graph", calling(("order", "number=A1")), None, "interrupted"),
        ("graph", "", None, "interrupted"),
    ],
)
def test_no_failure_or_limit_passes_for_an_answer(server, model, build, reply, raises, ending):
    limit = ModelCallLimitMiddleware(run_limit=1)
    graph = create_agent(model, [order], middleware=[limit])
    server.script(reply)
    run = watching(
        graph if build == "graph" else react_executor(model, max_iterations=1), raises=raises
    )
    assert (run.ending, run.answer, len(run.calls)) == (ending, None, 1)
    assert forks.way_on(run) is None


@pytest.mark.parametrize("build", [create_agent, calling_executor])
def test_a_tool_may_give_the_answer(server, model, build):
    server.script(calling(A1))
    run = watching(build(model, [order.model_copy(update={"return_direct": True})]))
    assert (run.answer, run.events[-1].author) == ("A1 is in transit", "tool")


def test_an_agent_inside_a_tool_is_the_tools_affair(server, model):
    @tool
    def expert(question: str) -> str:
        """Asks another agent."""
        return create_agent(model, [order]).invoke({"messages": question})["messages"][-1].text

    server.script(calling(("expert", {"question": "A1?"})), calling(A1), "Inner.", "Outer.")
    run = watching(create_agent(model, [expert]))
    assert told(run) == [
        (1, "action", "A1?"),
        (1, "observation", "Inner."),
        (2, "answer", "Outer."),
    ]


def test_a_graph_where_code_searches_and_a_grader_speaks_last(server, model):
    def answer(state):
        return {"messages": [model.invoke(order.invoke("A1"))]}

    def grade(state):
        model.invoke("Is it right?")

    graph = StateGraph(MessagesState).add_sequence([answer, grade]).add_edge(START, "answer")
    server.script("On its way.", "yes")
    run = watching(graph.compile())
    assert [(e.kind, e.author) for e in run.events] == [
        *[("action", "code"), ("observation", "tool"), ("answer", "model"), ("thought", "model")]
    ]
    assert (run.spec.question, run.answer) == (QUESTION, "On its way.")


def test_an_executor_that_is_one_node_of_a_graph_does_not_have_the_last_word(server, model):
    def research(state):
        return {"messages": react_executor(model).invoke({"input": "A1?"})["output"]}

    def write(state):
        return {"messages": [model.invoke(state["messages"])]}

    graph = StateGraph(MessagesState).add_sequence([research, write]).add_edge(START, "research")
    server.script(final("In transit."), "It is on its way.")
    assert watching(graph.compile()).answer == "It is on its way."


def test_a_pause_for_a_person_goes_on_in_the_same_run(server, model):
    approval = HumanInTheLoopMiddleware({"order": True})
    agent = create_agent(model, [order], middleware=[approval], checkpointer=InMemorySaver())
    config = {"callbacks": [watch := Watch()], "configurable": {"thread_id": "1"}}
    server.script(calling(A1), "So.", "Yes.")
    agent.invoke(ASKED, config)
    assert (watch.run.ending, told(watch.run)) == ("interrupted", [(1, "action", "A1")])
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), config)
    agent.invoke({"messages": "정말?"}, config)
    first, second = watch.runs
    assert [event.text for event in first.events] == ["A1", "A1 is in transit", "So."]
    assert (second.spec.question, second.spec.language, second.answer) == ("정말?", "ko", "Yes.")


def test_a_number_from_an_earlier_turn_is_no_finding(server, model):
    agent = create_agent(model, [order], checkpointer=InMemorySaver())
    config = {"callbacks": [watch := Watch()], "configurable": {"thread_id": "1"}}
    server.script(calling(("order", {"number": "77"})), "Soon.", "It was 77.", "In 90 days.")
    for question in ("Where is it?", "Which order?", "When?"):
        agent.invoke({"messages": question}, config)
    assert [findings(run) for run in watch.runs] == [[], [], ["unsupported_answer"]]


def test_a_batch_is_a_run_for_each_question(server, model):
    def reply(request):
        last = request["messages"][-1]
        is_result = last["role"] == "tool"
        return last["content"] if is_result else calling(("order", {"number": last["content"]}))

    server.script(otherwise=reply)
    asked = [{"messages": name} for name in "ABCD"]
    create_agent(model, [order]).batch(asked, {"callbacks": [watch := Watch()]})
    answers = {run.spec.question: (run.answer, len(run.events)) for run in watch.runs}
    assert answers == {name: (f"{name} is in transit", 3) for name in "ABCD"}


def test_a_fault_in_the_handler_leaves_the_agent_alone(server, model, monkeypatch, caplog):
    monkeypatch.setattr(Invocation, "ask", None)
    server.script(calling(A1), "So.")
    state = create_agent(model, [order]).invoke(ASKED, {"callbacks": [Watch()]})
    assert state["messages"][-1].text == "So."
    caplog.clear()


def test_what_cannot_be_done_is_explained(server, model, settings):
    with pytest.raises(BadInputError, match="No agent has run"):
        _ = Watch().run
    with pytest.raises(BadInputError, match="no language fr"):
        Watch("fr")
    server.script(calling(A1), "So.")
    with pytest.raises(BadInputError, match="its tools are not here"):
        forks.fork(watching(create_agent(model, [order])), 0, "A2", "order", settings)


def test_the_guides_example_and_its_audit(rag_lab, server, tmp_path):
    server.script(calling(("order_status", {"order_id": "A1002"})), "It comes in 90 days.")
    exec(code_blocks("docs/watch.md")[0], {})
    assert rag_lab("audit", "run.json")[1].count("unsupported_answer") == 1
    assert "It comes in 90 days." in (tmp_path / "run.html").read_text("utf-8")


@pytest.mark.parametrize("agent", ["graph", "executor"])
def test_it_opens_on_the_trace_page(server, model, agent):
    is_graph = agent == "graph"
    server.script(*[calling(A1, A2), "So."] if is_graph else [action("order", "A1"), final("So.")])
    run = watching(create_agent(model, [order]) if is_graph else react_executor(model))
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()
    store.save_run(app.session_state["visitor"].id, run)
    app.switch_page(str(ROOT / "pages" / "trace.py")).query_params["run"] = run.id
    app.run()
    assert not app.exception and QUESTION in app.selectbox[0].options[-1]
    assert any("So." in html.proto.body for html in app.get("html"))
    assert "fork-open" not in [button.key for button in app.button]
