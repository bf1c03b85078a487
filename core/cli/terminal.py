"""What commands print: results on standard output, progress on standard error."""

import io
import json
import locale
import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from core.base.messages import BadInputError, LabError, Message, Notice, storage_error
from core.base.texts import Language, text
from core.classroom.room import Room
from core.experiments.batch import Batch
from core.models.settings import Settings, load_env_file
from core.running import forks, runner
from core.runs.cards import cards_of
from core.runs.events import Event
from core.runs.live_run import LiveRun
from core.runs.run import Run

# Text from a model or a document must not be able to steer the terminal.
# The second half is the marks that turn the direction of writing, and the line separators.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def language() -> Language:
    """Windows sets neither variable, and calls its locale Korean_Korea."""
    name = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.setlocale(locale.LC_CTYPE)
    return "ko" if name.lower().startswith("ko") else "en"


def show(result: str) -> None:
    print(CONTROL.sub("", result), flush=True)


def show_json(result: object) -> None:
    # Escapes keep it whole on a console that lacks some characters, such as CP949.
    written = json.dumps(result, indent=1, ensure_ascii=sys.stdout.encoding.lower() != "utf-8")
    print(CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", written))


def warn(warning: str) -> None:
    status.clear()
    print(CONTROL.sub("", warning), file=sys.stderr, flush=True)


class Status:
    """One line that rewrites itself on a terminal. In a log it is a line for each tenth."""

    def __init__(self) -> None:
        self.width = 0
        self.logged: set[tuple[str, int]] = set()

    def __call__(self, doing: Message, share: float | None) -> None:
        line = doing.say(language()) + ("" if share is None else f" {share:.0%}")
        mark = (doing.text, int((share or 0) * 10))
        if sys.stderr.isatty() and not isinstance(doing, Notice):
            self.rewrite(line)
        elif mark not in self.logged:
            self.logged.add(mark)
            warn(line)

    def rewrite(self, line: str) -> None:
        if sys.stderr.isatty():
            columns = shutil.get_terminal_size().columns - 1
            room = columns if line.isascii() else columns // 2  # Hangul is two columns wide.
            line = " ".join(CONTROL.sub("", line).split())[-room:]
            print(f"\r{' ' * self.width}\r{line}", end="", file=sys.stderr, flush=True)
            self.width = columns if line else 0

    def clear(self) -> None:
        if self.width:
            self.rewrite("")


status = Status()


def watch(live: LiveRun, *, print_events: bool) -> Run:
    """Follow a run to its end. Ctrl-C stops it, and keeps the steps so far."""
    printed = 0
    try:
        for now in runner.follow(live):
            for event in now.run.events[printed:]:
                if event.message:
                    warn(event.message.say(language()))
                elif print_events:
                    status.clear()
                    show(describe(event))
            printed = len(now.run.events)
            if now.doing:
                status(now.doing, now.share)
            elif now.call:
                status.rewrite(now.call.reply or text("doing.reading", language()))
    except KeyboardInterrupt:
        runner.stop(live)
    status.clear()
    return live.snapshot.run


def watch_batch(batch: Batch, settings: Settings) -> bool:
    """Run a batch, and say whether it was completed. Ctrl-C stops it, and keeps its results."""
    with suppress(KeyboardInterrupt):
        batch.finish(settings, status)
    status.clear()
    if batch.missing():
        warn(batch.why_unfinished.say(language()))
    return not batch.missing()


def announce(room: Room) -> None:
    import segno

    first, *others = room.join_links()
    show(text("room.join", language(), link=first, code=room.codes.student))
    if others:
        show(text("room.other_networks", language(), links="  ".join(others)))
    segno.make_qr(first).terminal(compact=True, border=2)
    link = f"http://127.0.0.1:{room.port}/instructor?instructor={room.codes.instructor}"
    show(text("room.instructor", language(), link=link))


def describe(event: Event) -> str:
    """The labels are the chapter's own, so they stay English."""
    lines = []
    for card in cards_of(event):
        words = card.words(language())
        words = words.replace("\n\n", "\n") if card.kind == "observation" else words
        author = f"[{card.author}]".ljust(8)
        lines.append(f"{author}{card.label('en')}: " + words.replace("\n", "\n" + " " * 8))
    return "\n".join(lines)


def why_it_ended(run: Run) -> str:
    way = forks.way_on(run)
    option = f" {text(f'option.{way}', language())}" if way in ("more_time", "more_steps") else ""
    return f"{run.ending}: {run.reason.say(language())}{option}"


def run(command: click.Command, arguments: Sequence[str], name: str = "rag-lab") -> int:
    """Returns the exit status. A failure is one message, with no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        load_env_file()
        return int(command(arguments, prog_name=name, standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 1
    except (LabError, OSError) as error:
        failure = error if isinstance(error, LabError) else storage_error(error)
        warn(failure.message.say(language()))
        return 2 if isinstance(failure, BadInputError) else 1
