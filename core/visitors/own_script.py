"""A learner's set-up as a LangChain script that needs nothing of this app."""

import re
from collections.abc import Sequence

from core.base.paths import ASSETS
from core.models.settings import BUILTIN, Settings
from core.retrieval.library import whole_text
from core.retrieval.readers import PLAIN_TEXT
from core.runs.spec import SearchSpec
from core.visitors.store import Source

# Roughly. The script counts characters, since tiktoken would have to download its vocabulary.
CHARACTERS_A_TOKEN = {"en": 4, "ko": 0.5}


def own_script(
    sources: Sequence[Source], search: SearchSpec, settings: Settings, *, whole: bool = True
) -> str:
    """It holds no key or address. `repr` keeps a description from being read as code.

    Reading Word and Hangul files rightly takes more code than the agent does, so their text is put
    in. A script that is not `whole` is only for show, and leaves that out.
    """
    rows = "".join(f"    {(s.name, s.file, s.description)!r},\n" for s in sources)
    is_korean = any(source.language == "ko" for source in sources)
    tokens = search.korean_chunk_tokens if is_korean else search.chunk_tokens
    per_token = CHARACTERS_A_TOKEN["ko" if is_korean else "en"]
    values = {
        "SOURCES": f"[\n{rows}]",
        "CHUNK_SIZE": str(round(tokens * per_token)),
        "OVERLAP": str(round(search.overlap_tokens * per_token)),
        "K": str(search.k),
    }
    if packed := [s for s in sources if not s.file.lower().endswith((".pdf", *PLAIN_TEXT))]:
        texts = {s.sha256: whole_text(s.document) if whole else "…" for s in packed}
        values["TEXTS"] = repr(texts)
    if settings.provider != "builtin":
        values["MODEL"] = repr(settings.model)
    if settings.embeddings not in (BUILTIN, ""):
        values["EMBEDDINGS"] = repr(settings.embeddings)
    template = (ASSETS / "snippets" / "own_agent.py").read_text(encoding="utf-8")
    constant = re.compile(r"^(([A-Z_]+)(?::.*)? = )(.*)", re.MULTILINE)
    return constant.sub(lambda line: line[1] + values.get(line[2], line[3]), template)
