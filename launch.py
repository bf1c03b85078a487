"""The `rag-lab` entry point: starts Streamlit for `serve`, and hands the rest to core/cli/."""

import sys
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent
CLASS_PORT = 8501
CLASS_OPTIONS = (
    *("--server.address=0.0.0.0", "--server.headless=true", "--logger.hideWelcomeMessage=true"),
)


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--classroom", is_flag=True, help="Let students on the local network in, by a code.")
@click.option("--new-class", is_flag=True, help="With --classroom: new codes, no tokens spent.")
def serve(port: int | None, classroom: bool, new_class: bool) -> None:
    """Serve the app on this machine. This is the default command."""
    from streamlit.web.cli import main as streamlit

    options = [f"--server.port={port}"] if port else []
    if new_class and not classroom:
        raise click.UsageError("--new-class goes with --classroom.")
    if classroom:
        from core.classroom.room import open_room
        from core.cli.terminal import announce

        announce(open_room(port or CLASS_PORT, new=new_class))
        # Streamlit's own welcome would ask an outside service for this machine's address.
        options = [f"--server.port={port or CLASS_PORT}", *CLASS_OPTIONS]
    streamlit(["run", str(ROOT / "app.py"), *options], prog_name="streamlit")


def main() -> None:
    # Installed, this folder is a package, but its modules import each other as in a checkout.
    sys.path.insert(0, str(ROOT))
    from core.cli import terminal

    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--classroom", "--new-class")):
        arguments = ["serve", *arguments]
    if arguments[0] == "serve":  # It need not wait for what the other commands import.
        sys.exit(terminal.run(serve, arguments[1:], "rag-lab serve"))
    from core.cli.main import commands, run_command

    commands.add_command(serve)
    sys.exit(run_command(arguments))


if __name__ == "__main__":
    main()
