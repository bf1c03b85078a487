"""Each named provider, as a local server that behaves as its documents say.

The real services are never called. Each function cites what it follows.
"""

import json
import random
from dataclasses import replace

import pytest

from core.base.messages import LabError, quietly
from core.course.folder import shipped
from core.experiments.catalogue import to_record
from core.experiments.claims import cot
from core.models.limits import foreseen_shortfalls, known_limits
from core.models.listing import find_local_servers, list_models
from core.models.providers import HOSTED, PROVIDERS, free_requests_a_day
from core.models.settings import Settings
from core.running import runner
from core.running.abilities import OPEN_QUESTION, find_abilities
from core.running.specs import new_spec
from core.tools.lookup import shipped_tool
from tests.models.conftest import calls, notices
from tests.openai_server import Chunks, Failure, Whole, action, as_sent, chunk, final, token
from ui.session.model_choice import ModelChoice

ORDER = ["order_status", "A1002"]
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


def reply_to(request, *, logprobs=True, usage=USAGE, **with_call):
    """What any capable model would write: look the order up once, and then answer."""
    if "tools" in request:
        if any(turn["role"] == "tool" for turn in request["messages"]):
            return Chunks([chunk({"content": "Shipped."}, "stop", usage=usage)])
        call = {"index": 0, **as_sent("c1", ORDER[0], '{"order_id": "A1002"}'), **with_call}
        return Chunks([chunk({"tool_calls": [call]}, "tool_calls", usage=usage)])
    has_looked = "Action Input: A1002" in json.dumps(request["messages"])
    text = final("Shipped.") if has_looked else action(*ORDER)
    if OPEN_QUESTION in json.dumps(request["messages"]):
        text = (
            f"A quiet {'glimmox' if request.get('temperature') else 'cat'} sleeps under the moon."
        )
    for stop in request.get("stop", ()):
        text = text.partition(stop)[0]
    written = chunk({"content": text}, "stop", usage=usage)
    if logprobs and request.get("logprobs"):
        written["choices"][0]["logprobs"] = {"content": [token("order", order=0.9, calc=0.1)]}
    return Chunks([written])


def openai(request):
    """The SDK's notes on `max_tokens` and `stop`, in openai/types/chat/completion_create_params.py,
    and the refusal quoted in github.com/BerriAI/litellm/pull/34569. For gpt-6-astra,
    github.com/genkit-ai/genkit/pull/6303."""
    if request["model"] == "gpt-6-astra" and request.get("reasoning_effort") in ("none", "minimal"):
        said = "Unsupported value: 'reasoning_effort'. Supported values are: 'low', 'medium'."
        return Failure(400, said, {"param": "reasoning_effort"})
    reasons = request["model"] != "gpt-5.4-mini" and request.get("reasoning_effort") != "none"
    if reasons and "tools" in request:
        said = (
            "Function tools with reasoning_effort are not supported in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
        return Failure(400, said, {"param": "reasoning_effort"})
    for name in ("max_tokens", "stop", *(("temperature", "logprobs") if reasons else ())):
        if name in request:
            return Failure(400, f"Unsupported parameter: '{name}'.", {"param": name})
    if request.get("top_logprobs", 0) > 5:
        said = "Invalid value for 'top_logprobs': must be less than or equal to 5."
        return Failure(400, said, {"param": "top_logprobs"})
    return reply_to(request)


def google_error(status, said, *details):
    return Whole(status, [{"error": {"code": status, "message": said, "details": details}}])


def gemini(request):
    """ai.google.dev/gemini-api/docs/openai, and github.com/mozilla-ai/any-llm/pull/1313 for the
    signature. Gemini 3 cannot turn its thinking off, and the newest has no "minimal" either
    (github.com/fishjar/kiss-translator/issues/1048). By ai.google.dev/gemini-api/docs/latest-model,
    it takes a temperature and ignores it."""
    if request.get("reasoning_effort") == "none":
        return google_error(400, "Budget 0 is invalid. This model only works in thinking mode.")
    if request.get("reasoning_effort") == "minimal":
        return google_error(400, "'minimal' is not a supported thinking level for this model.")
    if "logprobs" in request:
        return google_error(
            400, 'Invalid JSON payload. Unknown name "logprobs": Cannot find field.'
        )
    for turn in request["messages"]:
        if turn.get("tool_calls") and "extra_content" not in turn["tool_calls"][0]:
            return google_error(400, "Function call is missing a thought_signature.")
    usage, signature = USAGE | {"total_tokens": 150}, {"google": {"thought_signature": "SIG"}}
    return Chunks([chunk(usage=usage), *reply_to(request, usage=usage, extra_content=signature)])


def anthropic(request):
    """platform.claude.com/docs/en/api/openai-sdk. It ignores `logprobs` and `reasoning_effort`."""
    if any(stop.isspace() for stop in request.get("stop", ())):
        return Failure(400, "stop_sequences: each stop sequence must contain non-whitespace")
    return reply_to(request, logprobs=False)


def groq(request):
    """console.groq.com/docs/openai. Its gpt-oss models take no effort below "low"."""
    if "logprobs" in request or any("name" in turn for turn in request["messages"]):
        return Failure(400, "This property is unsupported.")
    if request.get("reasoning_effort", "low") != "low":
        return Failure(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`")
    return Chunks([chunk({"reasoning": "Hm."}), *reply_to(request)])


def openrouter(request):
    """openrouter.ai/docs/api/reference/errors-and-debugging, and for the 404
    github.com/lastmile-ai/mcp-agent/issues/237. A last chunk repeats the finish reason."""
    if "tools" in request:
        return Failure(404, "No endpoints found that support tool use.", {"code": 404})
    return Chunks([*reply_to(request, logprobs=False), chunk(finish="stop", usage=USAGE)])


def ollama(request):
    """docs.ollama.com/api/openai-compatibility, and what Ollama 0.24.0 was seen to do."""
    words = len(json.dumps(request["messages"]).split())
    reply = reply_to(request, usage={"prompt_tokens": min(words * 2, 4096), "completion_tokens": 9})
    thinks = request.get("reasoning_effort") != "none"
    return Chunks([chunk({"reasoning": "Hm." if thinks else ""}), *reply])


def lmstudio(request):
    """lmstudio.ai/docs/developer/openai-compat/chat-completions, whose list has no `logprobs`.
    Its `error` is a plain text."""
    if len(json.dumps(request["messages"])) > 4 * 4096:
        return Whole(400, {"error": "Trying to keep the first 5000 tokens when context overflows."})
    return reply_to(request, logprobs=False)


def anthropics_list(headers):
    allowed = headers["x-api-key"] and headers["anthropic-version"]
    models = {"data": [{"id": "claude-haiku-4-5", "max_input_tokens": 200_000}]}
    return models if allowed else Whole(401, {"error": {"message": "Invalid bearer token"}})


def listed(*names, **beside):
    return {"data": [{"id": name, **beside} for name in names]}


# The model to try, and what the server says about its models.
PAGES = {
    openai: ("gpt-5.4-mini", {"/v1/models": listed("gpt-5.4-mini", "whisper-1", "dall-e-3")}),
    gemini: ("gemini-3.8-flash", {"/v1/models": listed("models/gemini-3.8-flash")}),
    anthropic: ("claude-haiku-4-5", {"/v1/models": anthropics_list}),
    groq: ("openai/gpt-oss-20b", {"/v1/models": listed("openai/gpt-oss-20b", context_window=9000)}),
    openrouter: ("a/b:free", {"/v1/models": listed("a/b:free", context_length=32768)}),
    ollama: (
        "qwen3:4b",
        {
            "/v1/models": listed("qwen3:4b", "nomic-embed-text:latest"),
            "/api/ps": {"models": [{"name": "qwen3:4b", "context_length": 4096}]},
        },
    ),
    lmstudio: (
        "small",
        {
            "/v1/models": listed("small"),
            "/api/v0/models": listed("small", loaded_context_length=4096),
        },
    ),
}


@pytest.fixture
def choose(server, monkeypatch):
    """Makes the local server that provider, and picks it as the sidebar would."""

    def settings_for(behaviour, model=None):
        name, choice = behaviour.__name__, ModelChoice()
        usual_model, server.pages = PAGES[behaviour]
        server.script(otherwise=behaviour)
        if name in HOSTED:
            monkeypatch.setitem(PROVIDERS, name, replace(PROVIDERS[name], url=server.url))
            choice.type_key(name, f"{PROVIDERS[name].key_starts[0]}0123456789", Settings())
        else:
            monkeypatch.setenv(f"RAG_LAB_{name.upper()}_URL", server.url)
        choice.choose(name)
        choice.type_model(name, model or usual_model)
        return choice.settings(Settings())

    return settings_for


@pytest.mark.parametrize(
    ("provider", "lacks", "context", "limited"),
    [
        (openai, {"stop"}, None, {"break_it"}),
        (
            gemini,
            {"temperature", "logprobs", "no_reasoning"},
            None,
            {"descriptions", "temperature", "cot"},
        ),
        (anthropic, {"logprobs"}, 200_000, {"descriptions", "temperature"}),
        (groq, {"logprobs", "no_reasoning"}, 9000, {"descriptions", "temperature", "cot"}),
        (
            openrouter,
            {"logprobs", "tools"},
            32768,
            {"descriptions", "temperature", "tool_calling", "many_tools"},
        ),
        (ollama, {"context"}, 4096, {"plain", "documents"}),
        (
            lmstudio,
            {"logprobs", "context"},
            4096,
            {"descriptions", "temperature", "plain", "documents"},
        ),
    ],
)
def test_a_provider_is_listed_tested_and_then_refuses_nothing(
    choose, run_with, provider, lacks, context, limited
):
    settings = choose(provider)
    assert list_models(settings.endpoint) == [settings.model]
    assert find_local_servers() == [provider.__name__] * (provider.__name__ not in HOSTED)

    found = find_abilities(settings, quietly)
    assert {ability for ability, has in found.has.items() if has is False} == lacks
    assert {ability for ability, has in found.has.items() if has is None} <= {"context"}
    assert (found.context, set(found.limited_lessons)) == (context, limited)

    for strategy in ("react", *["tool-calling"] * ("tools" not in lacks)):
        run = run_with(strategy, on=settings, max_tokens=300)
        assert (calls(run), run.answer, len(run.calls)) == ([ORDER], "Shipped.", 2)
        for call in run.calls:
            assert call.request.get("max_tokens", call.request.get("max_completion_tokens")) == 300
    assert run.spec.model.provider == ("openai" if provider is openai else "endpoint")


def foreseen(spec, settings):
    limits = known_limits(settings.endpoint, settings.model)
    return [told.key.removeprefix("notice.") for told in foreseen_shortfalls(spec, limits)]


def each_kind_of_request(settings):
    """Of all the lessons' runs, one for each way of asking."""
    keywords_only, kinds = replace(settings, embeddings=""), {}
    for lesson in to_record("en", shipped()):
        for condition in lesson.conditions:
            if spec := lesson.spec(
                lesson.cell(condition, lesson.questions[0])[0], keywords_only, {}
            ):
                asks = (spec.strategy, spec.stop, spec.temperature > 1, bool(spec.probe))
                kinds.setdefault(asks, spec)
    return kinds.values()


@pytest.mark.parametrize("provider", PAGES)
def test_every_lesson_runs_or_says_beforehand_what_it_cannot_show(choose, provider):
    settings = choose(provider)
    find_abilities(settings, quietly)
    for spec in each_kind_of_request(settings):
        warned = foreseen(spec, settings)
        run = runner.finish(runner.start(spec, settings))
        assert bool(run.problem) == ("refused_tools" in warned), run.problem
        assert {n for n in notices(run) if n.startswith(("refused", "capped"))} <= set(warned)


@pytest.mark.parametrize("model", ["gpt-5.6", "a-deployment-of-my-own"])
def test_openai_calls_tools_and_takes_a_temperature_once_it_does_not_reason(
    choose, run_with, model
):
    run = run_with("tool-calling", on=choose(openai, model), temperature=0.7)
    sent = run.calls[-1].request
    assert (run.answer, sent["reasoning_effort"], sent["temperature"]) == ("Shipped.", "none", 0.7)


def test_geminis_hidden_reasoning_is_counted_once_and_reported(choose):
    settings, lesson = choose(gemini), cot.opening("en")
    spec = lesson.spec(lesson.run_keys()[0], settings, {})
    run = runner.finish(runner.start(spec, settings))
    last = run.calls[-1]
    assert (last.input_tokens, last.output_tokens, last.reasoning_tokens) == (100, 50, 30)
    assert (last.request["reasoning_effort"], notices(run)[-1]) == ("low", "hidden_reasoning")
    assert foreseen(spec, settings) == ["refused_temperature", "reasons_anyway"]


@pytest.mark.parametrize(
    ("model", "told"),
    [
        ("gemini-2.5-flash", []),
        ("gemini-3.5-flash", []),
        ("gemini-3.5-flash-lite", ["refused_temperature"]),
        ("gemini-flash-latest", ["refused_temperature"]),
        ("google/gemini-3.8-flash", ["refused_temperature"]),
    ],
)
def test_a_temperature_that_would_be_ignored_is_known_before_any_request(settings, model, told):
    settings = replace(settings, model=model)
    assert foreseen(new_spec("Hi", settings, embeddings=False), settings) == told


def test_gemini_takes_a_call_that_code_wrote(choose, run_with):
    assert run_with("tool-calling", "A1002", choose(gemini), mode="tool_first").answer == "Shipped."


def quota(period):
    said = "You exceeded your current quota. Please retry in 0.01s."
    return google_error(429, said, {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"})


def test_a_quota_for_the_minute_is_waited_out_and_one_for_the_day_is_not(choose, server, run_with):
    settings = choose(gemini, "gemini-2.5-flash")
    server.script(*[quota("Minute")] * 6, final("Through."), quota("Day"))
    run = run_with(on=settings)
    assert (run.answer, notices(run)) == ("Through.", ["quota_pause"] * 6)
    assert run_with(on=settings).problem.key == "problem.daily_quota"


@pytest.mark.parametrize(
    ("error", "problem"),
    [
        (google_error(400, "API key not valid. Please pass a valid API key."), "wrong_key"),
        (google_error(404, "models/gemini-9 is not found for API version v1main"), "unknown_model"),
        (Failure(400, "Your credit balance is too low to access the API."), "no_quota"),
        (Failure(429, "Rate limit on tokens per minute. Try again in 2m59.5s."), "long_wait"),
        (
            Failure(429, "Request too large on tokens per min (TPM): Limit 6000."),
            "request_too_large",
        ),
        (Failure(413, "Limit 8000, Requested 9100. Reduce your message."), "request_too_large"),
        (Failure(404, "This model is only supported in v1/responses."), "responses_only"),
        (Failure(404, "No endpoints found matching your data policy."), "rejected"),
        (
            Failure(400, "registry.ollama.ai/library/a:latest does not support tools"),
            "no_tool_calls",
        ),
        (Whole(200, {"error": "Unexpected endpoint or method. (POST /v2)"}), "not_openai"),
        (Chunks([chunk(finish="error", error={"code": 402, "message": "Pay."})]), "no_quota"),
    ],
)
def test_a_providers_own_final_error_is_named(server, run_with, error, problem):
    server.script(error)
    assert (run_with().problem.key, len(server.requests)) == (f"problem.{problem}", 1)


def test_anthropics_temperature_is_lowered_and_that_is_said_before_the_run(choose, run_with):
    settings = choose(anthropic)
    spec = new_spec("Hi", settings, embeddings=False).changed(temperature=1.5)
    assert foreseen(spec, settings) == ["capped_temperature"]
    run = run_with(on=settings, temperature=1.5)
    assert (run.calls[0].request["temperature"], notices(run)) == (1, ["capped_temperature"])


def test_a_call_that_groq_cannot_read_is_corrected(choose, server, run_with):
    settings = choose(groq)
    broken = {"code": "tool_use_failed", "failed_generation": "<function=order_status>A1002"}
    server.script(Failure(400, "Failed to call a function.", broken), "", "So.")
    run = run_with("tool-calling", on=settings)
    assert (run.answer, [event.kind for event in run.events].count("correction")) == ("So.", 2)
    assert not any("name" in turn for turn in server.requests[-1]["messages"])


def test_openrouters_two_finish_reasons_are_one(choose, server, run_with):
    settings = choose(openrouter)
    server.script(Chunks([chunk({"content": "It is"}, "length"), chunk(finish="length")]), "So.")
    run = run_with("tool-calling", on=settings)
    assert (run.calls[0].finish_reason, run.answer) == ("length", "So.")


def test_reasoning_that_came_with_a_call_is_sent_back(choose, server, run_with):
    settings, details = choose(openrouter), [{"type": "reasoning.encrypted", "data": "x"}]
    first = [chunk({"reasoning_details": details}), *reply_to({"tools": [], "messages": []})]
    server.script(Chunks(first), "So.")
    run_with("tool-calling", on=settings)
    assert server.requests[1]["messages"][-2]["reasoning_details"] == details


def test_a_model_without_tools_is_known_before_its_second_run(choose, run_with):
    settings = choose(openrouter)
    run = run_with("tool-calling", on=settings)
    assert run.problem.key == "problem.no_tool_calls"
    assert foreseen(run.spec, settings) == ["refused_tools"]


def test_a_prompt_that_is_too_long_for_a_local_server(choose):
    def run_on(settings):
        tool = shipped_tool("order_status", "en").changed(description="word " * 5000)
        return runner.finish(runner.start(new_spec("A1002?", settings, tools=[tool]), settings))

    assert notices(run_on(choose(ollama))) == ["prompt_cut"]
    assert run_on(choose(lmstudio)).ending == "context_full"


def test_a_server_that_drops_the_tools_in_silence_is_not_said_to_call_them(server, settings):
    """As llama.cpp does, when the model's chat template has no place for them."""
    server.script(otherwise=lambda request: "It is in the United States.")
    assert find_abilities(settings, quietly).has["tools"] is None


def test_a_model_that_calls_tools_only_through_the_responses_api(choose, run_with):
    settings = choose(openai, "gpt-6-astra")
    run = run_with("tool-calling", on=settings)
    assert run.problem.key == "problem.responses_only"
    assert "refused_tools" in foreseen(run.spec, settings)
    assert run_with(on=settings).answer == "Shipped."


def test_geminis_default_has_the_larger_free_tier():
    url, default = PROVIDERS["gemini"].url, PROVIDERS["gemini"].model
    models = (default, "gemini-3.8-flash", "gemini-2.5-flash-lite", "gemma-4")
    assert [free_requests_a_day(url, model) for model in models] == [500, 20, 20, None]


def test_a_wrong_key_is_named_before_any_model_is(server, settings):
    server.pages = {"/v1/models": Whole(401, {"error": "Unauthorized"})}
    with pytest.raises(LabError, match="rejected the API key"):
        list_models(settings.endpoint)


def test_the_models_name_goes_with_its_server(settings):
    choice = ModelChoice()
    choice.type_model("endpoint", "typed")
    choice.type_url("endpoint", settings.endpoint.url.removesuffix("/v1"), settings)
    assert choice.settings(settings).model == "typed"
    choice.type_url("endpoint", "http://localhost:1/v1", settings)
    assert choice.settings(settings).model == ""


@pytest.mark.parametrize("varies", [False, True])
def test_what_is_taken_but_has_no_seen_effect_is_not_confirmed(server, settings, varies):
    dice, usage = random.Random(0), {"prompt_tokens": 100, "completion_tokens": 300}
    server.script(
        otherwise=lambda _: Chunks(
            [chunk({"content": f"{dice.random() * varies}"}, "stop", usage=usage)]
        )
    )
    found = find_abilities(settings, quietly).has
    assert (found["temperature"], found["no_reasoning"]) == (None, None)


def test_a_pause_says_whether_it_is_for_a_rate_limit(server, run_with):
    soon = {"retry-after": "0.01"}
    server.script(Failure(429, headers=soon), Failure(503, headers=soon), final("So."))
    assert notices(run_with()) == ["rate_pause", "retry"]


@pytest.mark.parametrize("strategy", ["react", "tool-calling"])
def test_the_libraries_own_variables_neither_break_a_run_nor_reach_another_server(
    server, settings, run_with, monkeypatch, strategy
):
    monkeypatch.setenv("OPENAI_PROXY", server.url)
    monkeypatch.setenv("LC_OUTPUT_VERSION", "v1")
    monkeypatch.setenv("OPENAI_ORG_ID", "the-hosts")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "the-hosts")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: the-hosts\nAuthorization: the-hosts")
    server.script(otherwise=reply_to)
    assert run_with(strategy).answer == "Shipped."
    assert "the-hosts" not in str(server.last_headers)
    assert set(server.keys) == {f"Bearer {settings.endpoint.key}"}
