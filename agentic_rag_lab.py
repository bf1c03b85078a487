"""The Python API, which docs/python.md describes. In a wheel this is the package's __init__.py.

A name is imported when it is first used, so that `import agentic_rag_lab` takes no time.
"""

from importlib import import_module
from typing import Any

from core import __name__ as _core  # Once installed, it is agentic_rag_lab.core.

_NAMES_BY_MODULE = {
    "models.settings": ("Settings", "Endpoint", "from_environment", "load_env_file"),
    "running.specs": ("new_spec", "with_critic", "following"),
    "runs.spec": ("RunSpec", "ToolSpec"),
    "tools.lookup": ("shipped_tool", "source_tool"),
    "tools.definition": ("Tool", "ToolError"),
    "running.runner": ("start", "follow", "finish", "stop"),
    "runs.run": ("Run", "read_run"),
    "runs.cards": ("cards_of",),
    "runs.export": ("as_html", "as_markdown"),
    "watch.handler": ("Watch",),
    "watch.parts": ("chat_model", "embedding_model", "help_with_calls"),
    "course.samples": ("sample_file",),
    "agent.parser.turn": ("parse_turn",),
    "base.messages": ("LabError", "BadInputError"),
}
__all__ = [name for names in _NAMES_BY_MODULE.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"{_core}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
