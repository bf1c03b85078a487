import json
import re
from pathlib import Path

import pytest
from langchain_classic.agents import (
    AgentExecutor,
    create_json_chat_agent,
    create_react_agent,
    create_tool_calling_agent,
    create_xml_agent,
)
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import (
    AIMessage,
    HumanMessage,
    ToolMessage,
    convert_to_openai_messages,
)
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.tools import Tool

from core.audit.findings import audit, caveats
from core.audit.log import read_log, read_log_file
from core.audit.sample_logs import SAMPLES, sample_runs
from core.base.paths import ROOT
from core.base.texts import LANGUAGES
from core.retrieval.library import whole_text

LOGS = Path(__file__).parents[1] / "data" / "logs"
BOOK = ROOT.parent / "shared" / "book"
HOURS = "The library opens at nine and closes at six on weekdays."
SOURCES = {"library": f"{HOURS}\nIts budget was 52.7 million won for 1,200 readers in 3 rooms."}


def found(log, sources=None):
    run = read_log(log)
    return [(each.kind, run.events[each.place].step) for each in audit(run, sources or {})]


def without_colours(log):
    return re.sub(r"\x1b\[[\d;]*m", "", log)


@pytest.mark.parametrize(
    ("file", "findings", "answer"),
    [
        ("invoking.log", [], "It opens at nine."),
        ("json_action.log", [("repeated_action", 2)], "At nine."),
        ("langgraph.log", [("repeated_action", 2)], "At nine."),
        ("refused_tool.log", [("unknown_tool", 1)], "At ten."),
        ("name_with_spaces.log", [], "Shelf 4."),
        ("step_banner.log", [], "At nine."),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_logs_that_people_have(file, findings, answer, encoding):
    log = (LOGS / file).read_text("utf-8")
    assert found(log) == found(log.replace(" ", "\xa0")) == findings
    assert read_log_file(log.replace("\n", "\r\n").encode(encoding), file).answer == answer


def test_a_saved_run_that_was_copied_with_its_code_fence():
    saved = (LOGS.parent / "run-format-1.json").read_bytes()
    assert read_log_file(b"```json\n" + saved + b"\n```", "log") == read_log_file(saved, "log")


def test_a_banner_is_no_part_of_the_observation_above_it(rag_lab):
    source = ("--source", "library", str(LOGS / "library.txt"), "")
    assert rag_lab("audit", str(LOGS / "step_banner.log"), *source) == (0, "No findings.\n", "")


@pytest.mark.parametrize(
    "log",
    [
        "",
        (LOGS / "banner_only.log").read_text("utf-8"),
        (LOGS / "other_framework.log").read_text("utf-8"),
        "Thought: I will look.\n## Using tool: library\n## Tool Input: hours\nFinal Answer: Nine.",
        "library(hours) -> nine\nlibrary(hours) -> nine\nFinal Answer: Nine.",
        "Thought: Look.\nCode: library('hours')\nObservation: Nine.\nFinal Answer: Nine.",
        'Thought: Look.\nAction:\n{"action": "library", "action_input": hours}\nFinal Answer: 9',
        '[{"role": "assistant", "content": [{"type": "tool_use", "name": "library"}]}]',
        '[{"role": "assistant", "content": "Final Answer: cut off',
    ],
)
def test_a_log_that_is_not_understood_is_refused(rag_lab, log):
    Path("a.log").write_text(log, "utf-8")
    assert rag_lab("audit", "a.log")[:2] == (2, "")


def asking(number, query="hours"):
    return {"name": "library", "args": {"query": query}, "id": f"call_{number}"}


class Scripted(FakeMessagesListChatModel):
    def bind_tools(self, tools):
        return self


REACT = "I will look.\nAction: {}\nAction Input: hours"
AGENTS = {
    create_react_agent: (REACT.format("library"), "I know.\nFinal Answer: Nine."),
    create_xml_agent: ("<tool>library</tool><tool_input>hours", "<final_answer>Nine."),
    create_json_chat_agent: (
        '```json\n{"action": "library", "action_input": "hours"}\n```',
        '```json\n{"action": "Final Answer", "action_input": "Nine."}\n```',
    ),
    create_tool_calling_agent: (AIMessage("I will look.", tool_calls=[asking(1)]), "Nine."),
}


@pytest.fixture
def executors_log(capsys):
    """What the real AgentExecutor prints."""

    def run(create, *replies):
        as_text = create in (create_react_agent, create_xml_agent)
        scratchpad = ("human" if as_text else "placeholder", "{agent_scratchpad}")
        prompt = ChatPromptTemplate([("human", "{tools} {tool_names}"), scratchpad])
        model = Scripted(responses=[AIMessage(r) if isinstance(r, str) else r for r in replies])
        tools = [Tool("library", lambda query: HOURS, "Hours.")]
        agent = create(model, tools, prompt.partial(tools="", tool_names=""))
        AgentExecutor(agent=agent, tools=tools, verbose=True, handle_parsing_errors=True).invoke({})
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("create", AGENTS)
def test_each_kind_of_agent_that_the_executor_runs(executors_log, create):
    action, answer = AGENTS[create]
    answer += "</final_answer>" * (create is create_xml_agent)
    log = executors_log(create, action, action, answer)
    assert found(log, SOURCES) == [("repeated_action", 2)]
    run = read_log(log)
    steps = [(e.tool, e.text) for e in run.events if e.kind in ("action", "observation")]
    assert (steps, run.answer) == ([("library", "hours"), ("library", HOURS)] * 2, "Nine.")
    assert found(without_colours(executors_log(create, action, answer)), SOURCES) == []
    if create in (create_json_chat_agent, create_tool_calling_agent):
        assert found(without_colours(log), SOURCES) == [("repeated_action", 2)]


def test_what_the_executor_says_in_place_of_a_result(executors_log):
    log = executors_log(create_react_agent, "Hm.", REACT.format("web"), "So.\nFinal Answer: Ten.")
    assert found(log) == [("unreadable_reply", 1), ("unknown_tool", 2)]


CONVERSATION = [
    HumanMessage("When?"),
    AIMessage("", tool_calls=[asking(1), asking(2, "budget")]),
    ToolMessage(HOURS, name="library", tool_call_id="call_1"),
    ToolMessage("The budget is a secret of the mayor's.", name="library", tool_call_id="call_2"),
    AIMessage("Once more.", tool_calls=[asking(3)]),
    ToolMessage(HOURS, name="library", tool_call_id="call_3"),
    AIMessage("Nine."),
]
AS_OPENAI = convert_to_openai_messages(CONVERSATION)


def pretty(messages, html=False):
    return "".join(f"{said.pretty_repr(html)}\n" for said in messages)


@pytest.mark.parametrize(
    "log",
    [
        pretty(CONVERSATION),
        pretty(CONVERSATION, html=True),
        "".join(pretty(CONVERSATION[:end]) for end in (1, 2, 4, 5, 6, 7)),
        json.dumps(AS_OPENAI, indent=2),
        f"```json\n{json.dumps(AS_OPENAI)}\n```",
        str(AS_OPENAI),
        json.dumps({"model": "any", "messages": AS_OPENAI}),
        json.dumps([*AS_OPENAI[:2], AS_OPENAI[3], AS_OPENAI[2], *AS_OPENAI[4:]]),
        "\n".join(map(json.dumps, AS_OPENAI)),
        json.dumps([said.model_dump() for said in CONVERSATION]),
    ],
    ids=range(10),
)
def test_a_conversation_in_each_of_its_forms(log):
    assert found(log, SOURCES) == [("invented_observation", 1), ("repeated_action", 2)]
    run = read_log(log)
    assert (run.spec.question, run.events[1].text, run.answer) == ("When?", HOURS, "Nine.")


def test_react_over_chat_messages():
    step = [AIMessage(REACT.format("library")), HumanMessage(f"Observation: {HOURS}")]
    log = json.dumps(convert_to_openai_messages([HumanMessage("When?"), *step, *step]))
    assert found(log, SOURCES) == [("repeated_action", 2)]


def one_step(result, tool="library", tool_input="budget"):
    action = f"Thought: Look.\nAction: {tool}\nAction Input: {tool_input}"
    return f"{action}\nObservation: {result}\nThought: Done.\nFinal Answer: So.\n"


def test_the_same_search_for_another_question_is_no_repeat():
    assert found(one_step(HOURS) * 2) == []


def test_the_react_papers_own_form():
    log = "Thought 1: Look.\nAction 1: Search[hours]\nObservation 1: Nine.\nThought 2: So.\n"
    assert read_log(f"{log}Action 2: Finish[nine]").answer == "nine"


@pytest.mark.parametrize(
    ("old", "new", "is_changed"),
    [
        ("52.7", "527", True),
        ("52.7", "5.27", True),
        ("52.7", "1,200", True),
        ("in 3", "in 8", True),
        ("1,200", "1200", False),
    ],
)
def test_a_changed_number(old, new, is_changed):
    log = one_step(SOURCES["library"].replace(old, new))
    for form in (log, f"> Entering new AgentExecutor chain...\n{log}"):
        assert found(form, SOURCES) == [("invented_observation", 1)] * is_changed


def test_a_tool_with_no_source_is_not_accused_and_is_named_as_unchecked():
    log = one_step("63240", "Calculator", "52.7 * 1200")
    assert found(log, SOURCES) == []
    assert "not checked: Calculator" in caveats(read_log(log), SOURCES)[-1].text
    assert found((LOGS / "name_with_spaces.log").read_text("utf-8"), SOURCES) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_sample_log_shows_what_its_recorded_run_does(language):
    runs = sample_runs(language)
    assert list(runs) == list(SAMPLES)
    for name, run in runs.items():
        sources = {tool.name: whole_text(tool.document) for tool in run.spec.tools}
        expected = [(each.kind, run.events[each.place].step) for each in audit(run, sources)]
        assert found(SAMPLES[name].write(run), sources) == expected


@pytest.mark.skipif(not BOOK.exists(), reason="The book's files may not be shipped.")
def test_the_books_own_logs():
    from core.retrieval.readers import load_pages

    sources = {
        f"{country}_ict": "\n".join(load_pages(path.read_bytes(), path.name))
        for country in ("usa", "japan")
        for path in BOOK.glob(f"*{country}*.pdf")
    }
    real, invented = (next(BOOK.glob(f"log_{model}_*")) for model in ("gpt-4o", "gpt-4.1"))
    assert ("invented_observation", 1) in found(invented.read_text("utf-8"), sources)
    assert "invented_observation" not in dict(found(real.read_text("utf-8"), sources))
