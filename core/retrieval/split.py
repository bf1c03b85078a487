"""Cuts pages into chunks, counted in tiktoken's GPT-2 tokens as in the chapter."""

import re
from collections import Counter
from pathlib import Path

import tiktoken
from langchain_text_splitters import RecursiveCharacterTextSplitter
from tiktoken.load import data_gym_to_mergeable_bpe_ranks
from tiktoken_ext.openai_public import r50k_pat_str

from core.base.downloads import download
from core.base.loaded_once import loaded_once
from core.base.messages import Progress, message
from core.base.pinned_models import GPT2_VOCABULARY
from core.base.texts import language_of
from core.retrieval.chunk_format import Chunk, Chunks
from core.retrieval.readers import UNREADABLE
from core.runs.spec import SearchSpec

# Cut between paragraphs if possible; else between sentences or bullets, lines, words, letters.
SEPARATORS = [r"\n\n", r"(?<=[.!?])\s|\n(?=[•*-] )", r"\n", " ", ""]
# A short line without a full stop. It belongs with the paragraph below it.
HEADING = re.compile(r"^(.{0,59}[^.!?|\n])\n\n", re.MULTILINE)
# A heading keeps its line, and so does a table's row. Other line ends are where the paper ended.
KEPT_LINE_END = re.compile(r" \n|(?<=\|)\n+|\n+(?=\|)")


@loaded_once
def encoding(folder: Path) -> tiktoken.Encoding:
    """Built from the hub's copy: tiktoken's own download host is blocked in many schools."""
    ranks = data_gym_to_mergeable_bpe_ranks(str(folder / "merges.txt"), str(folder / "vocab.json"))
    return tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})


def split_pages(pages: list[str], search: SearchSpec, progress: Progress) -> Chunks:
    gpt2 = encoding(download(GPT2_VOCABULARY, progress))
    language = language_of(" ".join(pages))
    splitter = RecursiveCharacterTextSplitter(
        SEPARATORS,
        is_separator_regex=True,
        chunk_size=search.korean_chunk_tokens if language == "ko" else search.chunk_tokens,
        chunk_overlap=search.overlap_tokens,
        length_function=lambda text: len(gpt2.encode_ordinary(text)),
    )
    chunks = []
    for number, page in enumerate(pages, start=1):
        progress(message("doing.chunking"), (number - 1) / len(pages))
        page = HEADING.sub(r"\1 \n", page)  # Of the same length, so positions stay true.
        start = 0
        for piece in splitter.split_text(page):
            start = page.index(piece, start)
            text = "\n".join(" ".join(line.split()) for line in KEPT_LINE_END.split(piece))
            chunks.append(Chunk(page=number, start=start, text=text))
            start += 1 if search.overlap_tokens else len(piece)
    return Chunks(
        language=language,
        title=title_of(pages),
        chunks=tuple(chunks),
        contents_pages=contents_pages(pages),
        empty_pages=tuple(number for number, page in enumerate(pages, start=1) if not page),
        # One such letter is most often a bullet.
        unreadable_pages=tuple(
            n for n, page in enumerate(pages, start=1) if UNREADABLE * 2 in page
        ),
    )


def title_of(pages: list[str]) -> str:
    """The document's first line, unless that is a sentence or the first of several sections."""
    first, *rest = next(page for page in pages if page).splitlines()
    level = first.partition(" ")[0]
    has_siblings = set(level) == {"#"} and any(line.startswith(f"{level} ") for line in rest)
    is_heading = len(first) <= 70 and not first.endswith((".", "!", "?", "|"))
    return first.lstrip("# ") if is_heading and not has_siblings else ""


def contents_pages(pages: list[str]) -> tuple[int, ...]:
    """Pages that are mostly short lines which stand again on other pages: lists of headings."""
    lines = [
        {re.sub(r"[\W\d_①-⑳Ⅰ-Ⅻ]", "", line).lower() for line in page.splitlines()} - {""}
        for page in pages
    ]
    pages_with = Counter(line for page in lines for line in page)
    return tuple(
        number
        for number, page in enumerate(lines, start=1)
        for repeated in [[line for line in page if pages_with[line] > 1 and len(line) < 60]]
        if len(repeated) >= 4 and sum(map(len, repeated)) >= 0.6 * sum(map(len, page))
    )
