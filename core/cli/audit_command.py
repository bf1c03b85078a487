"""`rag-lab audit` checks a saved run or a log."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.audit.findings import audit, scope
from core.audit.log import read_log_file
from core.base.texts import text
from core.cli import terminal
from core.cli.options import json_flag, source_option
from core.retrieval.library import add_document, read_file, whole_text
from core.running.specs import check_names
from core.runs.run import MAX_RUN_MEGABYTES


@click.command("audit")
@click.argument("file", type=Path)
@source_option
@json_flag
def audit_log(file: Path, sources: Sequence[tuple[str, Path, str]], as_json: bool) -> None:
    """Check a saved Run or an agent's log. With sources, also check its Observations."""
    check_names([name for name, _, _ in sources])
    run = read_log_file(*read_file(file, MAX_RUN_MEGABYTES))
    texts = {name: whole_text(add_document(path)) for name, path, _ in sources}
    language = terminal.language()
    found = [
        {"kind": each.kind, "text": each.message.say(language), "step": run.events[each.place].step}
        for each in audit(run, texts)
    ]
    checked = "\n".join(line.say(language) for line in scope(run, texts))
    if as_json:
        terminal.warn(checked)
        terminal.show_json({"findings": found})
    else:
        lines = ["{kind}: {text}".format(**finding) for finding in found]
        terminal.show("\n".join([*(lines or [text("finding.none", language)]), "", checked]))
