import unicodedata

import pytest

from core.base.texts import LANGUAGES
from core.experiments.claims import descriptions
from core.experiments.claims.descriptions import CLAUSES
from core.experiments.description_check import overlaps, parts_of

VAGUE, PRECISE = descriptions.chapter_pair()


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_names_the_parts_of_every_built_description(language):
    for condition in descriptions.builder(language).conditions:
        for tool in descriptions.tools_for(condition, language):
            assert parts_of(tool.description) == set(CLAUSES) & set(condition.split("_")), tool


@pytest.mark.parametrize(
    ("description", "parts"),
    [
        ("", set()),
        ("Provides information.", set()),
        ("정보를 제공합니다.", set()),
        ("Use this tool.", set()),
        ("japan report", {"does"}),
        ("Korean tax law. Don't use it for US law.", {"does", "not"}),
        (
            "일본의 ICT 시장 동향 정보를 제공합니다. 일본 ICT 관련 질문은 이 도구를 쓰세요.",
            {"does", "when"},
        ),
        (unicodedata.normalize("NFD", "환불 규정이 궁금할 때 쓰세요"), {"when"}),
    ],
)
def test_parts_of_what_learners_write(description, parts):
    assert parts_of(description) == parts


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("condition", "is_heavy"),
    [(VAGUE, True), ("overlap", True), (PRECISE, False), ("builder_does_when_examples_not", False)],
)
def test_overlap_of_the_lessons_own_pairs(language, condition, is_heavy):
    (found,) = overlaps([tool.description for tool in descriptions.tools_for(condition, language)])
    assert found.is_heavy == is_heavy, found


def test_a_word_is_shared_whatever_its_case_or_particle():
    assert overlaps(["일본의 ICT 정책", "ict, 일본을 포함"])[0].words == ["일본", "ICT"]
