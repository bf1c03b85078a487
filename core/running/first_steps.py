"""Specs that ask a model for its first step alone, to see which tool it picks."""

from collections.abc import Sequence

from core.models.settings import Settings
from core.running.specs import STOP, new_spec
from core.runs.probabilities import TOP
from core.runs.prompts import read_prompt_file
from core.runs.spec import ChatMessage, Probe, Prompt, RunSpec, ToolSpec

# A first step is short, but a model that has been made too warm never stops.
BUILTIN_STEP_TOKENS, ENDPOINT_STEP_TOKENS = 120, 1000
BUILTIN_TOP = 2000  # At a high temperature, the unlikely tokens add up.
NEUTRAL_STEM = "tool"  # of the names tool1, tool2, ...


def first_step_spec(question: str, settings: Settings, tools: Sequence[ToolSpec] = ()) -> RunSpec:
    """A local model gets a short prompt and no grammar, or nothing could break its format."""
    spec = new_spec(question, settings, tools=tools, embeddings=False)
    most = BUILTIN_STEP_TOKENS if settings.provider == "builtin" else ENDPOINT_STEP_TOKENS
    spec = spec.changed(strategy="first_step", max_tokens=most, grammar=False)
    if settings.style == "standard":
        return spec
    prompt = Prompt(style="free", **read_prompt_file("first_step", spec.language))
    return spec.changed(prompt=prompt, stop=STOP["free"])


def with_probabilities(spec: RunSpec) -> RunSpec:
    """The same request, which also asks what the model could have written at each token."""
    top = BUILTIN_TOP if spec.model.provider == "builtin" else TOP
    most = spec.max_tokens or ENDPOINT_STEP_TOKENS
    return spec.changed(probe=Probe(top_logprobs=top, max_tokens=most))


def choice_spec(question: str, settings: Settings, tools: Sequence[ToolSpec]) -> RunSpec:
    """Asks for a neutral name with no Thought before it, which would settle the choice early.

    The built-in server can go on with a reply that code has begun, so there the model writes only
    the name's number. The tools come before the question, so the server reads them only once.
    """
    spec = first_step_spec(question, settings, tools)
    wording = read_prompt_file("descriptions", spec.language)
    if settings.provider == "builtin":
        begun = ChatMessage(role="assistant", text=f"Action: {NEUTRAL_STEM}")
        probe = Probe(message=begun, top_logprobs=TOP, max_tokens=len(str(len(tools))))
    else:
        request = ChatMessage(role="user", text=wording["name_alone"])
        probe = Probe(message=request, top_logprobs=TOP, max_tokens=ENDPOINT_STEP_TOKENS)
    prompt = Prompt(style=spec.prompt.style, messages=wording["messages"])
    return spec.changed(prompt=prompt, probe=probe, stop=())
