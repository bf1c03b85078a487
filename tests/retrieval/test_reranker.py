"""The reranker, with its real weights."""

from dataclasses import replace

import pytest

from benchmarks.answers import SETS
from core.base.pinned_models import RERANKER, downloads
from core.classroom.setup_check import examine
from core.course.folder import shipped
from core.course.samples import sample_document
from core.models.settings import Settings
from core.retrieval.library import add_document
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH, new_spec
from core.small_model.own_documents import on_own_documents
from core.small_model.reranker import open_reranker
from core.small_model.search_help import with_search_help

BY_MEANING = SEARCH["small"].changed(embeddings="builtin")


def test_it_finds_a_passage_that_the_search_alone_misses(downloaded):
    letter = add_document(SETS["tuning"] / "en_6" / "sedgemoy.txt")
    query = "what colour is the warning light when the river is running too fast?"
    alone, reranked = (
        with_search_help(open_retriever(letter, search, None)).invoke(query)
        for search in (BY_MEANING, BY_MEANING.changed(rerank=True))
    )
    assert not any("purple" in hit.page_content for hit in alone)
    assert "purple" in reranked[0].page_content


def test_it_reads_korean_and_a_passage_of_any_length(downloaded):
    passages = [
        "도서관 대출은 5권까지입니다.",
        "열람실 운영은 밤 10시까지입니다.",
        "주차 안내. " * 2000,
    ]
    assert open_reranker().scores("도서관은 몇 시에 닫나요?", passages).argmax() == 1


def test_a_close_second_and_a_lone_passage_keep_their_score(downloaded):
    close = [
        "On weekdays the library closes at ten in the evening.",
        "On Sundays the library closes at five in the afternoon.",
    ]
    assert open_reranker().scores("When does the library close?", close).min() > 0.5
    assert list(open_reranker().scores("Anything?", close[:1])) == [1]


def test_the_search_goes_on_and_says_so_where_it_cannot_be_fetched(monkeypatch):
    monkeypatch.setattr(downloads, "locked", True)
    said, search = [], SEARCH["small"].changed(rerank=True)
    alone = open_retriever(sample_document("usa_ict", "en"), search, None)
    retriever = with_search_help(alone, progress=lambda told, _: said.append(told.key))
    assert "notice.not_reranked" in said
    assert retriever.invoke("main laws")[0].metadata["page"] == 4


@pytest.mark.parametrize(
    ("changes", "reranked"),
    [({}, True), ({"embeddings": ""}, False), ({"provider": "endpoint", "prompt": "small"}, False)],
)
def test_only_the_built_in_model_on_own_documents_gets_it(changes, reranked):
    spec = new_spec("When?", replace(Settings(), **changes))
    assert "rerank" not in spec.model_dump()["search"]
    assert on_own_documents(spec).search.rerank == reranked


def test_the_doctor_names_it_among_the_built_in_models_downloads():
    assert any(RERANKER.name in found.message.say("en") for found in examine(Settings(), shipped()))
