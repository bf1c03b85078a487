"""The last screen of Write the agent: run the five parts together, and take them away."""

from collections.abc import Sequence

import streamlit as st

from core.agent.own_code.download import as_script
from core.agent.own_code.steps import STEPS, program
from core.models.settings import Settings
from core.running.own_code import live_spec, replay_spec, replayable
from core.runs.run import Run
from ui.run.ask import cost_of_asking
from ui.run.launching import launch, live_button, live_settings, without_downloads
from ui.screens.write_the_agent.editor import written
from ui.screens.write_the_agent.step import wait_for_python
from ui.session.visitor import t, visitor
from ui.widgets.fields import one_of, text_field
from ui.widgets.html import alert, draw, problems_shown, tag


def run_own_agent() -> None:
    language = visitor().language
    parts = program(written(), language)
    recordings = replayable(language)
    draw(tag("p", "", t("write_the_agent.run_idea")))
    if ours := [str(n) for n, step in enumerate(STEPS, start=1) if step not in written()]:
        alert("note", t("write_the_agent.ours", steps=", ".join(ours)))

    recorded, live = st.columns(2, gap="medium")
    with recorded.container(border=True, gap="xsmall", height="stretch"):
        recording = _on_a_recording(parts, recordings) if recordings else None
    with live.container(border=True, gap="xsmall", height="stretch"):
        _on_a_model(parts, recording.spec.question if recording else "")

    script = as_script(parts, language, recording)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        label, icon = t("write_the_agent.download"), ":material/download:"
        st.download_button(label, script, "my_react_agent.py", icon=icon, on_click="ignore")
        draw(tag("p", "aside", t("write_the_agent.about_download")))
    with st.expander(t("write_the_agent.whole")):
        st.code("\n".join(parts))


def _on_a_recording(parts: Sequence[str], recordings: dict[str, Run]) -> Run:
    draw(tag("h2", "", t("write_the_agent.no_model")))
    questions = {name: run.spec.question for name, run in recordings.items()}
    recording = recordings[one_of(t("write_the_agent.question"), "write-recording", questions)]
    draw(tag("p", "aside", t("write_the_agent.about_replies", model=recording.spec.model.name)))
    if st.button(
        t("write_the_agent.run"), "run-recorded", type="primary", icon=":material/play_arrow:"
    ):
        settings = without_downloads(Settings(), recording.spec.language)
        wait_for_python()
        launch(replay_spec(parts, recording, embeddings=bool(settings.embeddings)), settings)
    return recording


def _on_a_model(parts: Sequence[str], example: str) -> None:
    draw(tag("h2", "", t("write_the_agent.with_model")))
    with problems_shown("note"):
        settings = live_settings(visitor().language)
        question = text_field(t("write_the_agent.own_question"), "write-question", example)
        draw(tag("p", "aside", t("write_the_agent.about_live"), " ", cost_of_asking()))
        if live_button(t("write_the_agent.run_live"), settings, "run-live"):
            wait_for_python()
            launch(live_spec(parts, question, settings), settings)
