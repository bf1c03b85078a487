import dataclasses
import json
import re

import pytest

from core.base.messages import BadInputError
from core.models.settings import Settings
from core.running import runner
from core.running.specs import new_spec
from core.runs.prompts import Step, fill
from core.runs.spec import ChatMessage
from core.small_model.own_documents import on_own_documents
from core.small_model.react_help import fill_with_help
from tests.conftest import texts
from tests.openai_server import Stream, action, final

USA, JAPAN = action("usa_ict", "main ICT policies"), action("japan_ict", "main ICT policies")


def prompt_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def test_the_model_chooses_each_step_and_each_event_names_its_author(ask, server):
    run = ask(JAPAN, USA, final("Both subsidise chips."))
    assert (run.ending, run.answer) == ("answered", "Both subsidise chips.")
    assert [(e.step, e.kind, e.author, e.tool) for e in run.events if e.kind != "notice"] == [
        (1, "thought", "model", None),
        (1, "action", "model", "japan_ict"),
        (1, "observation", "tool", "japan_ict"),
        (2, "thought", "model", None),
        (2, "action", "model", "usa_ict"),
        (2, "observation", "tool", "usa_ict"),
        (3, "thought", "model", None),
        (3, "answer", "model", None),
    ]
    japan = next(event for event in run.events if event.kind == "observation")
    assert (japan.sources[0].file, japan.sources[0].page) == ("japan_ict.pdf", 3)
    assert japan.text.startswith("[japan_ict.pdf p.3] ")
    assert japan.text in prompt_of(server.requests[1])


def test_each_step_is_one_request_and_is_kept_as_sent(ask, server):
    run = ask(USA, Stream(final("Yes."), reasoning="Let me see."))
    assert [call.request for call in run.calls] == server.requests
    assert len(server.requests) == 2
    assert (server.requests[0]["stop"], server.requests[0]["temperature"]) == (
        ["\nObservation:"],
        0,
    )
    last = run.calls[1]
    assert (last.reply, last.reasoning) == (final("Yes."), "Let me see.")
    assert (last.input_tokens, last.output_tokens) == (100, 20)


def test_chatopenai_neither_drops_nor_renames_a_setting(server, settings):
    server.script(final("Yes."))
    settings = dataclasses.replace(settings, model="gpt-5.4-mini")
    spec = new_spec("Hi", settings, embeddings=False).changed(max_tokens=50)
    runner.finish(runner.start(spec, settings))
    assert (server.requests[0]["temperature"], server.requests[0]["max_tokens"]) == (0, 50)


def test_an_invented_observation_is_marked_and_never_reaches_the_scratchpad(ask, server):
    run = ask(USA + "\n**Observation:** 99 trillion\nFinal Answer: 99 trillion", final("52.7"))
    assert run.answer == "52.7"
    assert [(e.kind, e.author) for e in run.events if "99 tri" in e.text] == [("invented", "model")]
    assert "99 trillion" not in prompt_of(server.requests[1])


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (action("google", "x"), "not the name of a tool"),
        ("Action: usa_ict", "had no input"),
        ("I wonder.", "no 'Action:' line"),
        ("Final Answer:", "Final Answer was empty"),
        ("", "reply was empty"),
        (Stream(final("It is 5"), finish="length"), "cut off"),
        (Stream(action("usa_ict", "half a que"), finish="length"), "cut off"),
    ],
)
def test_a_correction_says_what_was_wrong(ask, server, reply, told):
    run = ask(reply, final("Done."))
    (correction,) = [event for event in run.events if event.kind == "correction"]
    assert (correction.author, run.answer, texts(run, "observation")) == ("code", "Done.", [])
    assert told in correction.text
    assert correction.text in prompt_of(server.requests[1])


def test_only_three_bad_replies_in_a_row_end_the_run(ask, server):
    run = ask("a", "b", "c", final("Too late."))
    assert (run.ending, run.answer, len(server.requests)) == ("format_limit", None, 3)
    assert ask("a", "b", USA, "c", "d", final("In time.")).ending == "answered"


def test_a_repeated_action_is_not_run_again(ask, server):
    run = ask(USA, JAPAN, action("usa_ict", "Main  ICT policies"), final("Enough."))
    assert (run.ending, len(texts(run, "observation"))) == ("answered", 2)
    assert "already ran this action" in prompt_of(server.requests[3])
    run = ask(USA, USA, USA)
    assert (run.ending, run.answer, len(texts(run, "observation"))) == ("repeated", None, 1)


def test_the_step_limit_counts_tool_calls_and_is_no_answer(ask):
    run = ask(USA, JAPAN, max_steps=1)
    assert (run.ending, run.answer, len(texts(run, "observation"))) == ("step_limit", None, 1)
    assert ask("oops", USA, final("One was enough."), max_steps=1).ending == "answered"


def test_plain_rag_searches_each_source_once_and_calls_the_model_once(ask, server):
    run = ask("<think>Hm.</think>Chips.", strategy="plain")
    assert (run.answer, len(server.requests)) == ("Chips.", 1)
    assert [(e.author, e.tool) for e in run.events if e.kind == "action"] == [
        ("code", "japan_ict"),
        ("code", "usa_ict"),
    ]
    assert all(found in prompt_of(server.requests[0]) for found in texts(run, "observation"))
    assert ask(Stream("Chi", finish="length"), strategy="plain").ending == "budget"


def test_a_search_that_finds_nothing_says_so(ask, server):
    ask(action("usa_ict", "zzzz"), final("Unknown."))
    assert "Observation: (no results)" in prompt_of(server.requests[1])


def test_a_korean_question_gets_the_korean_prompt_and_reports(ask, server):
    run = ask(action("usa_ict", "주요 정책"), final("반도체법"), question="미국 ICT 정책은?")
    assert "한 단계씩" in prompt_of(server.requests[0])
    assert "반도체법" in texts(run, "observation")[0]


@pytest.mark.parametrize("style", ["standard", "small"])
@pytest.mark.parametrize("question", ["What is {input} $5 {0}?", "{tools} 정책은?"])
def test_slots_are_filled_once_and_their_places_are_true(settings, style, question):
    spec = new_spec(question, dataclasses.replace(settings, prompt=style))
    filled = fill(spec, [Step("Thought: {a}", "{b}")])
    values = {}
    for span in filled.slots:
        value = filled.messages[span.message].text[span.start : span.end]
        values[span.slot] = values.get(span.slot, "") + value
    assert set(values) == {"tools", "tool_names", "input", "agent_scratchpad"}
    assert (values["input"], values["tool_names"]) == (question, "japan_ict, usa_ict")
    assert "Observation: {b}" in values["agent_scratchpad"]
    assert filled.messages[0].role == "system"


def test_a_small_model_is_reminded_of_its_own_list(server, settings):
    settings = dataclasses.replace(settings, prompt="small")
    listed = action("usa_ict", "laws", "I need (1) from usa_ict: laws, (2) from japan_ict: {AI}.")
    server.script(listed, "oops", JAPAN, USA, final("Done."))
    run = runner.finish(runner.start(new_spec("Hi", settings, embeddings=False), settings))
    endings = [request["messages"][-1]["content"].splitlines()[-1] for request in server.requests]
    assert endings[1] == "Search next: (2) from japan_ict: {AI}"
    assert endings[2].startswith("Observation: Your reply had no")
    assert endings[3:] == ["Your list is finished. The question was: Hi"] * 2
    assert (len(texts(run, "observation")), "grammar" in server.requests[0]) == (3, False)


def test_the_grammar_holds_a_small_model_to_its_list_unless_it_was_corrected():
    spec = new_spec("Hi", Settings())
    first = Step(action("usa_ict", "a", "I need (1) US: a? (2) Japan: b?"), "Found.")

    def allowed(*scratchpad):
        return fill_with_help(spec, scratchpad).grammar.splitlines()[0].rpartition('" ')[2]

    assert (allowed(), allowed(first)) == ("plan action", "line action")
    assert allowed(first, Step(JAPAN, "Found.")) == "line (action | answer)"
    assert (
        allowed(first, Step(USA, "You already ran this.", "repeated")) == "line (action | answer)"
    )


@pytest.mark.parametrize(
    ("plan", "allowed"),
    [
        ("(1) US: a? (2) US: b?", ["usa_ict"]),
        ("(1) 미국: 법은? (2) 일본: 법은?", ["japan_ict"]),
        ("(1) usa_ict: a? (2) japan_ict: b?", ["japan_ict"]),
        ("(1) US: a? (2) Japan: b?", ["japan_ict", "usa_ict"]),
        ("(1) a? (2) b?", ["japan_ict", "usa_ict"]),
        ("(1) US: a?", ["japan_ict", "usa_ict"]),
    ],
)
def test_on_own_documents_the_tools_stay_in_line_with_the_models_list(plan, allowed):
    spec = new_spec("Hi", Settings())
    first = Step(action("usa_ict", "a", f"I need {plan}"), "Found.")
    corrected = Step(JAPAN, "Your reply had no input.", "no_input")

    def tools(spec, *steps):
        return re.findall(r'"(\w+_ict)"', fill_with_help(spec, steps).grammar)

    helped = on_own_documents(spec)
    assert tools(helped, first) == tools(helped, first, corrected) == allowed
    assert tools(helped) == tools(spec, first) == ["japan_ict", "usa_ict"]


def test_on_own_documents_a_small_models_vague_korean_query_still_finds_the_passage(
    server, settings
):
    def found(change, question="윌로는 몇 큐비트야?"):
        chosen = dataclasses.replace(settings, prompt="small")
        server.script(action("usa_ict", "report 보고서"), final("Done."))
        spec = change(new_spec(question, chosen, embeddings=False))
        return "105" in texts(runner.finish(runner.start(spec, chosen)), "observation")[0]

    assert found(on_own_documents)
    assert not found(lambda spec: spec)
    assert not found(on_own_documents, "How many qubits has Willow?")
    capable = new_spec("윌로는 몇 큐비트야?", settings)
    assert (capable.prompt.style, on_own_documents(capable)) == ("standard", capable)


@pytest.mark.parametrize(
    ("question", "last_line"),
    [
        ("담은채에서는 공유창고가 얼마야?", "질문의 대상: 담은채 (도구는 japan_ict) 하나뿐"),
        ("곳간지기랑 담은채", "질문의 대상: 곳간지기 (도구는 usa_ict), 담은채 (도구는 japan_ict)"),
        ("Is Quenby's shop open?", "The question's only subject: Quenby (its tool is usa_ict)"),
        ("The {price} of Quentin?", "Question: The {price} of Quentin?"),
        ("두 공유창고는 어디야?", "Question: 두 공유창고는 어디야?"),
    ],
)
def test_on_own_documents_the_model_is_told_whose_name_the_question_has(question, last_line):
    spec = new_spec(question, Settings())
    about = ("공유창고 담은채의 설명서. The {guide}.", "공유창고 곳간지기의 안내문. For Quenby.")
    tools = [tool.changed(description=text) for tool, text in zip(spec.tools, about, strict=True)]
    filled = fill(on_own_documents(spec.changed(tools=tools)))
    assert filled.messages[-1].text.splitlines()[-1] == last_line


def test_a_missing_slot_is_an_error(settings):
    spec = new_spec("Hi", settings)
    messages = (ChatMessage(role="user", text="{tools} {tool_names} {input}"),)
    prompt = spec.prompt.changed(messages=messages)
    with pytest.raises(BadInputError, match="agent_scratchpad"):
        fill(spec.changed(prompt=prompt))


def test_a_run_is_not_sent_to_langsmith(ask, server, monkeypatch):
    from langsmith.utils import get_env_var

    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
    get_env_var.cache_clear()
    tracers = []
    monkeypatch.setattr("langchain_core.tracers.langchain.get_client", lambda: tracers.append(1))
    run = ask(USA, final("Private."))
    get_env_var.cache_clear()
    assert (json.loads(run.to_json())["ending"], tracers) == ("answered", [])
