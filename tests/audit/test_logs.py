import json
import re
from pathlib import Path

import pytest
from langchain.agents import create_agent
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
    messages_to_dict,
)
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.tools import Tool
from langchain_openai import ChatOpenAI

from core.audit.findings import audit, scope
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
        ("printed_between.log", [("repeated_action", 2)], "I could not find it."),
        ("two_runs.log", [], "Yes, there is a table of berths."),
        ("log_anthropic.json", [("repeated_action", 2)], "At 4 pm."),
        (
            "tool_errors.json",
            [("tool_error", 1), ("unsupported_answer", 2)],
            "You have 90 days to return order B77.",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_logs_that_people_have(file, findings, answer, encoding):
    log = (LOGS / file).read_text("utf-8")
    assert found(log) == found(log.replace(" ", "\xa0")) == findings
    assert read_log(log.replace("\n", "  \n")).events == read_log(log).events
    assert read_log_file(log.replace("\n", "\r\n").encode(encoding), file).answer == answer


def test_a_saved_run_that_was_copied_with_its_code_fence():
    saved = (LOGS.parent / "run-format-1.json").read_bytes()
    assert read_log_file(b"```json\n" + saved + b"\n```", "log") == read_log_file(saved, "log")


def test_a_banner_is_no_part_of_the_observation_above_it(rag_lab):
    source = ("--source", "library", str(LOGS / "library.txt"), "")
    status, out, _ = rag_lab("audit", str(LOGS / "step_banner.log"), *source)
    assert (status, out.splitlines()[0]) == (0, "No findings.")
    assert "Checked against the sources: the results of library." in out
    assert "Not checked: whether the right tool was chosen" in out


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
        '[{"type": "web_search_call", "id": "w"}, {"role": "assistant", "content": "Nine."}]',
        '[{"role": "assistant", "content": [{"type": "server_tool_use", "name": "web"}]}]',
        '[{"role": "assistant", "content": "Final Answer: cut off',
    ],
)
def test_a_log_that_is_not_understood_is_refused(rag_lab, log):
    Path("a.log").write_text(log, "utf-8")
    status, out, errors = rag_lab("audit", "a.log")
    assert (status, out) == (2, "")
    assert "messages_to_dict" in errors or not log


def asking(number, query="hours"):
    return {"name": "library", "args": {"query": query}, "id": f"call_{number}"}


class Scripted(FakeMessagesListChatModel):
    def bind_tools(self, tools, **options):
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


def as_anthropic(said):
    if said.type == "tool":
        block = {"type": "tool_result", "tool_use_id": said.tool_call_id, "content": said.text}
        return {"role": "user", "content": [{**block, "is_error": said.status == "error"}]}
    if said.type == "human":
        return {"role": "user", "content": said.text}
    calls = [
        {"type": "tool_use", "id": call["id"], "name": call["name"], "input": call["args"]}
        for call in said.tool_calls
    ]
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "x"}
    return {"role": "assistant", "content": [thinking, {"type": "text", "text": said.text}, *calls]}


def as_responses_items(messages):
    """What LangChain really sends to OpenAI's Responses API."""
    model = ChatOpenAI(model="any", api_key="none", use_responses_api=True)
    question, *rest = model._get_request_payload(messages)["input"]
    return {"input": [question, {"type": "reasoning", "id": "r", "summary": []}, *rest]}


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
        json.dumps(messages_to_dict(CONVERSATION)),
        json.dumps([*map(as_anthropic, CONVERSATION)]),
        json.dumps(as_responses_items(CONVERSATION)),
    ],
    ids=range(13),
)
def test_a_conversation_in_each_of_its_forms(log):
    assert found(log, SOURCES) == [("invented_observation", 1), ("repeated_action", 2)]
    run = read_log(log)
    assert (run.spec.question, run.events[1].text, run.answer) == ("When?", HOURS, "Nine.")


def test_words_beside_anthropics_results_are_no_new_question():
    log = [*map(as_anthropic, CONVERSATION)]
    log[3]["content"].append({"type": "text", "text": "Be brief."})
    assert found(json.dumps(log)) == [("repeated_action", 2)]


def test_an_mcp_servers_error_text():
    assert found(pretty(one_call("MCP error -32602: Invalid arguments"))) == [("tool_error", 1)]


def one_call(result, answer="Sorry.", **marks):
    asked = [HumanMessage("Is room 12 free?"), AIMessage("", tool_calls=[asking(1)])]
    return [*asked, ToolMessage(result, tool_call_id="call_1", **marks), AIMessage(answer)]


@pytest.mark.parametrize("write", [messages_to_dict, lambda said: [*map(as_anthropic, said)]])
def test_a_result_that_the_log_marks_as_an_error(write):
    assert found(json.dumps(write(one_call("No such room.", status="error")))) == [
        ("tool_error", 1)
    ]
    assert found(json.dumps(write(one_call("Error rates are low.")))) == []


def test_the_error_that_a_real_agent_reports_for_invalid_arguments():
    def library(query: int) -> str:
        """Hours."""
        return HOURS

    model = Scripted(responses=[AIMessage("", tool_calls=[asking(1)]), AIMessage("In 90 days.")])
    result = create_agent(model, [library]).invoke({"messages": ["When?"]})
    for log in (json.dumps(messages_to_dict(result["messages"])), pretty(result["messages"])):
        assert found(log, SOURCES) == [("tool_error", 1), ("unsupported_answer", 2)]


@pytest.mark.parametrize(
    ("answer", "numbers"),
    [("Room 12 opens at 9, for 1200 won.", ""), ("1. Room B77\n2. Wait 90 days or 3.5", "90, 3.5")],
)
def test_the_numbers_that_an_answer_has_from_nowhere(answer, numbers):
    run = read_log(pretty(one_call("It opens at nine, and costs 1,200 won.", answer)))
    assert "".join(each.message.values["numbers"] for each in audit(run, {})) == numbers


@pytest.mark.parametrize("printed", ["took 0.{} s", "INFO: request {}", "{}: a\nb"])
def test_a_line_that_was_printed_after_the_arguments(printed):
    question, call, result, answer = (pretty([said]) for said in one_call("Free."))
    steps = "".join(f"{call}{printed.format(n)}\n{result}" for n in (1, 2))
    assert found(question + steps + answer) == [("repeated_action", 2)]


def test_arguments_that_differ_below_their_first_line_are_no_repeat():
    steps = [
        said
        for table in ("boats", "berths")
        for said in (
            AIMessage("", tool_calls=[asking(1, f"SELECT *\nFROM {table}")]),
            ToolMessage(f"All the {table}.", tool_call_id="call_1"),
        )
    ]
    assert found(pretty(steps)) == []


def test_a_run_that_broke_off_is_apart_from_the_next(executors_log):
    log = executors_log(create_tool_calling_agent, *AGENTS[create_tool_calling_agent])
    for form in (log * 2, log.partition("Nine.")[0] + log):
        assert found(form, SOURCES) == found(without_colours(form), SOURCES) == []
    assert found(json.dumps(messages_to_dict(one_call(HOURS)[:-1] + one_call(HOURS)))) == []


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


PLANTS = (
    "Hanul and Dasom agreed to build a battery plant in Ulsan in 2023, with help from the "
    "province. Mirae opened an office in Busan in 2021.",
    "한울과 다솜은 울산에 배터리 공장을 짓기로 합의했다. 미래는 부산에 사무실을 열었다.",
)


@pytest.mark.parametrize(
    ("old", "new", "is_changed"),
    [
        ("Hanul and Dasom", "Mirae and Nuri", True),
        ("Ulsan in 2023", "Busan in 2021", True),
        ("province", "city", True),
        ("울산", "부산", True),
        ("Hanul", "[Document(metadata={'source': 'a.txt'}, page_content='Hanul", False),
        (" with help from the province.", "...\n\nPassage 2:", False),
    ],
)
def test_a_name_that_was_changed_in_a_sentence_of_the_source(old, new, is_changed):
    source = next(text for text in PLANTS if old in text)
    log = one_step(source.replace(old, new))
    assert found(log, {"library": source}) == [("invented_observation", 1)] * is_changed


def test_a_tool_with_no_source_is_not_accused_and_is_named_as_unchecked():
    log = one_step("63240", "Calculator", "52.7 * 1200")
    assert found(log, SOURCES) == []
    told = {line.key: line.values["tools"] for line in scope(read_log(log), SOURCES)}
    assert (told["scope.unsourced"], "scope.sourced" in told) == ("Calculator", False)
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
