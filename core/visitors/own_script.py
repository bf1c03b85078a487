"""A learner's set-up as a LangChain script that needs nothing of this app."""

import re
from collections.abc import Sequence

from core.base.paths import ASSETS
from core.models.settings import BUILTIN, Settings
from core.runs.spec import SearchSpec
from core.visitors.store import Source


def own_script(sources: Sequence[Source], search: SearchSpec, settings: Settings) -> str:
    """It holds no key or address. `repr` keeps a description from being read as code."""
    rows = "".join(f"    {(s.name, s.file, s.description)!r},\n" for s in sources)
    values = {
        "SOURCES": f"[\n{rows}]",
        "CHUNK_SIZE": str(search.chunk_tokens),
        "OVERLAP": str(search.overlap_tokens),
        "K": str(search.k),
    }
    if settings.provider != "builtin":
        values["MODEL"] = repr(settings.model)
    if settings.embeddings not in (BUILTIN, ""):
        values["EMBEDDINGS"] = repr(settings.embeddings)
    template = (ASSETS / "snippets" / "own_agent.py").read_text(encoding="utf-8")
    constant = re.compile(r"^(([A-Z_]+)(?::.*)? = )(.*)", re.MULTILINE)
    return constant.sub(lambda line: line[1] + values.get(line[2], line[3]), template)
