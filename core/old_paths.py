"""Keeps the import paths of release 0.1 working. Nothing in the project uses them."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

# Under `core`: each old module, and the modules that hold its names now.
MOVED = {
    "agent": "agent.strategies",
    "audit.findings": "audit.observations",
    "audit.log": "audit.printed_log audit.printed_calls audit.lines",
    "batch": "experiments.batch",
    "book": "course.book_reports",
    "callbacks": "agent.callbacks models.chat",
    "classroom.line": "classroom.request_queue",
    "classroom.meter": "running.token_meter",
    "cli": "cli.main cli.options",
    "decoding": "base.decoding",
    "doctor": "classroom.setup_check",
    "downloads": "base.downloads",
    "experiments.checks": "experiments.claims.checks",
    "experiments.company": "experiments.claims.company",
    "experiments.cot": "experiments.claims.cot",
    "experiments.descriptions": "experiments.claims.descriptions",
    "experiments.faults": "experiments.claims.break_it",
    "experiments.numbers": "experiments.graders.numbers experiments.graders.numerals",
    "experiments.paths": "experiments.claims.be_the_agent",
    "experiments.plain_vs_agent": (
        "experiments.claims.plain_vs_agent experiments.graders.answers experiments.graders.refusals"
    ),
    "experiments.scorecard": "experiments.claims.scorecard",
    "experiments.symptoms": "experiments.claims.symptoms",
    "experiments.temperature": "experiments.claims.temperature",
    "experiments.tool_count": "experiments.claims.tool_count",
    "export": "runs.export",
    "facts": "course.questions",
    "forks": "running.forks",
    "hub": "base.pinned_models",
    "live": "runs.live_run",
    "messages": "base.messages",
    "models.builtin": "models.builtin.server",
    "models.convert": "models.builtin.convert",
    "models.llama_server": "models.builtin.llama_server",
    "models.prompt_cache": "models.builtin.prompt_cache",
    "models.slots": "models.builtin.slots",
    "own_script": "visitors.own_script",
    "paths": "base.paths",
    "plan": "runs.small_model_help",
    "probabilities": "runs.probabilities",
    "prompts": "runs.prompts",
    "recorder": "experiments.recorder",
    "recordings": "course.recordings",
    "retrieval.chunks": "retrieval.chunk_format",
    "retrieval.collection": "retrieval.index",
    "retrieval.load": "retrieval.readers retrieval.readers.pdf",
    "retrieval.samples": "course.samples",
    "retrieval.tidy": "base.tidy",
    "runner": "running.runner",
    "settings": "models.settings",
    "specs": "running.specs",
    "store": "visitors.store",
    "strategies": "",
    "strategies.call_rules": "agent.call_rules",
    "strategies.critic": "agent.critic",
    "strategies.first_step": "agent.first_step",
    "strategies.labels": "agent.parser.labels",
    "strategies.parsing": "agent.parser.turn",
    "strategies.plain": "agent.plain",
    "strategies.react": "agent.react agent.rules",
    "strategies.script": "agent.script",
    "strategies.tool_calling": "agent.tool_calling",
    "task": "base.background_task",
    "terminal": "cli.terminal",
    "texts": "base.texts",
    "tools.calling": "agent.use_tool",
    "tools.graph_process": "tools.engines.graph_process",
    "tools.graph_server": "tools.engines.graph_server",
    "tools.read_only_sql": "tools.engines.read_only_sql",
    "tools.spreadsheet": "tools.engines.spreadsheet tools.engines.sheet_files tools.engines.cells",
    "tools.tables": "tools.engines.tables",
    "trace": "runs.events runs.spec runs.run",
    "uploads": "visitors.uploads",
    "verdicts": "agent.answer_checks runs.verdict",
}
RENAMED = {"Line": "RequestQueue", "Take": "RecordingKey"}


def _look_up(old: str, name: str) -> object:
    # A real submodule is left to the import system, which asks here first.
    is_submodule = Path(__file__).parent.joinpath(*old.split("."), f"{name}.py").exists()
    if not (name.startswith("_") or is_submodule):
        for new in MOVED[old].split():
            module = import_module(f"core.{new}")
            if RENAMED.get(name, name) in vars(module):
                return getattr(module, RENAMED.get(name, name))
        if f"{old}.{name}" in MOVED:
            return import_module(f"core.{old}.{name}")
    raise AttributeError(f"module 'core.{old}' has no attribute {name!r}")


class OldPaths(MetaPathFinder, Loader):
    """Gives an old module a `__getattr__`, which Python asks for any name that the module lacks."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not fullname.startswith("core.") or fullname.removeprefix("core.") not in MOVED:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if not (spec and spec.origin):  # The file is gone, though its __pycache__ may be left.
            return ModuleSpec(fullname, self, is_package=True)
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        if file := getattr(module, "__file__", None):
            SourceFileLoader(module.__name__, file).exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module.__name__.removeprefix("core."))


def install() -> None:
    sys.meta_path.insert(0, OldPaths())
