import io
import unicodedata
import zipfile
from pathlib import Path

import pymupdf
import pytest

from core.base.decoding import decode
from core.base.messages import BadInputError
from core.course.samples import SAMPLE_NAMES, sample_document, sample_pdf
from core.retrieval.chunks import chunks_of, cut, shipped_chunks
from core.retrieval.library import add_document
from core.retrieval.marking import passage_boxes
from core.retrieval.readers import load_pages
from core.running.specs import SEARCH
from core.runs.events import Passage

KOREAN = "도서관 안내\n\n열람실은 평일 오전 9시에 문을 엽니다.\n\n연체료는 하루에 100원입니다."
SAMPLES = [(name, language) for name in SAMPLE_NAMES for language in ("en", "ko")]


def pdf(*pages, **options):
    """A page that is None holds only a picture."""
    document = pymupdf.open()
    for text in pages:
        page = document.new_page()
        if text is None:
            page.insert_image(page.rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8), 0))
        else:
            page.insert_text((50, 50), text)
    return document.tobytes(**options)


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(name, content)
    return data.getvalue()


def saved(name, data):
    Path(name).write_bytes(data)
    return add_document(Path(name))


@pytest.mark.parametrize(
    "data",
    [
        KOREAN.encode("utf-8-sig"),
        KOREAN.encode("cp949"),
        KOREAN.encode("utf-16"),
        KOREAN.replace("\n", "\r\n").encode(),
        KOREAN.replace("\n", " \r").encode(),
        unicodedata.normalize("NFD", KOREAN).encode(),
    ],
)
def test_text_as_people_save_it(data):
    assert load_pages(data, "a.txt") == [KOREAN]


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        *((text, "utf-8 utf-8-sig utf-16") for text in ("Reë Güdî-Miçgésü", "€5", "é", "½ año")),
        *((text, "utf-8 utf-8-sig utf-16 cp949") for text in ("서울", "똠방각하,1", "", "①항")),
        ("\x1b[32;1m생각\x1b[0m", "utf-8 cp949"),
        ("a,1\n" * 5000 + "서울,2", "utf-8 cp949"),
        ("# coding: cp1252\n한글", "utf-8 cp949"),
        *((text, "utf-8 cp1252") for text in ("Müller, café, €5", "\u201cIt\u2019s 20°C.\u201d")),
        ("a,1\n" * 5000 + "José,2", "utf-8 cp1252"),
        *((text, "utf-8") for text in ("It\u2019s open.", "20°C")),
        *((text, "utf-8") for text in ("ŷ = 2x", "Příšerně žluťoučký", "mąż, już")),
        ("치킨,피자", "utf-8 cp949"),
        ("치킨", "utf-8"),
        ("ġŲ", "utf-8-sig"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_short_texts_are_decoded_rightly(text, encodings):
    assert {decode(text.encode(each), "a.txt") for each in encodings.split()} == {text}


def test_a_mac_file_name_and_an_upper_case_extension():
    assert saved(unicodedata.normalize("NFD", "내 보고서.PDF"), pdf("Hi")).file == "내 보고서.PDF"


def test_an_owner_password_is_no_obstacle():
    data = pdf("Open to read", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="x")
    assert load_pages(data, "a.pdf") == ["Open to read"]


BAD_FILES = {
    "scanned_pdf": ("a.pdf", pdf(None)),
    "locked_pdf": ("a.pdf", pdf("a", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")),
    "damaged_pdf": ("a.pdf", sample_pdf("usa_ict", "en").read_bytes()[:-3000]),
    "web_page": ("a.pdf", b"<!DOCTYPE html><p>Not found"),
    "not_pdf": ("a.pdf", b"PK\x03\x04"),
    "empty_file": ("a.md", b" \r\n"),
    "not_text": ("a.txt", bytes(range(256)) * 8),
    "file_type": ("a.pptx", b"x"),
    "office_unreadable": ("a.hwp", b"HWP Document File V3.00"),
    "office_locked": ("a.hwpx", zipped("META-INF/manifest.xml", "<odf:encryption-data/>")),
    "unpacks_too_large": ("a.docx", zipped("word/document.xml", bytes(51 * 2**20))),
    "too_many_pages": ("a.pdf", pdf(*[""] * 2001)),
}


@pytest.mark.parametrize("problem", BAD_FILES)
def test_each_bad_file_has_its_own_message(problem):
    with pytest.raises(BadInputError) as raised:
        saved(*BAD_FILES[problem])
    assert raised.value.message.key == f"problem.{problem}"


def test_the_size_limit():
    with Path("big.txt").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    with pytest.raises(BadInputError, match="50 MB"):
        add_document(Path("big.txt"))


def test_chunks_keep_to_their_page_and_empty_pages_are_noted(downloaded):
    document = saved("a.pdf", pdf("One <|endoftext|> page.", None, "Third page."))
    chunks = chunks_of(document, SEARCH["standard"])
    assert [(c.page, c.text) for c in chunks.chunks] == [
        (1, "One <|endoftext|> page."),
        (3, "Third page."),
    ]
    assert chunks.empty_pages == (2,)


def test_a_heading_stays_with_its_paragraph_and_no_word_is_lost(downloaded):
    text = "".join(f"## Topic {n}\n\n{'Some words on it. ' * 20}\n\n" for n in range(4))
    chunks = chunks_of(saved("a.md", text.encode()), SEARCH["small"])
    assert [chunk.text[:10] for chunk in chunks.chunks] == [f"## Topic {n}" for n in range(4)]
    assert " ".join(chunk.text for chunk in chunks.chunks).split() == text.split()
    assert chunks.title == ""


@pytest.mark.parametrize(("name", "language"), SAMPLES)
def test_shipped_samples_match_their_sources(downloaded, name, language):
    path, document = sample_pdf(name, language), sample_document(name, language)
    pages = load_pages(path.read_bytes(), path.name)
    assert 6 <= len(pages) <= 10
    assert (
        " ".join(pages).split()
        == path.with_suffix(".md").read_text("utf-8").replace("# ", "").split()
    )
    for search in SEARCH.values():
        assert shipped_chunks(document, search).exists()
        assert chunks_of(document, search) == cut(document, search)


@pytest.mark.parametrize(("name", "language"), SAMPLES)
def test_every_passage_is_marked_exactly(name, language):
    with pymupdf.open(sample_pdf(name, language)) as report:
        for chunk in chunks_of(sample_document(name, language), SEARCH["small"]).chunks:
            page = report[chunk.page - 1]
            boxes = passage_boxes(page, Passage(file="", **chunk.model_dump()))
            words = [(w[4], pymupdf.Rect(w[:4])) for w in page.get_text("words")]
            marked = [word for word, place in words if any(box.contains(place) for box in boxes)]
            assert marked == chunk.text.split()
