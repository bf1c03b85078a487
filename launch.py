"""The `rag-lab` entry point: starts Streamlit for `serve`, and hands the rest to core/cli/."""

import gc
import os
import sys
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent
SHARED_PORT = 8501
SERVE_FLAGS = ("--port", "--classroom", "--new-class", "--public", "--course")
# Streamlit's own welcome would ask an outside service for this machine's address.
SHARED_OPTIONS = ("--server.headless=true", "--logger.hideWelcomeMessage=true")
EVERY_NETWORK = "0.0.0.0"


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--classroom", is_flag=True, help="Let students on the local network in, by a code.")
@click.option("--new-class", is_flag=True, help="With --classroom: new codes, no tokens spent.")
@click.option("--public", is_flag=True, help="Serve strangers, who never get your key or model.")
@click.option("--course", envvar="RAG_LAB_COURSE", metavar="FOLDER", help="Teach from your own.")
def serve(
    port: int | None, classroom: bool, new_class: bool, public: bool, course: str | None
) -> None:
    """Serve the app on this machine. This is the default command."""
    gc.disable()  # Imports leave little garbage. ui/session/server.py turns it on again.
    from streamlit.web.cli import main as streamlit

    from core.base.messages import BadInputError
    from core.cli.course_option import open_course
    from core.visitors.roles import serves_guests

    if new_class and not classroom:
        raise click.UsageError("--new-class goes with --classroom.")
    if public:
        os.environ["RAG_LAB_PUBLIC"] = "1"
    if classroom and serves_guests():
        raise BadInputError("public_class")
    open_course(course)

    options = [f"--server.port={port}"] if port else []
    if classroom or serves_guests():
        port = port or SHARED_PORT
        address = os.environ.get("STREAMLIT_SERVER_ADDRESS") or EVERY_NETWORK
        options = [f"--server.port={port}", f"--server.address={address}", *SHARED_OPTIONS]
        if classroom:
            _open_class(port, new=new_class)
    streamlit(["run", str(ROOT / "app.py"), *options], prog_name="streamlit")


def _open_class(port: int, *, new: bool) -> None:
    from core.classroom.port_lock import take_port
    from core.classroom.room import open_room
    from core.cli.terminal import announce

    announce(open_room(port, new=new, joins=take_port(port, new_class=new)))


def main() -> None:
    from core.cli import terminal

    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(SERVE_FLAGS):
        arguments = ["serve", *arguments]
    if arguments[0] == "serve":  # It need not wait for what the other commands import.
        sys.exit(terminal.run(serve, arguments[1:], "rag-lab serve"))
    from core.cli.main import commands, run_command

    commands.add_command(serve)
    sys.exit(run_command(arguments))


if __name__ == "__main__":
    main()
