"""Instructor: make a course from one's own documents, check it, record it, and save it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.base.messages import LabError, Message, Progress, storage_error
from core.classroom import own_course
from core.classroom.own_course import Draft
from core.classroom.room import current_room
from core.classroom.setup_check import Finding
from core.course import archive
from core.course.current import course
from core.course.folder import Course, read_course, shipped
from core.experiments.recorder import recorded_so_far
from core.running.specs import clean_question
from core.visitors import store
from ui.screens.documents.sources import add_files, describe_sources
from ui.screens.instructor.chores import CHORE, chore_button, draw_findings
from ui.session.role import require
from ui.session.transient import Transient, answers_kept
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.shell.sidebar import current_settings
from ui.widgets.fields import either, some_of, text_field
from ui.widgets.html import alert, draw, literal, tag
from ui.widgets.typed_text import draft_field, drafts, form
from ui.widgets.upload import upload_field

PROBLEM: Transient[Message | None] = Transient("course-problem", lambda: None, "tab")


def make_a_course() -> None:
    steps = {"documents": _documents, "questions": _questions, "finish": _finish, "open": _open}
    _say_what_is_taught(course())
    step = either(t("course.step"), "course-step", {name: t(f"course.{name}") for name in steps})
    with st.container():  # The fields below keep their places as it comes and goes.
        if problem := PROBLEM.pop():
            alert("problem", say(problem))
    steps[step]()
    if after := {"documents": "questions", "questions": "finish"}.get(step):
        label = t("screen.next", name=t(f"course.{after}"))
        go_on = partial(answers_kept("fields").update, {"course-step": after})
        st.button(label, "next-step", on_click=go_on, icon=":material/arrow_forward:")
    else:
        next_button(main=False)


def _say_what_is_taught(taught: Course) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        draw(tag("p", "", t("course.taught", title=taught.title(visitor().language))))
        if not taught.has_every_lesson:
            st.button(t("course.back"), on_click=_teach, args=(shipped,))


def _documents() -> None:
    draw(tag("p", "aside", t("course.about_documents")))
    add_files()
    describe_sources(store.list_sources(visitor().id))


def _questions() -> None:
    names = {source.file: source.name for source in store.list_sources(visitor().id)}
    if not names:
        alert("note", t("course.no_documents"))
        return
    writing, listed = st.columns(2, gap="medium")
    with writing, form("course-question"):
        text = draft_field(t("course.question"), "course-question")
        sources = {file: literal(name) for file, name in names.items()}
        files = some_of(t("course.sources"), "course-files", sources)
        hint = t("course.facts_hint")
        facts = draft_field(t("course.facts"), "course-facts", lines=3, placeholder=hint)
        if st.button(t("course.add"), "submit-course-question", type="primary"):
            _add_question(text, files, facts)
            st.rerun()
    with listed:
        for number, draft in enumerate(_drafts(), start=1):
            facts = "; ".join(" | ".join(words) for words in draft.facts)
            about = f"{', '.join(draft.sources)}: {facts}" if draft.sources else t("course.none")
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                draw(tag("p", "", f"{number}. {draft.text}"), tag("p", "aside", about))
                forget = partial(visitor().kept("course_questions").pop, draft.text, None)
                st.button(t("documents.delete"), f"delete-question-{draft.text}", on_click=forget)


def _add_question(text: str, files: list[str], facts: str) -> None:
    """It is kept with its files' names, since a tool can be renamed. The same text replaces it."""
    lines = ([word.strip() for word in line.split("|")] for line in facts.splitlines())
    spellings = [words for line in lines if (words := [word for word in line if word])]
    try:
        if spellings and not files:
            raise LabError("course_whose_facts")
        visitor().kept("course_questions")[clean_question(text)] = [files, spellings]
        drafts().update({"course-question": "", "course-facts": ""})
        visitor().fields["course-files"] = []
    except LabError as error:
        PROBLEM.set(error.message)


def _drafts() -> list[Draft]:
    """A deleted document keeps its file's name here, which making the course then refuses."""
    names = {source.file: source.name for source in store.list_sources(visitor().id)}
    return [
        Draft(text, [names.get(file, file) for file in files], facts)
        for text, (files, facts) in visitor().kept("course_questions").items()
    ]


def _finish() -> None:
    me, taught, settings = visitor(), course(), current_settings()
    tools, asked = [source.tool for source in store.list_sources(me.id)], _drafts()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        title = text_field(t("course.name"), "course-title")
        make = partial(own_course.make, title.strip() or t("course.untitled"), tools, asked)
        st.button(
            t("course.make"), on_click=_teach, args=(make,), disabled=not asked, type="primary"
        )
    if not taught.keeps_recordings:
        draw(tag("p", "aside", t("course.about_make")))
        return

    def record(progress: Progress) -> list[Finding]:
        return own_course.record(taught, settings, progress)

    if asked:
        draw(tag("p", "aside", t("course.make_again")))
    done, total = recorded_so_far(taught)
    draw(tag("p", "", t("course.about_record", model=settings.model_spec.name, done=done, n=total)))
    with st.container(horizontal=True, gap="xsmall"):
        chore_button(t("course.check"), partial(own_course.check_facts, taught))
        chore_button(t("course.record"), record)
        file = partial(archive.pack, taught)
        st.download_button(t("course.save"), file, "course.zip", on_click="ignore")
    draw_findings()
    draw(
        tag("p", "aside", t("course.about_restart")),
        tag("pre", "raw", f'python run.py serve --course "{taught.folder}"'),
    )


def _open() -> None:
    draw(tag("p", "aside", t("course.about_open")))

    def receive(file: str, data: bytes) -> None:
        _teach(lambda: read_course(archive.unpack(data, file)))

    upload_field(t("course.file"), "course", receive, archive.MAX_MEGABYTES, ["zip"])


def _teach(chosen: Callable[[], Course]) -> None:
    require("teach")
    try:
        if CHORE.running:  # It would go on recording into the other course.
            raise LabError("course_busy")
        own_course.teach(chosen())
        CHORE.drop()
        if room := current_room():
            room.share_course()
    except LabError as error:
        PROBLEM.set(error.message)
    except OSError as error:
        PROBLEM.set(storage_error(error).message)
