"""Documents as people have them, and computers as they are."""

import json
import shutil
import sys
from pathlib import Path

import chromadb
import psutil
import pytest

from core.base.messages import BadInputError
from core.base.optional import MissingPartError
from core.retrieval import databases
from core.retrieval.index import delete_collections
from core.retrieval.keywords import KeywordIndex
from core.retrieval.library import COMMANDS, add_document, copy_of
from core.retrieval.readers import load_pages, read_document
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH
from tests.retrieval.test_documents import pdf, saved

DOCUMENTS = Path(__file__).parents[1] / "data" / "documents"
FEES = "The fee is 5 won."


@pytest.fixture
def search(rag_lab, downloaded, monkeypatch):
    """The best hit's text, and the warnings."""
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "builtin")

    def run(file, query):
        status, out, errors = rag_lab("search", str(DOCUMENTS / file), query, "--json")
        assert status == 0, errors
        return json.loads(out)[0]["hits"][0]["text"], errors

    return run


def test_article_numbers_and_spread_out_letters_are_found(search):
    for file, query, wanted in [
        ("articles.txt", "제5조", "제5조(회비)"),
        ("articles.txt", "제 3 조의 내용은?", "제3조(가입)"),
        ("spaced_letters.pdf", "나루시", "나루시"),
    ]:
        best, errors = search(file, query)
        assert wanted in best and "shares a word" not in errors


def test_an_article_begins_only_at_its_heading():
    texts = ["제5조에 따라", "제5조(회비)를 고친다", "제5조의2(감면) 줄인다", "제15조(해산) 끝낸다"]
    index = KeywordIndex([*texts, "총칙\n제5조 회비는 낸다", "See article 5.", "Article 5. Fees"])
    assert index.begins_an_article("제5조") == [False] * 4 + [True, False, True]
    assert index.begins_an_article("제5조의2").index(True) == 2


def test_only_a_whole_cell_of_single_letters_is_joined():
    text = "성 명: 김나루\n가 람 군 27 나 루 시 139\nT O T A L\n할 수 있는 한 더 본다"
    joined = "성명: 김나루\n가람군 27 나루시 139\nTOTAL\n할 수 있는 한 더 본다"
    assert load_pages(text.encode(), "a.txt") == [joined]


def test_a_picture_that_was_not_read_is_mentioned(search, monkeypatch):
    monkeypatch.setenv("RAG_LAB_EMBEDDINGS", "embed")
    assert "a picture that was not read on page 1" in search("picture.pdf", "학생 회비")[1]
    assert "club.hwp has a picture that was not read." in search("club.hwp", "학생 회비")[1]


@pytest.mark.parametrize("file", ["club.docx", "club.hwp", "club.hwpx"])
def test_word_and_hangul_files(file):
    data = (DOCUMENTS / file).read_bytes()
    (page,), picture_pages = read_document(data, file)
    assert page.startswith("나루 독서회 안내\n\n모임은 매주 목요일 저녁 7시에 엽니다.")
    assert "학생 | 5,000원 | 첫 달은 무료" in " ".join(page.split())
    assert ("|\n\n문의는 사무실로 하세요." in page, picture_pages) == (True, (1,))
    with pytest.raises(BadInputError, match="save it as PDF"):
        read_document(data[:3000], file)


@pytest.fixture
def retriever_of(settings, downloaded):
    def build(text=FEES, progress=lambda *_: None):
        by_meaning = SEARCH["small"].changed(embeddings="embed")
        document = saved("fees.txt", text.encode())
        return open_retriever(document, by_meaning, settings.endpoint, progress)

    return build


DAMAGE = {
    "cut off": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
    "overwritten": lambda data: b"junk" * 999,
    "partly zeroed": lambda data: data[:8192].ljust(len(data), b"\0")[:-1] + b"\0",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_chunks_and_indexes_are_rebuilt(home, retriever_of, damage):
    held = retriever_of()
    databases.kept_open.clear()
    for path in (*home.glob("chunks/*"), *home.glob("indexes/*/*.*"), *home.glob("indexes/*/*/*")):
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    for retriever in (held, retriever_of()):
        assert [hit.page_content for hit in retriever.invoke("cost")] == [FEES]
    assert len(list(home.glob("indexes/*"))) == 1


def test_a_deleted_index_comes_back_only_while_its_document_is_there(home, retriever_of):
    retriever = retriever_of()
    shutil.rmtree(home / "indexes")
    assert retriever.invoke("cost")
    document = add_document(Path("fees.txt"))
    delete_collections(document)
    copy_of(document, COMMANDS).unlink()
    with pytest.raises(BadInputError, match="not found"):
        retriever.invoke("cost")
    assert list(home.glob("indexes/*")) == []


def test_only_a_few_indexes_are_open_however_many_are_held(home, retriever_of, monkeypatch):
    databases.kept_open.clear()
    monkeypatch.setattr(databases, "KEPT_OPEN", 1)
    held = [retriever_of(f"The fee is {fee} won.") for fee in range(3)]
    assert held[0].invoke("cost")[0].page_content == "The fee is 0 won."
    files = [Path(file.path) for file in psutil.Process().open_files()]
    assert len({file for file in files if file.name == "chroma.sqlite3"}) == 1


def test_the_vectors_of_a_large_index_stay_in_sqlite(home):
    from core.retrieval.index import ON_THIS_MACHINE

    with chromadb.PersistentClient(home / "large") as client:
        stored = client.create_collection("large", configuration={"hnsw": ON_THIS_MACHINE})
        stored.add([str(n) for n in range(1100)], [[n, 1] for n in range(1100)])
    for folder in (path for path in (home / "large").iterdir() if path.is_dir()):
        shutil.rmtree(folder)  # as if Chroma had failed to write its own files
    with chromadb.PersistentClient(home / "large") as client:
        assert len(client.get_collection("large").get(include=["embeddings"])["embeddings"]) == 1100


@pytest.fixture
def without(monkeypatch):
    """Makes a package fail to import, and the modules that use it import anew."""

    def remove(package, *users):
        monkeypatch.setitem(sys.modules, package, None)
        for module in users:
            monkeypatch.delitem(sys.modules, f"core.retrieval.{module}", raising=False)

    return remove


@pytest.mark.parametrize("package", ["chromadb", "onnxruntime"])
def test_without_a_part_of_the_search_by_meaning_words_still_match(search, without, package):
    without(package, *["index"] * (package == "chromadb"))
    Path("fees.txt").write_text(FEES, "utf-8")
    best, errors = search(Path("fees.txt").resolve(), "fee")
    assert best == FEES and f"pip install {package}" in errors


@pytest.mark.parametrize(("package", "file"), [("pymupdf", "a.pdf"), ("hwpx", "a.hwp")])
def test_without_a_reader_only_its_own_files_are_refused(without, package, file):
    data = pdf(FEES)
    without(package, "readers.pdf", "readers.hwp")
    with pytest.raises(MissingPartError, match="pip install"):
        load_pages(data, file)
    assert load_pages(FEES.encode(), "a.txt") == [FEES]
