"""Turns a question and the user's settings into a RunSpec, with the defaults filled in."""

import re
import unicodedata
from collections.abc import Sequence

from core.base.messages import BadInputError
from core.base.texts import Language, language_of, without_surrogates
from core.course.samples import sample_tools
from core.models.settings import Settings
from core.runs.prompts import load_prompt, read_prompt_file
from core.runs.run import Run
from core.runs.spec import (
    AskStrategy,
    Critic,
    Exchange,
    Prompt,
    PromptStyle,
    RunSpec,
    SearchSpec,
    SolveSpec,
    ToolSpec,
    earlier_exchanges,
)
from core.small_model.who_is_helped import gets_grammar, prompt_style, takes_grammar

MAX_QUESTION_CHARACTERS = 2000
MAX_EXCHANGES = 5  # that a conversation remembers
TOOL_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")

# A model on a laptop spends most of its time reading, so it gets about a paragraph a chunk.
# It also weaves every passage into its answer, so it does not get the weak ones.
# The GPT-2 vocabulary needs three times the tokens for a Korean paragraph.
SHORT_PASSAGES = SearchSpec(
    k=3, min_share=0.65, chunk_tokens=128, korean_chunk_tokens=384, embeddings=None
)
SEARCH: dict[PromptStyle, SearchSpec] = {
    # The chapter's own settings.
    "standard": SearchSpec(k=4, chunk_tokens=512, korean_chunk_tokens=512, embeddings=None),
    "small": SHORT_PASSAGES,
    # With no list to hold it to the question, it follows any passage that is beside the point.
    "free": SHORT_PASSAGES.changed(min_share=0.85),
}
STOP: dict[PromptStyle, tuple[str, ...]] = {
    # Without it, the model goes on to write the Observation itself.
    "standard": ("\nObservation:",),
    # A small model also runs on into its next step, which is slow and is thrown away.
    "small": ("\nObservation:", "\nThought:"),
    "free": ("\nObservation:", "\nThought:"),
}
BUILTIN_MAX_TOKENS = 500
BUILTIN_TIMEOUT = 600.0  # It is silent while it reads, and a slow laptop reads for minutes.
ENDPOINT_TIMEOUT = 120.0


def search_spec(settings: Settings, *, embeddings: bool = True) -> SearchSpec:
    chosen = settings.embeddings if embeddings and settings.embeddings else None
    return SEARCH[settings.style].changed(embeddings=chosen)


def clean_text(typed: str, what: str = "line", limit: int = MAX_QUESTION_CHARACTERS) -> str:
    typed = unicodedata.normalize("NFC", without_surrogates(typed)).strip()
    if not typed:
        raise BadInputError(f"empty_{what}")
    if len(typed) > limit:
        raise BadInputError(f"long_{what}", length=len(typed), limit=limit)
    return typed


def clean_question(question: str) -> str:
    return clean_text(question, "question")


def new_spec(
    question: str,
    settings: Settings,
    *,
    strategy: AskStrategy = "react",
    tools: Sequence[ToolSpec] = (),
    embeddings: bool = True,
) -> RunSpec:
    """Without `tools`, the agent gets the two sample reports in the question's language."""
    question = clean_question(question)
    language = language_of(question)
    check_names([tool.name for tool in tools])
    style = prompt_style(strategy, settings)
    spec = RunSpec(
        question=question,
        language=language,
        strategy=strategy,
        tools=tuple(tools or sample_tools(language).values()),
        search=search_spec(settings, embeddings=embeddings),
        prompt=load_prompt(strategy, style, language),
        model=settings.model_spec,
        stop=STOP[style] if strategy == "react" else (),
    )
    return for_model(spec.changed(grammar=gets_grammar(strategy, settings)), settings)


def solve_spec(question: str, language: Language, prompt: Prompt, settings: Settings) -> RunSpec:
    """One request with no tools. Code wrote the question, so it is taken as it is."""
    spec = SolveSpec(
        question=question,
        language=language,
        strategy="solve",
        tools=(),
        search=search_spec(settings, embeddings=False),
        prompt=prompt,
        model=settings.model_spec,
    )
    return for_model(spec, settings)


def for_model(spec: RunSpec, settings: Settings) -> RunSpec:
    builtin = settings.provider == "builtin"
    changes = {
        "model": settings.model_spec,
        "grammar": spec.grammar and takes_grammar(settings.model_spec),
        "max_tokens": BUILTIN_MAX_TOKENS if builtin else None,
        "timeout": BUILTIN_TIMEOUT * round(settings.slowness) if builtin else ENDPOINT_TIMEOUT,
    }
    return spec.changed(**changes)


def with_critic(spec: RunSpec) -> RunSpec:
    critic = Critic.model_validate(read_prompt_file("critic", spec.language))
    return spec.changed(critic=critic)


def following(run: Run, spec: RunSpec) -> RunSpec:
    """`spec` as the next question of the run's conversation. Only an answer that stood is kept."""
    earlier = earlier_exchanges(run.spec)
    if run.answer is None:
        return spec.changed(earlier=earlier)
    searches = [line for line in run.events if line.kind in ("action", "observation")]
    answer = [line for line in run.events if line.kind == "answer"][-1:]
    lines = tuple(line.changed(seconds=None) for line in searches + answer)
    last = Exchange(question=run.spec.question, events=lines)
    return spec.changed(earlier=(*earlier, last)[-MAX_EXCHANGES:])


def check_names(names: list[str]) -> None:
    for number, name in enumerate(names):
        if not TOOL_NAME.fullmatch(name):
            raise BadInputError("bad_tool_name", name=name)
        if name.lower() in map(str.lower, names[:number]):
            raise BadInputError("duplicate_tool_name", name=name)
