"""Runs a notebook from top to bottom: python -m scripts.run_notebook ko FOLDER

It uses the model that the environment names, and prints what each cell printed or answered. The
folder gets the notebook with its outputs, and the files that it saves.
"""

import os
from pathlib import Path
from typing import Any

import click
import nbformat
from nbclient import NotebookClient

from core.base.paths import ROOT
from core.base.texts import LANGUAGES, Language
from core.course.notebook import notebook_file


def execute(notebook: Any, folder: Path, lab: Path = ROOT, **hooks: Any) -> None:
    """The kernel imports the lab from the folder `lab`, so the first cell installs nothing."""
    client = NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}, **hooks)
    client.execute(env=os.environ | {"PYTHONPATH": str(lab)})


def printed_by(cell: Any) -> str:
    outputs = (out for out in cell.get("outputs", ()) if out.get("name") != "stderr")
    texts = (out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs)
    return "\n".join(text.strip() for text in texts)


@click.command(help=__doc__)
@click.argument("language", type=click.Choice(LANGUAGES))
@click.argument("folder", type=Path)
def main(language: Language, folder: Path) -> None:
    def report(cell: Any, **_: Any) -> None:
        click.echo(f"[{cell.id}] {printed_by(cell)}")

    folder.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.read(notebook_file(language), as_version=4)
    try:
        execute(notebook, folder, on_cell_executed=report)
    finally:
        nbformat.write(notebook, folder / notebook_file(language).name)


if __name__ == "__main__":
    main()
