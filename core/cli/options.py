"""What several commands share."""

from pathlib import Path

import click

from core.base.messages import LabError
from core.base.pinned_models import EMBEDDERS
from core.base.texts import Language
from core.cli import terminal
from core.models.settings import BUILTIN, Settings

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON alone.")
source_option = click.option(
    "--source",
    "sources",
    type=(str, Path, str),
    multiple=True,
    metavar="NAME FILE DESCRIPTION",
    help="A document or a table (CSV, XLSX) as a tool, in place of the sample reports.",
)


def has_embedder(settings: Settings, language: Language) -> bool:
    """Try to fetch it. The samples can be searched without it, so being offline is no failure."""
    if settings.embeddings == BUILTIN and EMBEDDERS[language].bytes_missing():
        from core.base.downloads import download

        try:
            download(EMBEDDERS[language], terminal.status)
        except LabError as error:
            terminal.warn(error.message.say(terminal.language()))
            return False
    return True
