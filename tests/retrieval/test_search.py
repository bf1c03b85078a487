from pathlib import Path

import pytest

from benchmarks.search import QUERIES, misses
from core.base.paths import ROOT
from core.course.folder import shipped
from core.course.questions import questions
from core.course.samples import FILES, sample_document, sample_file
from core.retrieval.keywords import without_title_words
from core.retrieval.readers import load_pages
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH
from tests.retrieval.test_documents import pdf, saved

BOOK = ROOT.parent / "shared" / "book"
USA, JAPAN = sample_document("usa_ict", "en"), sample_document("japan_ict", "en")


def searching(embeddings, style="small"):
    return SEARCH[style].changed(embeddings=embeddings)


@pytest.mark.parametrize(("language", "query"), [("en", "main laws"), ("ko", "주요 법령은")])
def test_samples_are_searched_with_nothing_downloaded(home, language, query):
    retriever = open_retriever(sample_document("usa_ict", language), searching(None), None)
    assert retriever.invoke(query)[0].metadata["page"] == 4
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("language", "query", "wanted"),
    [("en", "extortion by hackers", "ransomware"), ("ko", "어린 학생 노트북", "GIGA")],
)
def test_the_embedders_find_by_meaning(downloaded, language, query, wanted):
    retriever = open_retriever(sample_document("japan_ict", language), searching("builtin"), None)
    assert wanted.lower() in retriever.invoke(query)[0].page_content.lower()


def test_among_few_chunks_a_slight_lead_in_meaning_does_not_outweigh_the_words(downloaded):
    news = open_retriever(sample_document("news_search", "en"), searching("builtin"), None)
    assert "Firefinch" in news.invoke("what chip was announced this morning?")[0].page_content


def test_sources_never_mix_and_an_index_is_built_once(server, settings):
    usa = open_retriever(USA, searching("embed"), settings.endpoint)
    open_retriever(JAPAN, searching("embed"), settings.endpoint)
    assert all(isinstance(text, str) for text in server.embedded)
    server.script()
    again = open_retriever(USA.changed(file="사본.pdf"), searching("embed"), settings.endpoint)
    assert server.embedded == []
    assert sorted(again.distances("laws", 1000)) == list(range(len(usa.passages)))
    assert again.keywords is usa.keywords
    assert again.invoke("laws")[0].metadata["file"] == "사본.pdf"


def test_an_index_that_was_cut_off_is_never_used(server, settings, monkeypatch):
    monkeypatch.setattr("core.retrieval.index.BATCH", 10)

    def cut_off(doing, share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_retriever(USA, searching("embed"), settings.endpoint, cut_off)
    retriever = open_retriever(USA, searching("embed"), settings.endpoint)
    assert len(retriever.distances("laws", 1000)) == len(retriever.passages)


def test_new_content_under_an_old_name(downloaded):
    for fee in ("5", "9"):
        document = saved("fees.txt", f"The fee is {fee} won.".encode())
        hits = open_retriever(document, searching("builtin"), None).invoke("fee")
        assert [(h.page_content, h.metadata["page"]) for h in hits] == [
            (f"The fee is {fee} won.", 1)
        ]


def test_a_contents_page_does_not_come_first(downloaded):
    topics = ["Late fees", "Opening hours", "Study rooms", "Lost cards"]
    body = "\nThe desk on the first floor can tell you more about this on any working day."
    contents = "\n".join(f"{topic} ..... {page}" for page, topic in enumerate(topics, start=2))
    pages = [f"{topic}{body[: 50 + 5 * n]}" for n, topic in enumerate(topics)]
    document = saved("a.pdf", pdf("Contents\n" + contents, *pages))
    retriever = open_retriever(document, searching("builtin"), None)
    assert retriever.invoke("late fees and opening hours")[0].metadata["page"] in (2, 3)


@pytest.mark.parametrize(
    ("query", "title", "topic"),
    [
        ("Skerrow ferry pets", "Skerrow Ferries", "pets"),
        ("솔마루수목원의 입장료", "솔마루수목원 이용 안내", "입장료"),
        ("Skerrow", "Skerrow Ferries", "Skerrow"),
        ("pets", "", "pets"),
    ],
)
def test_the_sources_own_name_is_not_the_topic(query, title, topic):
    assert without_title_words(query, title) == topic


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_reports_hold_every_fact_of_the_question_bank(language):
    pages = {
        name: load_pages(path.read_bytes(), path.name)
        for name in FILES
        for path in [sample_file(name, language)]
    }
    for question in map(questions(shipped()).get, shipped().questions):
        for fact in question.fact:
            page = f"[p.{fact.page}] {pages[fact.tool][fact.page - 1]}"
            assert fact.is_in(page, language), fact.label
            assert not fact.is_in(question.text[language], language), fact.label


@pytest.mark.skipif(not BOOK.exists(), reason="The book's PDFs may not be shipped.")
def test_the_books_reports(downloaded):
    missed, total = misses(BOOK, Path(QUERIES) / "tuning.jsonl")
    assert 1 - len(missed) / total >= 0.93, missed
