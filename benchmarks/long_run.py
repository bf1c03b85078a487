"""Whether a process can run all term: python -m benchmarks.long_run [SHARE]

Descriptors, threads and memory should be flat after the first line of each case. SHARE, such as
0.1, makes it shorter.
"""

import gc
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

from core.base.paths import data_folder, home
from core.models.settings import Settings
from core.retrieval.library import add_document
from core.retrieval.search import HybridRetriever, open_retriever
from core.running.specs import search_spec

LINES = 5  # for each case

held: list[HybridRetriever] = []  # as visitors' pages hold theirs


def index_and_search(number: int) -> None:
    path = home() / "notes.txt"
    path.write_text(f"The fee for room {number} is {number * 100} won.", encoding="utf-8")
    held.append(open_retriever(add_document(path), search_spec(Settings()), None))
    for earlier in (number, number // 2):  # The second may have been closed since.
        assert f"room {earlier} " in held[earlier].invoke("What does it cost?")[0].page_content


CASES: dict[str, tuple[int, Callable[[int], None]]] = {"indexes": (200, index_and_search)}


def usage() -> str:
    gc.collect()
    me = psutil.Process()
    return f"{me.num_fds()} descriptors, {me.num_threads()} threads, {me.memory_info().rss / 1e6:.0f} MB"


if __name__ == "__main__":
    share = float(sys.argv[1]) if sys.argv[1:] else 1
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "models").symlink_to(data_folder("models"))
        os.environ["RAG_LAB_HOME"] = folder
        for name, (count, once) in CASES.items():
            each = max(1, round(count * share / LINES))
            for number in range(each * LINES):
                once(number)
                if (number + 1) % each == 0:
                    print(f"{number + 1:5} {name}: {usage()}", flush=True)
