"""Your tools: the questions, which are typed, uploaded, or drafted by the model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.base.messages import LabError, Progress, message
from core.base.sheets import as_csv
from core.experiments.bench.drafting import draft_spec, read_drafts
from core.experiments.bench.question_sheet import MAX_QUESTIONS, Case, read_questions
from core.experiments.bench.tool_list import MAX_MEGABYTES, NO_TOOL, ToolList
from core.running import runner
from core.running.specs import clean_question
from core.runs.live_run import LiveRun
from core.visitors.kept import Kept
from ui.run.launching import live_button
from ui.screens.your_tools import work
from ui.session.visitor import t, visitor
from ui.shell.sidebar import current_settings
from ui.widgets.fields import one_of
from ui.widgets.html import draw, problems_shown, tag
from ui.widgets.status import Job
from ui.widgets.typed_text import draft_field, drafts, form
from ui.widgets.upload import upload_field

DRAFTING = Job[None]("drafting")


def write_questions(listed: ToolList) -> None:
    names = [*(tool.name for tool in listed.tools), NO_TOOL]
    draw(tag("p", "", t("your_tools.about_questions")))
    own, more = st.columns([3, 2], gap="medium")
    with own:
        table = st.container()  # Above the form, which its toolbar would cover.
        _type_one(names)
        with table:
            _edit_all(names)
        if cases := work.questions():
            data = as_csv([Case._fields, *cases])
            st.download_button(
                t("your_tools.save_questions"), data, "questions.csv", on_click="ignore"
            )
    with more:
        _upload(listed)
        if drafted := work.questions("drafts"):
            _review(drafted, names)
        elif not DRAFTING.follow():
            _offer_drafts(listed)


def _type_one(names: Sequence[str]) -> None:
    with form("bench-question"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            question = draft_field(t("your_tools.question"), "bench-question")
            with st.container(width=170):
                tool = one_of(t("your_tools.wanted_tool"), "bench-wanted", {n: n for n in names})
            added = st.button(t("your_tools.add"), "submit-bench-question")
        with problems_shown():
            if added:
                work.add_questions([Case(clean_question(question), tool)])
                drafts().pop("bench-question", None)
                st.rerun()


def _edit_all(names: Sequence[str]) -> None:
    if not (cases := work.questions()):
        return
    names = list(dict.fromkeys([*names, *(case.tool for case in cases)]))  # such as a|b
    rows = _editor([case._asdict() for case in cases], names, num_rows="delete")
    if (edited := [_case(row) for row in rows]) != cases:
        work.kept()["questions"] = edited
        st.rerun()


def _upload(listed: ToolList) -> None:
    def receive(file: str, data: bytes) -> None:
        work.add_questions(read_questions(data, file, listed))

    label = t("your_tools.upload_questions", limit=MAX_QUESTIONS)
    upload_field(label, "questions", receive, MAX_MEGABYTES, ["csv", "tsv", "txt"])


def _offer_drafts(listed: ToolList) -> None:
    with problems_shown("note"):
        settings = current_settings()
        if live_button(t("your_tools.draft"), settings):
            spec = draft_spec(listed, work.questions(), settings, visitor().language)
            DRAFTING.start(partial(_keep_drafts, runner.start(spec, settings), listed, work.kept()))
            st.rerun()
        draw(tag("p", "aside", t("your_tools.draft_cost")))


def _keep_drafts(live: LiveRun, listed: ToolList, kept: Kept, progress: Progress) -> None:
    run = runner.finish_or_stop(live, progress, message("your_tools.drafting"))
    kept["drafts"] = drafted = read_drafts(run, listed)
    if not drafted:
        raise LabError("bench_no_drafts", cause=run.reason.say(run.spec.language))


def _review(drafted: Sequence[Case], names: Sequence[str]) -> None:
    draw(tag("h2", "", t("your_tools.drafts")), tag("p", "aside", t("your_tools.about_drafts")))
    unticked = work.kept().get("unticked", [])
    shown = [{"keep": case.question not in unticked, **case._asdict()} for case in drafted]
    rows = _editor(shown, names, num_rows="fixed")
    if rows != shown:
        unticked = [_case(row).question for row in rows if not row["keep"]]
        work.kept().update(drafts=[_case(row) for row in rows], unticked=unticked)
    with st.container(horizontal=True, gap="xsmall"):
        accepted, discarded = st.button(t("your_tools.accept")), st.button(t("your_tools.discard"))
    if accepted:
        work.add_questions(_case(row) for row in rows if row["keep"])
    if accepted or discarded:
        work.kept().update(drafts=[], unticked=[])
    if accepted or discarded or rows != shown:
        st.rerun()


def _editor(rows: list[dict[str, Any]], names: Sequence[str], **options: Any) -> Any:
    columns = {
        "keep": st.column_config.CheckboxColumn(t("your_tools.keep")),
        "question": st.column_config.TextColumn(t("your_tools.question"), required=True),
        "tool": st.column_config.SelectboxColumn(t("your_tools.wanted_tool"), options=names),
        # Only a file brings arguments, so most visitors need no such column.
        "arguments": t("your_tools.arguments") if any(row["arguments"] for row in rows) else None,
    }
    # The key changes with the rows, or the editor would apply its old edits to the new ones.
    key = f"bench-editor-{hash(str(rows))}"
    height = min(38 + 35 * len(rows), 285)
    return st.data_editor(rows, height=height, column_config=columns, key=key, **options)


def _case(row: dict[str, Any]) -> Case:
    return Case((row["question"] or "").strip(), row["tool"] or NO_TOOL, row["arguments"] or "")
