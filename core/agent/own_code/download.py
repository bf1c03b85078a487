"""The learner's agent as one script, which needs nothing but Python."""

import pprint
import re
from collections.abc import Sequence
from itertools import groupby

from core.agent.own_code.checks import ANSWERS, found
from core.base.paths import ASSETS
from core.base.texts import Language
from core.course.samples import SAMPLE_NAMES, SAMPLES
from core.models.settings import OPENAI_MODEL
from core.runs.events import Event, as_written
from core.runs.run import Run

REPLY_LINES = ("thought", "action", "answer", "unreadable")
YOUR_CODE = "def run_agent(question: str) -> str | None: ...  # Your five parts go here.\n"
# Not read with `ast`: the learner's Python can be newer than the one that runs the lab.
FUTURE = re.compile(r"^from +__future__ +import *(?:\([^)]*\)|[\w ,]+);? *", re.MULTILINE)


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
        "TRIAL_RESULT": found("{report}", "{query}"),
        "TRIAL_REPLY": ANSWERS,
    }
    template = (ASSETS / "snippets" / "my_react_agent.py").read_text(encoding="utf-8")
    head, _, rest = template.partition("# DATA\n")
    middle, _, tail = rest.partition("# END OF DATA\n")[2].partition(YOUR_CODE)
    values = "".join(
        f"LAB_{name} = {pprint.pformat(value, width=100)}\n" for name, value in data.items()
    )
    code = "\n\n".join(f"{part.rstrip()}\n" for part in parts)
    # Python takes a __future__ import only at the top of a file.
    futures = "".join(f"{line}\n" for line in FUTURE.findall(code))
    head = head.replace("import json", f"{futures}import json")
    return head + values + middle + FUTURE.sub("", code) + tail


def _paragraphs(name: str, language: Language) -> list[str]:
    text = (SAMPLES / language / f"{name}.md").read_text(encoding="utf-8")
    return [part.strip() for part in text.split("\n\n") if not part.lstrip().startswith("#")]
