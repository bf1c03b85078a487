"""Reading a course: its mistakes, the ways in which people save it, and the one-file form."""

import io
import unicodedata
import zipfile

import pytest

from core.base.messages import BadInputError
from core.course import archive, current
from core.course.questions import questions
from core.experiments.graders.answers import grade_reply
from tests.course.example import copy_to

SOURCE = '[[source]]\nname = "{}"\nfile = "{}"\ndescription = "About it."\n'
QUESTION = '[[question]]\ntext = "{}"\nsources = ["library"]\n'


@pytest.fixture
def folder(tmp_path):
    return copy_to(tmp_path / "내 코스")


def edit(folder, old, new):
    file = folder / "course.toml"
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('name = "gym"', "name = gym", "line 12"),
        ('name = "gym"', 'name = "Library"', "[[source]] 2, name: “Library” is there twice"),
        ('name = "gym"', 'name = "my gym"', "[[source]] 2, name: a name has"),
        ("description =", "descripton =", "[[source]] 1, descripton: a course has no such key"),
        ('"gym.md"', '"pool.md"', "[[source]] 2, file: the document “pool.md” is not there"),
        ('"gym.md"', '"../outside.md"', "[[source]] 2, file: “../outside.md” is outside"),
        ('"gym.md"', "'..\\outside.md'", "is outside"),
        ('"gym.md"', '"link.md"', "is outside"),
        ('"gym.md"', '"empty.pdf"', "[[source]] 2, file: empty.pdf"),
        ('"gym.md"', '"library.md"', "[[source]] 2, file: “library.md” is there twice"),
        ('["gym"]', '["pool"]', "[[question]] 2, sources: “pool” is not among these: library, gym"),
        ('source = "gym"', 'source = "pool"', "[[question]] 3, facts: “pool”"),
        ('["9 pm"]', '[" "]', "[[question]] 1, facts 1, words 1: this is missing or empty"),
        ('sources = ["library"]\n', "", "[[question]] 1, sources: this is missing"),
        ("title =", "format = 2\ntitle =", "format 2"),
        ("[[question]]", "".join(map(QUESTION.format, range(997))) + "[[question]]", "most 1000"),
    ],
    ids=range(16),
)
def test_a_mistake_gets_one_message_with_its_place(folder, rag_lab, server, old, new, said):
    (folder.parent / "outside.md").write_text("Not the course's.")
    (folder / "empty.pdf").touch()
    if "link.md" in new:
        (folder / "link.md").symlink_to(folder.parent / "outside.md")
    edit(folder, old, new)
    status, output, errors = rag_lab("ask", "--course", str(folder), "When?")
    assert (status, output, errors.count("\n"), server.requests) == (2, "", 1, [])
    assert "course.toml" in errors and said in errors


@pytest.mark.parametrize("command", [["ask", "When?"], ["experiment", "temperature"], ["record"]])
def test_the_variable_is_checked_too(rag_lab, monkeypatch, command):
    monkeypatch.setenv("RAG_LAB_COURSE", "nowhere.zip")
    status, _, errors = rag_lab(*command)
    assert status == 2 and "There is no nowhere.zip. " in errors


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_a_korean_course_as_windows_and_macos_save_it(tmp_path, encoding):
    (tmp_path / unicodedata.normalize("NFD", "도서관.txt")).write_text("금요일은 9시까지", "utf-8")
    written = SOURCE.format("library", "도서관.txt") + QUESTION.format("금요일에는 언제 닫아요?")
    written = (written + "facts = [9]\n").replace("\n", "\r\n")
    (tmp_path / "course.toml").write_bytes(written.encode(encoding))
    course = current.load(tmp_path)
    (id_,) = course.questions
    assert (course.language_for("en"), course.tools("en")[0].document.file) == ("ko", "도서관.txt")
    assert questions(course)[id_].text["en"] == "금요일에는 언제 닫아요?"
    assert grade_reply("9시에 닫습니다.", questions(course)[id_], "ko").outcome == "right"


def test_a_fact_that_names_its_source_must_be_said_of_it(folder):
    course = current.load(folder)
    both = questions(course)[course.questions_for("start")[0]]
    replies = ("Library: 11 am. Gym: 8 am.", "Library: 8 am. Gym: 11 am.", "At 8 am and 11 am.")
    outcomes = [grade_reply(reply, both, "en").outcome for reply in replies]
    assert outcomes == ["right", "wrong", "ungraded"]


def test_ids_follow_the_material_and_not_the_facts(folder):
    before = set(current.load(folder).questions)
    edit(folder, '"9 pm"', '"nine"')
    assert set(current.load(folder).questions) == before
    (folder / "gym.md").write_text("The gym has closed.")
    assert not set(current.load(folder).questions) & before


def test_a_saved_course_holds_only_the_course(folder, tmp_path):
    (folder / ".env").write_text("OPENAI_API_KEY=secret")
    (tmp_path / "saved.zip").write_bytes(archive.pack(current.load(folder)))
    opened = current.load(tmp_path / "saved.zip")
    assert {path.name for path in opened.folder.iterdir()} == {
        "course.toml",
        "library.md",
        "gym.md",
    }
    assert opened.questions == current.load(folder).questions


@pytest.mark.parametrize("member", ["../course.toml", "/course.toml", "notes.txt", None])
def test_a_zip_that_is_no_course_is_refused(home, member):
    data = io.BytesIO(b"PK cut off")
    if member:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
            file.writestr(member, "")
    with pytest.raises(BadInputError, match=r"saved\.zip"):
        archive.unpack(data.getvalue(), "saved.zip")
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("encoding", "form", "slash"), [("cp949", "NFC", "\\"), ("utf-8", "NFD", "/")]
)
def test_a_zip_opens_as_windows_and_macos_make_it(tmp_path, encoding, form, slash):
    folder = copy_to(tmp_path / "course")
    edit(folder, "gym.md", "자료/체육관.md")
    real = unicodedata.normalize(form, f"수업{slash}자료{slash}체육관.md").encode(encoding)
    top = real.partition(slash.encode())[0]
    # zipfile would write these names in UTF-8 and say so, so they are put in afterwards.
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        file.write(folder / "gym.md", "X" * len(real))
        for name in ("course.toml", "library.md"):
            file.write(folder / name, f"{'Y' * len(top)}/{name}")
    packed = data.getvalue().replace(b"X" * len(real), real)
    packed = packed.replace(b"Y" * len(top) + b"/", top + slash.encode())
    (tmp_path / "saved.zip").write_bytes(packed)
    opened = current.load(tmp_path / "saved.zip")
    assert opened.source("gym", "en").path.read_bytes() == (folder / "gym.md").read_bytes()
    for damaged in (packed[:-40], packed[:200] + b"????" + packed[204:]):
        with pytest.raises(BadInputError, match="damaged"):
            archive.unpack(damaged, "saved.zip")


def test_a_translation_must_keep_the_outline(tmp_path):
    (tmp_path / "course.toml").touch()
    edit(copy_to(tmp_path / "ko"), 'sources = ["gym"]', 'sources = ["library"]')
    copy_to(tmp_path / "en")
    with pytest.raises(BadInputError, match="the same sources, questions and facts"):
        current.load(tmp_path)
