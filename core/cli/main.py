"""The `rag-lab` command, which hands over to one of the others."""

from collections.abc import Sequence

import click

from core.cli import terminal
from core.cli.ask_command import ask
from core.cli.audit_command import audit_log
from core.cli.check_command import check
from core.cli.doctor_command import doctor
from core.cli.experiment_command import experiment
from core.cli.record_command import record
from core.cli.search_command import search
from core.cli.tool_command import tool
from core.cli.tools_command import tools

commands = click.Group(
    "commands",
    [ask, audit_log, check, doctor, experiment, record, search, tool, tools],
    help="Agentic RAG Lab: watch a ReAct agent search documents.",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def run_command(arguments: Sequence[str]) -> int:
    return terminal.run(commands, arguments)
