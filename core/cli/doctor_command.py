"""`rag-lab doctor` checks the set-up."""

import click

from core.classroom import setup_check
from core.cli import terminal
from core.cli.options import json_flag
from core.models.settings import Settings, from_environment
from core.visitors.roles import serves_guests


@click.command()
@click.option("--prepare", is_flag=True, help="First download and build all that is missing.")
@json_flag
def doctor(prepare: bool, as_json: bool) -> int:
    """Check the set-up, with one small request to the model."""
    settings = Settings() if serves_guests() else from_environment()  # Guests bring their model.
    settings.check()
    if prepare:
        setup_check.prepare(settings, terminal.status)
        terminal.status.clear()
    marks = {True: "ok", None: "later", False: "failed"}
    findings = [
        {"status": marks[finding.good], "text": finding.message.say(terminal.language())}
        for finding in setup_check.examine(settings)
    ]
    if as_json:
        terminal.show_json({"checks": findings})
    else:
        terminal.show("\n".join("{status:7}{text}".format(**finding) for finding in findings))
    return int(any(finding["status"] == "failed" for finding in findings))
