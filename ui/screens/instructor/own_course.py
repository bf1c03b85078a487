"""Instructor: make a course from one's own documents, check it, record it, and save it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.base.messages import LabError, Progress, storage_error
from core.classroom import own_course
from core.classroom.own_course import Draft
from core.classroom.setup_check import Finding
from core.course import archive
from core.course.current import course, shipped
from core.course.folder import Course, read_course
from core.running.specs import MAX_QUESTION_CHARACTERS, clean_question
from core.visitors import store
from ui.screens.documents.sources import add_files, describe_sources
from ui.screens.instructor.chores import chore_button, draw_findings
from ui.session.role import require
from ui.session.visitor import say, t, visitor
from ui.shell.navigation import next_button
from ui.shell.sidebar import current_settings
from ui.widgets.fields import either, text_field
from ui.widgets.html import alert, draw, literal, tag


def make_a_course() -> None:
    steps = {"documents": _documents, "questions": _questions, "finish": _finish, "open": _open}
    _say_what_is_taught()
    step = either(t("course.step"), "course-step", {name: t(f"course.{name}") for name in steps})
    with st.container():  # The fields below keep their places as it comes and goes.
        if problem := st.session_state.pop("course-problem", None):
            alert("problem", say(problem))
    steps[step]()
    if after := {"documents": "questions", "questions": "finish"}.get(step):
        label = t("screen.next", name=t(f"course.{after}"))
        go_on = partial(visitor().fields.update, {"course-step": after})
        st.button(label, "next-step", on_click=go_on, icon=":material/arrow_forward:")
    else:
        next_button(main=False)


def _say_what_is_taught() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        draw(tag("p", "", t("course.taught", title=course().title(visitor().language))))
        if not course().is_shipped:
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
    form, listed = st.columns(2, gap="medium")
    # A new key empties the form, so a refused question stays in it.
    key = f"course-question-{st.session_state.setdefault('course-round', 0)}"
    with form.form(key, border=False):
        st.text_input(t("course.question"), key=f"{key}-text", max_chars=MAX_QUESTION_CHARACTERS)
        st.pills(
            t("course.sources"),
            list(names),
            selection_mode="multi",
            format_func=lambda file: literal(names[file]),
            key=f"{key}-files",
        )
        st.text_area(t("course.facts"), key=f"{key}-facts", placeholder=t("course.facts_hint"))
        st.form_submit_button(t("course.add"), on_click=_add_question, args=(key,), type="primary")
    with listed:
        for number, draft in enumerate(_drafts(), start=1):
            facts = "; ".join(" | ".join(words) for words in draft.facts)
            about = f"{', '.join(draft.sources)}: {facts}" if draft.sources else t("course.none")
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                draw(tag("p", "", f"{number}. {draft.text}"), tag("p", "aside", about))
                forget = partial(visitor().kept("course_questions").pop, draft.text, None)
                st.button(t("own.delete"), f"delete-question-{draft.text}", on_click=forget)


def _add_question(key: str) -> None:
    """It is kept with its files' names, since a tool can be renamed. The same text replaces it."""
    text, files, facts = (st.session_state[f"{key}-{part}"] for part in ("text", "files", "facts"))
    lines = ([word.strip() for word in line.split("|")] for line in facts.splitlines())
    spellings = [words for line in lines if (words := [word for word in line if word])]
    try:
        if spellings and not files:
            raise LabError("course_whose_facts")
        visitor().kept("course_questions")[clean_question(text)] = [files, spellings]
        st.session_state["course-round"] += 1
    except LabError as error:
        st.session_state["course-problem"] = error.message


def _drafts() -> list[Draft]:
    """A deleted document keeps its file's name here, which making the course then refuses."""
    names = {source.file: source.name for source in store.list_sources(visitor().id)}
    return [
        Draft(text, [names.get(file, file) for file in files], facts)
        for text, (files, facts) in visitor().kept("course_questions").items()
    ]


def _finish() -> None:
    me, taught, settings = visitor(), course(), current_settings()
    tools, drafts = [source.tool for source in store.list_sources(me.id)], _drafts()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        title = text_field(t("course.name"), "course-title")
        make = partial(own_course.make, title.strip() or t("course.untitled"), tools, drafts)
        st.button(
            t("course.make"), on_click=_teach, args=(make,), disabled=not drafts, type="primary"
        )
    if taught.is_shipped:
        draw(tag("p", "aside", t("course.about_make")))
        return

    def record(progress: Progress) -> list[Finding]:
        return own_course.record(taught, settings, progress)

    if drafts:
        draw(tag("p", "aside", t("course.make_again")))
    done, total = own_course.recorded_so_far()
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

    def take() -> None:
        if file := st.session_state["course-file"]:
            _teach(lambda: read_course(archive.unpack(file.getvalue(), file.name)))

    st.file_uploader(
        t("course.file"),
        "zip",
        key="course-file",
        max_upload_size=archive.MAX_MEGABYTES,
        on_change=take,
    )


def _teach(chosen: Callable[[], Course]) -> None:
    require("teach")
    me = visitor()
    try:
        if me.chore and me.chore.running:  # It would go on recording into the other course.
            raise LabError("course_busy")
        own_course.teach(chosen())
        me.chore = None
    except LabError as error:
        st.session_state["course-problem"] = error.message
    except OSError as error:
        st.session_state["course-problem"] = storage_error(error).message
