"""The `rag-lab` entry point: starts Streamlit for `serve`, and hands the rest to core/cli.py."""

import sys
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
def serve(port: int | None) -> None:
    """Serve the app on this machine. This is the default command."""
    from streamlit.web.cli import main as streamlit

    options = [f"--server.port={port}"] if port else []
    streamlit(["run", str(ROOT / "app.py"), *options], prog_name="streamlit")


def main() -> None:
    # Installed, this folder is a package, but its modules import each other as in a checkout.
    sys.path.insert(0, str(ROOT))
    from core.cli import commands, run_command

    commands.add_command(serve)
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("--port"):
        arguments = ["serve", *arguments]
    sys.exit(run_command(arguments))


if __name__ == "__main__":
    main()
