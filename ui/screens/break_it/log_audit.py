"""Break it: a pasted log, drawn as a trace, with what is wrong in it."""

import streamlit as st

from core.audit.findings import Audit, Finding, audit
from core.audit.log import read_log_file
from core.base.messages import LabError
from core.course.samples import sample_tools
from core.retrieval.library import whole_text
from core.runs.live_run import Snapshot
from core.runs.run import Run
from core.visitors import store
from ui.run.trace_view import TraceView
from ui.session.player import Player
from ui.session.visitor import say, t, visitor
from ui.widgets.html import alert, draw, tag

MOST_FINDINGS = 30


def audit_a_log() -> None:
    me = visitor()
    with st.expander(
        t("audit.paste"), expanded=not me.audit, key=f"paste-{me.audit and me.audit.run.id}"
    ):
        _form()
    if not me.audit:
        return
    run, findings, checked = me.audit
    player = me.players.setdefault(run.id, Player(shown=findings[0].place + 1 if findings else 1))
    stage, side = st.columns([3, 2], gap="medium")
    with stage.container(gap="xsmall", key="stage"):
        view = TraceView(Snapshot(run), player)
        with st.container(horizontal=True, gap="xsmall"):
            view.controls()
        view.stage()
    with side.container(gap="xsmall"):
        draw(tag("h2", "", t("audit.findings", count=len(findings))))
        for number, finding in enumerate(findings[:MOST_FINDINGS]):
            _draw_finding(run, finding, number, player)
        if len(findings) > MOST_FINDINGS:
            alert("note", t("audit.more", count=MOST_FINDINGS))
        draw(tag("p", "aside", t("audit.authors"), " ", "" if checked else t("finding.no_sources")))


def _form() -> None:
    me = visitor()
    own = {source.file: source.tool for source in store.list_sources(me.id)}
    samples = {
        f"{t('audit.sample')} {name}": tool for name, tool in sample_tools(me.language).items()
    }
    tools = own | samples
    with st.form("audit", border=False):
        log = st.text_area(
            t("audit.log"),
            height=200,
            key="log",
            placeholder=t("audit.example"),
            persist_state="session",
        )
        chosen = st.multiselect(t("audit.sources"), list(tools), placeholder=t("audit.no_sources"))
        if not st.form_submit_button(t("audit.run"), type="primary"):
            return
    try:
        run = read_log_file(log.encode(errors="replace"), "log")
        texts: dict[str, str] = {}
        for tool in (tools[name] for name in chosen):
            assert tool.document
            texts[tool.name] = f"{texts.get(tool.name, '')}\n{whole_text(tool.document)}"
        me.audit = Audit(run, audit(run, texts), bool(texts))
        me.players.pop(run.id, None)
    except LabError as error:
        alert("problem", say(error.message))
        return
    st.rerun()


def _draw_finding(run: Run, finding: Finding, number: int, player: Player) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        draw(tag("div", "alert problem", tag("code", "", finding.kind), " ", say(finding.message)))
        st.button(
            t("audit.show"),
            f"finding-{number}",
            on_click=player.go_to,
            args=(run, finding.place + 1),
        )
