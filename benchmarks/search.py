"""How often a search returns a right page, on the book's two Korean PDFs.

python -m benchmarks.search FOLDER_WITH_THE_PDFS [QUERIES.jsonl ...]
"""

import json
import sys
from pathlib import Path

from core.models.settings import BUILTIN
from core.retrieval.library import add_document
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH
from core.runs.spec import SearchSpec
from core.small_model.search_help import with_search_help

QUERIES = Path(__file__).parent / "data" / "search"
DEFAULT, BEST_ONLY = SEARCH["standard"], SEARCH["small"].changed(k=1)
SEARCHES = {
    "top four": DEFAULT,
    "best short chunk": BEST_ONLY,
    "best short chunk, reranked": BEST_ONLY.changed(rerank=True),
}


def misses(folder: Path, queries: Path, search: SearchSpec = DEFAULT) -> tuple[list[str], int]:
    cases = [json.loads(line) for line in queries.read_text(encoding="utf-8").splitlines()]
    search = search.changed(embeddings=BUILTIN)

    retrievers = {
        file: with_search_help(open_retriever(add_document(folder / file), search, None))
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
        for name, search in SEARCHES.items():
            missed, total = misses(Path(sys.argv[1]), queries, search)
            print(f"{queries.stem}, {name}: {total - len(missed)} of {total}")
            for miss in missed:
                print(f"  {miss}")


if __name__ == "__main__":
    main()
