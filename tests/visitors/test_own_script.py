import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from core.course.samples import sample_pdf
from core.retrieval.library import add_document
from core.running.specs import SEARCH
from core.visitors.own_script import own_script
from core.visitors.store import Source
from tests.openai_server import calling

DESCRIPTION = 'The "US" report.\nIt\'s {here} \\1'


@pytest.fixture
def run_script(server, settings, monkeypatch):
    """With only the chat server's address: no key, and no way to fetch a vocabulary."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "")  # so that what the script sets is undone
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delattr("tiktoken.get_encoding")
    monkeypatch.setattr(sys, "argv", ["my_agent.py", "Which laws?"])

    def run(file, language, *queries, embeddings="builtin"):
        source = Source(file, add_document(Path(file)).sha256, language, "report", DESCRIPTION)
        script = own_script([source], SEARCH["standard"], replace(settings, embeddings=embeddings))
        assert "core." not in script.replace("langchain_core.", "")
        assert settings.endpoint.key not in script
        Path("my_agent.py").write_text(script, "utf-8")
        server.script(calling(*(("report", {"query": each}) for each in queries)), "The 1996 act.")
        runpy.run_path(str(Path("my_agent.py").resolve()), run_name="__main__")
        return [turn["content"] for turn in server.requests[1]["messages"][-len(queries) :]]

    return run


@pytest.mark.parametrize(
    ("language", "query", "wanted", "embeddings"),
    [
        ("en", "main laws Section 230", "Section 230", "builtin"),
        ("ko", "반도체법은", "반도체법", "builtin"),
        ("en", "main laws Section 230", "p.", "test-embedder"),
    ],
)
def test_a_learners_script_needs_only_what_the_page_used(
    run_script, server, capsys, language, query, wanted, embeddings
):
    shutil.copy(sample_pdf("usa_ict", language), "미국 보고서.pdf")
    (found,) = run_script("미국 보고서.pdf", language, query, embeddings=embeddings)
    assert found.startswith("[미국 보고서.pdf p.") and wanted in found
    assert server.requests[0]["tools"][0]["function"]["description"] == DESCRIPTION
    assert bool(server.embedded) == (embeddings != "builtin")
    assert capsys.readouterr().out.endswith("The 1996 act.\n")


def test_the_script_on_a_short_text_and_on_queries_that_find_nothing(run_script):
    Path("메모.markdown").write_text("도서관은 금요일에 9시까지 엽니다.", "cp949")
    found, *nothing = run_script("메모.markdown", "ko", "금요일", "otters", "?")
    assert ("9시까지" in found, nothing) == (True, ["(no results)"] * 2)


@pytest.mark.parametrize(
    ("file", "query", "wanted"),
    [
        ("fused_digits.docx", "refund", "3-5 working days"),
        ("tracked_deletion.hwpx", "보증금", "보증금은 8000원"),
        ("club.hwp", "학생", "| 학생 | 5,000원 |"),
    ],
)
def test_the_script_has_word_and_hangul_files_as_the_app_read_them(run_script, file, query, wanted):
    shutil.copy(Path(__file__).parents[1] / "data" / "documents" / file, file)
    assert wanted in run_script(file, "ko", query)[0]
    Path(file).write_bytes(b"Another edition")
    with pytest.raises(SystemExit, match="has changed"):
        runpy.run_path(str(Path("my_agent.py").resolve()), run_name="__main__")
