"""Break it: a pasted log, drawn as a trace, with what is wrong in it."""

from collections.abc import Iterable

import streamlit as st

from core.audit.findings import Audit, Finding, audit, scope
from core.audit.log import read_log_file
from core.audit.sample_logs import SAMPLES, sample_runs
from core.base.messages import LabError
from core.course.samples import sample_tools
from core.retrieval.library import whole_text
from core.runs.live_run import Snapshot
from core.runs.run import Run
from core.runs.spec import ToolSpec
from core.visitors import store
from ui.run.trace_view import PLAYERS, TraceView
from ui.session.player import Player
from ui.session.transient import Transient
from ui.session.visitor import say, t, visitor
from ui.widgets.fields import some_of
from ui.widgets.html import alert, draw, literal, tag
from ui.widgets.typed_text import draft_field, drafts, offer_back

MOST_FINDINGS = 30
AUDIT: Transient[Audit | None] = Transient("audit", lambda: None)  # of the log that they pasted


def audit_a_log() -> None:
    _sample_buttons()
    done = AUDIT.get()
    with st.expander(t("audit.paste"), expanded=not done, key=f"paste-{done and done.run.id}"):
        _form()
    if not done:
        return
    run, findings = done.run, done.findings
    player = PLAYERS.get().setdefault(
        run.id, Player(shown=findings[0].place + 1 if findings else 1)
    )
    stage, side = st.columns([3, 2], gap="medium")
    with stage.container(gap="xsmall", key="stage"):
        TraceView(Snapshot(run), player).stage()
    with side.container(gap="xsmall"):
        draw(tag("h2", "", t("audit.findings", count=len(findings))))
        for number, finding in enumerate(findings[:MOST_FINDINGS]):
            _draw_finding(run, finding, number, player)
        if len(findings) > MOST_FINDINGS:
            alert("note", t("audit.more", count=MOST_FINDINGS))
        draw(*(tag("p", "aside", line) for line in (*map(say, done.scope), t("audit.authors"))))


def _sample_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(t("audit.samples"), width="content")
        runs = sample_runs(visitor().language)
        for name, run in runs.items():
            if st.button(t(f"audit.sample_{name}")):
                logs = [SAMPLES[each].write(runs[each]) for each in runs]
                log = SAMPLES[name].write(run)
                if (typed := drafts().get("log", "")) not in logs:
                    offer_back("log", typed)
                drafts()["log"] = log
                _audit(log, run.spec.tools)


def _form() -> None:
    me = visitor()
    own = {source.file: source.tool for source in store.list_sources(me.id)}
    samples = {
        f"{t('audit.sample')} {name}": tool for name, tool in sample_tools(me.language).items()
    }
    tools = own | samples
    log = draft_field(
        t("audit.log"), "log", lines=6, placeholder=t("audit.example"), max_chars=None
    )
    chosen = some_of(t("audit.sources"), "audit-sources", {name: literal(name) for name in tools})
    if st.button(t("audit.run"), "audit-log", type="primary"):
        _audit(log, (tools[name] for name in chosen))


def _audit(log: str, tools: Iterable[ToolSpec]) -> None:
    try:
        run = read_log_file(log.encode(errors="replace"), "log")
        texts: dict[str, str] = {}
        for tool in tools:
            assert tool.document
            texts[tool.name] = f"{texts.get(tool.name, '')}\n{whole_text(tool.document)}"
    except LabError as error:
        AUDIT.clear()  # The findings of an earlier log would pass for this one's.
        alert("problem", say(error.message))
        return
    AUDIT.set(Audit(run, audit(run, texts), scope(run, texts)))
    PLAYERS.get().pop(run.id, None)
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
