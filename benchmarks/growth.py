"""Time and memory at the usual size and at ten times that: python -m benchmarks.growth [WORD]

Work that grows in step with its input shows a factor near 10. WORD picks the cases that have it.
"""

import os
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from core.agent.answer_checks import unsupported
from core.agent.parser.turn import parse_turn
from core.audit.findings import audit
from core.audit.log import read_log
from core.base.messages import BadInputError
from core.models.settings import Settings
from core.retrieval.keywords import KeywordIndex
from core.retrieval.readers import load_pages
from core.running.specs import new_spec
from core.runs.events import Event
from core.runs.live_run import LiveRun
from core.runs.run import ModelCall
from core.small_model.text_calls import calls_in_text
from core.tools.engines.spreadsheet import read_sheet
from core.visitors import store

Work = Callable[[], object]
Case = Callable[[int], Work]  # Makes the input, at so many times the usual size.


def reading(read: Callable[[str], object], opening: str, piece: str) -> Case:
    """Ten times is the longest reply that a run takes."""
    return lambda times: partial(read, opening + piece * (times * 10_000 // len(piece)) + "!")


def saving_a_run(times: int) -> Work:
    """Each call keeps its whole prompt, so the run itself grows as the square of its steps."""
    spec, found = new_spec("Which laws?", Settings()), "A passage. " * 100

    def work() -> None:
        live = LiveRun(spec, partial(store.save_run, "benchmark"))
        for step in range(1, 8 * times + 1):
            live.add_call(ModelCall(step=step, request={"messages": [found * (2 + step)]}))
            live.add_event(Event(kind="thought", author="model", text="Hm.", step=step))
            live.add_event(Event(kind="action", author="model", text="laws", step=step))
            live.add_event(Event(kind="observation", author="tool", text=found, step=step))
        live.end("stopped")

    return work


def auditing(log: str) -> None:
    with suppress(BadInputError):  # A refusal has to be quick too.
        audit(read_log(log), {"search": "The fee is 52.7 won a day. " * (len(log) // 27)})


def tabling(text: str) -> None:
    with suppress(BadInputError):
        read_sheet(text.encode(), "a.csv")


def indexing(text: str) -> None:
    KeywordIndex(load_pages(text.encode(), "a.txt"))


def numbered(read: Callable[[str], object], opening: str, piece: str, size: int) -> Case:
    """`piece` has a slot for its number, so that no two are the same."""
    return lambda times: partial(
        read, opening + "".join(map(piece.format, range(times * size // len(piece))))
    )


STEP = "Thought: a\nAction: search\nAction Input: {0}\nObservation: The fee is {0} won a day.\n"
CALL = '{{"action": "search", "action_input": "{0}"}}\nObservation: The fee is {0} won.\n'
parse = partial(parse_turn, tool_names=["search"])
check = partial(unsupported, known=["It is 52.7. " * 300])
CASES: dict[str, Case] = {
    "reply: spaces": reading(parse, "Action", " "),
    "reply: underscores": reading(parse, "Action", "_"),
    "reply: many labels": reading(parse, "", "Thought: a\nAction: None\n"),
    "reply: spaces, as a tool call": reading(calls_in_text, "[", " "),
    "plain check: blank lines": reading(check, "So", "\n"),
    "plain check: numbers": reading(check, "", "1, "),
    "saving a run (8 steps)": saving_a_run,
    "log: ReAct steps (30 kB)": numbered(auditing, "", STEP, 30_000),
    "log: JSON steps (30 kB)": numbered(auditing, "", CALL, 30_000),
    "log: spaces": reading(auditing, "Action", " "),
    "log: underscores": reading(auditing, "Action", "_"),
    "log: unclosed calls": reading(auditing, "", '<tool>{"action": Invoking: `a` with `'),
    "table: rows (300 kB)": numbered(
        tabling, "name,fee,share\n", 'n{0},"1,{0:03}",{0}%\n', 300_000
    ),
    "table: spaces in a cell": reading(tabling, "a,b\n1,x", " "),
    "table: ragged": lambda times: partial(tabling, "a," * 99 * times + "\n1" * 5000 * times),
    "document: words (100 kB)": numbered(
        indexing, "", "제{0}조(회비) The fee is {0} won.\n", 100_000
    ),
    "document: single letters": reading(indexing, "", "가 "),
}


def measure(work: Work) -> tuple[float, float]:
    """Milliseconds of CPU, and megabytes at the peak. Tracing slows it, so it runs twice."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000, peak / 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["RAG_LAB_HOME"] = home
        for name in (name for name in CASES if "".join(sys.argv[1:2]) in name):
            (usual, small), (slow, large) = (measure(CASES[name](times)) for times in (1, 10))
            factor = slow / max(usual, 0.01)
            print(
                f"{name:32} {usual:7.1f} -> {slow:7.1f} ms (x{factor:.0f})"
                f"  {small:6.1f} -> {large:6.1f} MB",
                flush=True,
            )
