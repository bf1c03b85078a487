"""Which runs get which help. It goes with the `small` prompt style, the built-in model's own."""

from core.models.settings import BUILTIN, Settings
from core.runs.spec import AskStrategy, ModelSpec, PromptStyle, RunSpec, SearchSpec


def prompt_style(strategy: AskStrategy, settings: Settings) -> PromptStyle:
    """`free` is a way of doing ReAct. A local model's tool calls need the help of `small`."""
    return "small" if (settings.style, strategy) == ("free", "tool-calling") else settings.style


def gets_grammar(strategy: AskStrategy, settings: Settings) -> bool:
    is_small = strategy != "plain" and prompt_style(strategy, settings) == "small"
    return is_small and takes_grammar(settings.model_spec)


def takes_grammar(model: ModelSpec) -> bool:
    return model.provider == "builtin"


def gets_text_calls(spec: RunSpec) -> bool:
    return (spec.strategy, spec.prompt.style) == ("tool-calling", "small")


def gets_extra_help(spec: RunSpec) -> bool:
    """If the run is on a learner's own documents."""
    return (spec.strategy, spec.prompt.style) == ("react", "small")


def question_for_search(spec: RunSpec) -> str:
    """A Korean query often loses the question's telling words. English ones are best left alone."""
    return spec.question if spec.extra_help and spec.language == "ko" else ""


def gets_reranker(model: ModelSpec, search: SearchSpec) -> bool:
    """The reranker is one more download, so only those who fetch the built-in model get it."""
    return model.provider == "builtin" and search.embeddings == BUILTIN
