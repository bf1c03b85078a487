"""What a document says is what is read, and a small file cannot take the computer over."""

import io
import json
import re
import zipfile
from collections import deque
from pathlib import Path

import openpyxl
import pymupdf
import pytest
from hwpx import HwpxDocument

from core.base import child_process
from core.base.messages import BadInputError, LabError
from core.retrieval.chunks import chunks_name, chunks_of
from core.retrieval.library import whole_text
from core.retrieval.marking import passage_boxes
from core.retrieval.readers import layout, load_pages, read_document
from core.retrieval.search import open_retriever
from core.running.specs import SEARCH
from core.runs.events import Passage
from core.tools.engines.spreadsheet import read_sheet
from core.visitors import limits, store, uploads
from tests.retrieval.test_documents import saved

DOCUMENTS = Path(__file__).parents[1] / "data" / "documents"
GUEST = "guest-ann"


def changed(data, part, old, new):
    """An office file with a pattern in one of its parts replaced."""
    data = data if isinstance(data, bytes) else (DOCUMENTS / data).read_bytes()
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w", 8, True, 1) as copy:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(part):
                content, count = re.subn(old.encode(), lambda _: new.encode(), content)
                assert count
            copy.writestr(name, content)
    return out.getvalue()


def docx(body):
    return changed("auto_numbers.docx", "document.xml", "<w:p>.*</w:p>", body)


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def refusal(work, *arguments):
    with pytest.raises(LabError) as caught:
        work(*arguments)
    return caught.value.message.key.removeprefix("problem.")


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("fused_digits.docx", "3-5 working days.\n\nThe pool closes above 10⁴ bacteria"),
        ("auto_numbers.docx", "\n제2조 (예약) 가마는"),
        ("header_only_fact.docx", "Policy VS-14, in force from 1 March 2026"),
        ("plain_namespace.docx", "The ferry leaves at 7:40 on weekdays."),
        ("tracked_deletion.hwpx", "보증금은 8000원이다"),
        ("merged_cells.hwpx", "| 청소년 | | 5000 | 2000 |"),
        ("table_cells.pdf", "| Loft | 30 | | 55 |"),
        ("club.hwp", "엽니다.[1]"),
    ],
)
def test_documents_that_people_have(file, wanted):
    (page,) = load_pages((DOCUMENTS / file).read_bytes(), file)
    assert page.count(wanted) == 1


@pytest.mark.parametrize(
    ("runs", "wanted"),
    [
        (f"<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{run(8)}</w:ins>", "8"),
        (run(5, "<w:vanish/>") + run(8, '<w:vanish w:val="0"/>'), "8"),
        (run(5, "<w:strike/>") + run(8), "~~5~~8"),
        (f'{run(3)}<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>{run(5)}', "3±5"),
        (f'{run(3)}<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>{run(5)}', "3 5"),
        (run(101) + run(2, '<w:vertAlign w:val="subscript"/>'), "101₂"),
        (run("3\u20115, 8\uf0b49"), "3-5, 8 9"),
    ],
)
def test_digits_that_stand_apart_in_word_stay_apart(runs, wanted):
    assert load_pages(docx(f"<w:p>{runs}</w:p>"), "a.docx") == [wanted]


@pytest.mark.parametrize(
    ("counter", "label"),
    [("ganada", "나."), ("decimalEnclosedCircle", "②."), ("lowerRoman", "ii."), ("decimal", "2.")],
)
def test_a_lists_labels_are_as_word_shows_them(counter, label):
    data = changed("auto_numbers.docx", "numbering.xml", "제%1조", "%1.")
    (page,) = load_pages(changed(data, "numbering.xml", "decimal", counter), "a.docx")
    assert f"\n{label} (예약)" in page


def test_a_hangul_files_margins_raised_digits_and_cells_merged_across():
    document = HwpxDocument.new()
    raised = document.styles.ensure_run(script="sup")
    document.add_paragraph("세균 10").add_run("4", char_pr_id_ref=raised)
    table = document.add_table(2, 3)
    table.set_cell_text(0, 0, "합계")
    table.set_cell_text(0, 2, "9")
    table.merge_cells(0, 0, 0, 1)
    document.page.set_header(text="규정 VS-14")
    document.page.set_footer(text="- 1 -")
    assert load_pages(document.to_bytes(), "a.hwpx") == ["세균 10⁴\n\n| 합계 | | 9 |\n\n규정 VS-14"]


@pytest.mark.parametrize(("is_ruled", "turn"), [(False, 0), (True, 0), (True, 90)])
def test_a_pdfs_cells_stay_under_their_headings_in_a_passage(downloaded, is_ruled, turn):
    page = (document := pymupdf.open()).new_page()
    for y, row in enumerate([("Room", "Day", "Night"), ("Loft", "", "55"), ("Den", "10", "")], 2):
        for x, cell in enumerate(row, start=1):
            page.insert_text((x * 100 + 5, y * 30 + 20), cell)
            if is_ruled:
                page.draw_rect((x * 100, y * 30, x * 100 + 100, y * 30 + 30))
    page.insert_text((217.5, 135.5), "4", fontsize=7)
    page.set_rotation(turn)
    (chunk,) = chunks_of(saved("a.pdf", document.tobytes()), SEARCH["small"]).chunks
    assert chunk.text == "| Room | Day | Night |\n| Loft | | 55 |\n| Den | 10⁴ | |"
    assert passage_boxes(page, Passage(file="", **chunk.model_dump()))


def scan(*stamps):
    document = pymupdf.open()
    for stamp in stamps:
        page = document.new_page()
        page.insert_image(page.rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8), 0))
        page.insert_text((300, 800), stamp)
    return document.tobytes()


def test_a_scan_is_known_by_its_stamps():
    assert refusal(load_pages, scan("1", "- 2 -", "Page 3 of 3"), "a.pdf") == "scanned_pdf"
    assert read_document(scan(*["Scanned with a phone"] * 3), "a.pdf").picture_pages == (1, 2, 3)


def test_a_font_that_does_not_name_its_letters_is_refused_or_told_of(downloaded):
    data = (DOCUMENTS / "no_unicode_map.pdf").read_bytes()
    assert refusal(load_pages, data, "a.pdf") == "unreadable_font"
    document, told = pymupdf.open(stream=data), []
    document.new_page().insert_text((50, 50), "Parking is free.")
    words_only = SEARCH["small"].changed(embeddings=None)
    open_retriever(
        saved("a.pdf", document.tobytes()), words_only, None, lambda m, _: told.append(m)
    )
    assert [m.values["pages"] for m in told if m.key == "notice.unreadable_pages"] == ["1"]


def test_what_an_older_reader_made_of_a_file_is_not_used(home, downloaded):
    document = saved("a.docx", (DOCUMENTS / "fused_digits.docx").read_bytes())
    (text,) = home.glob("documents/*.json")
    text.unlink()
    old = {"format": 2, "language": "en", "title": "", "contents_pages": [], "empty_pages": []}
    old["chunks"] = [{"page": 1, "start": 0, "text": "35 working days"}]
    (home / "chunks").mkdir()
    name = chunks_name(document, SEARCH["small"]).rpartition("-v")[0]
    (home / "chunks" / f"{name}-v2.json").write_text(json.dumps(old))
    assert "3-5 working days" in chunks_of(document, SEARCH["small"]).chunks[0].text
    text.write_text('[["As it was stored."], []]')
    assert whole_text(document) == "As it was stored."


def workbook(last_row):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A7"] = "n", 1
    book.save(data := io.BytesIO())
    far = f'<row r="{last_row}"><c r="A{last_row}"'
    return changed(data.getvalue(), "sheet1.xml", '<row r="7"><c r="A7"', far)


def test_a_small_file_that_claims_a_huge_size_is_refused():
    assert refusal(read_sheet, workbook(2_000_000_000), "a.xlsx") == "too_many_cells"
    span = '<w:tcPr><w:gridSpan w:val="20000000"/></w:tcPr>'
    wide = docx(f"<w:tbl><w:tr><w:tc>{span}<w:p>{run(1)}</w:p></w:tc></w:tr></w:tbl>")
    assert refusal(load_pages, wide, "a.docx") == "csv_too_wide"
    wide = changed("merged_cells.hwpx", "section0.xml", 'colCnt="4"', 'colCnt="20000000"')
    assert refusal(load_pages, wide, "a.hwpx") == "csv_too_wide"
    long = docx(f"<w:p>{run('a' * (layout.MAX_CHARACTERS + 1))}</w:p>")
    assert refusal(load_pages, long, "a.docx") == "too_much_text"


@pytest.mark.parametrize(
    ("module", "limit"), [(limits, "READING_SECONDS"), (child_process, "MAX_MEGABYTES")]
)
def test_a_guests_reading_stops_at_its_limit(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0.01)
    assert refusal(uploads.set_table, GUEST, "a.xlsx", workbook(1_000_000)) == "too_hard_to_read"
    assert store.list_sources(GUEST, tables=True) == []


def test_a_guests_quota_counts_the_text_but_no_file_of_the_wrong_kind(home, monkeypatch):
    monkeypatch.setattr(limits.FILE_JOBS, "_uses", deque())
    for add in [uploads.add, uploads.set_table] * limits.FILE_JOBS.each:
        with pytest.raises(BadInputError, match="not a kind"):
            add(GUEST, "a.png", b"x")
    monkeypatch.setattr(limits.UPLOADED, "each", 0.1)
    first, second = (docx(f"<w:p>{run(word * 15_000)}</w:p>") for word in ("one ", "two "))
    assert uploads.add(GUEST, "a.docx", first) == "added"
    assert refusal(uploads.add, GUEST, "b.docx", second) == "uploaded_each"
    assert len(list(home.glob("uploads/*"))) == 2
