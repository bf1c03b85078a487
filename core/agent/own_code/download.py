"""The learner's agent as one script, which needs nothing but Python."""

import pprint
from collections.abc import Sequence
from itertools import groupby

from core.base.paths import ASSETS
from core.base.texts import Language
from core.course.samples import SAMPLE_NAMES, SAMPLES
from core.models.settings import OPENAI_MODEL
from core.runs.events import Event, as_written
from core.runs.run import Run

REPLY_LINES = ("thought", "action", "answer", "unreadable")
YOUR_CODE = "def run_agent(question: str) -> str | None: ...  # Your five parts go here.\n"


def replies_of(run: Run) -> list[list[Event]]:
    """The lines that the model wrote, step by step."""
    lines = (line for line in run.events if line.kind in REPLY_LINES)
    return [list(reply) for _, reply in groupby(lines, lambda line: line.step)]


def as_script(parts: Sequence[str], language: Language, recording: Run | None) -> str:
    """It holds the two reports and one recording, and no key or address."""
    replies = [
        (as_written(lines), [(line.tool, line.text) for line in lines if line.kind == "action"])
        for lines in (replies_of(recording) if recording else [])
    ]
    data = {
        "MODEL": OPENAI_MODEL,
        "QUESTION": recording.spec.question if recording else "",
        "RECORDED_MODEL": recording.spec.model.name if recording else "",
        "RECORDED_REPLIES": replies,
        "REPORTS": {name: _paragraphs(name, language) for name in SAMPLE_NAMES},
    }
    template = (ASSETS / "snippets" / "my_react_agent.py").read_text(encoding="utf-8")
    head, _, rest = template.partition("# DATA\n")
    middle, _, tail = rest.partition("# END OF DATA\n")[2].partition(YOUR_CODE)
    values = "".join(
        f"{name} = {pprint.pformat(value, width=100)}\n" for name, value in data.items()
    )
    return head + values + middle + "\n\n".join(f"{part.rstrip()}\n" for part in parts) + tail


def _paragraphs(name: str, language: Language) -> list[str]:
    text = (SAMPLES / language / f"{name}.md").read_text(encoding="utf-8")
    return [part.strip() for part in text.split("\n\n") if not part.lstrip().startswith("#")]
