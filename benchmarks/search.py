"""How often the default search has a right page in its top four, on the book's two Korean PDFs.

python -m benchmarks.search FOLDER_WITH_THE_PDFS [QUERIES.jsonl ...]
"""

import json
import sys
from pathlib import Path

from core.models.settings import BUILTIN
from core.retrieval.library import add_document
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH

QUERIES = Path(__file__).parent / "data" / "search"


def misses(folder: Path, queries: Path) -> tuple[list[str], int]:
    cases = [json.loads(line) for line in queries.read_text(encoding="utf-8").splitlines()]
    search = SEARCH["standard"].changed(embeddings=BUILTIN)

    retrievers = {
        file: open_retriever(add_document(folder / file), search, None)
        for file in {case["file"] for case in cases}
    }
    missed = []
    for case in cases:
        pages = [hit.metadata["page"] for hit in retrievers[case["file"]].invoke(case["query"])]
        if not set(pages) & set(case["pages"]):
            missed.append(f"{case['query']}: wanted {case['pages']}, got {pages}")
    return missed, len(cases)


def main() -> None:
    for queries in [Path(name) for name in sys.argv[2:]] or sorted(QUERIES.glob("*.jsonl")):
        missed, total = misses(Path(sys.argv[1]), queries)
        print(f"{queries.stem}: {total - len(missed)} of {total}")
        for miss in missed:
            print(f"  {miss}")


if __name__ == "__main__":
    main()
