"""Temperature: the slider, the next-token bars that follow it, and real samples."""

import streamlit as st

from core.experiments.claims import temperature
from core.experiments.results import Results, recorded
from core.experiments.summary import label
from core.runs.probabilities import bars_at, choosing_token
from core.runs.run import Run
from ui.lesson.going_live import follow_batch, live_buttons
from ui.run.compact import MARKS, what_was_read
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import chance_bars, table
from ui.widgets.fields import one_of, slider
from ui.widgets.html import Html, alert, draw, tag

TOKENS_SHOWN = 5
WARM = 1.0  # From here up, five replies that are the same to the letter are hardly chance.


def turn_the_dial() -> None:
    me, whole = visitor(), temperature.whole_set(visitor().language)
    options = {question: whole.wording(question) for question in whole.questions}
    controls, chart = st.columns(2, gap="large")
    with controls.container(gap="xsmall"):
        draw(tag("p", "", t("temperature.dial")))
        question = one_of(
            t("grid.question"), "dial-question", options, temperature.OPENING_QUESTION
        )
        warmth = round(
            slider(t("temperature.slider"), "temperature", temperature.TEMPERATURES, 1.0), 1
        )
        five = temperature.five_times(me.language, question, warmth)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            live_buttons(five, "five", t("temperature.five", value=f"{warmth:.1f}"))

    samples, batch = recorded(temperature.samples(me.language, question)), me.batches.get(five)
    live = batch.results() if batch else None
    with chart:
        probed = [
            run for each in (live, samples) if each for run in each.runs.values() if run.spec.probe
        ]
        _draw_bars(probed, warmth)
    if live:
        follow_batch(live.experiment)
        _draw_live(live)
    if samples.runs:
        draw(tag("h2", "over", t("temperature.samples", model=samples.models)), _samples(samples))


def _draw_bars(probed: list[Run], warmth: float) -> None:
    """From the first of these runs whose server gave log-probabilities."""
    for run in (run for run in probed if run.calls and not run.problem):
        token = choosing_token(run.calls[-1].tokens, [tool.name for tool in run.spec.tools])
        if not token:
            alert("note", t("temperature.no_probabilities", model=run.spec.model.name))
            continue
        bars = bars_at(token, warmth, TOKENS_SHOWN)
        rows = [(tag("code", "", _visible(text)), share, "") for text, share in bars.tokens]
        others = len(token.top[TOKENS_SHOWN:]) + sum(count for _, count in token.rest)
        rest = (
            t("temperature.rest", count=f"{others:,}")
            if token.rest
            else t("temperature.rest_unknown")
        )
        titles = (t("temperature.token"), t("choice.chance"))
        notes = [t("temperature.bars_from", model=run.spec.model.name)]
        notes += [] if token.rest else [t("temperature.top_only", count=len(token.top))]
        draw(
            tag("h2", "over", t("temperature.bars", value=f"{warmth:.1f}")),
            chance_bars(titles, [*rows, (rest, bars.rest, "rest")]),
            tag("p", "aside", " ".join(notes)),
        )
        return
    if not probed:
        alert("note", t("pair.not_recorded"))


def _draw_live(live: Results) -> None:
    runs = [run for run in live.runs.values() if not run.problem]
    if not runs:
        return
    draw(tag("h2", "over", t("temperature.live_samples", model=live.models)), _samples(live))
    notices = {e.message.key: e.message for run in runs for e in run.events if e.message}
    if refused := notices.get("notice.refused_temperature"):
        alert("note", say(refused))
    elif _ignores_temperature(runs):
        alert("note", t("temperature.ignored"))


def _ignores_temperature(runs: list[Run]) -> bool:
    replies = {call.reply for run in runs for call in run.calls if call.step == 1 and call.reply}
    enough = len(runs) == temperature.LIVE_REPEATS and runs[0].spec.temperature >= WARM
    return enough and len(replies) == 1


def _samples(results: Results) -> Html:
    rows = []
    for take in results.experiment.takes():
        if (run := results.runs.get(take)) and not run.problem:
            verdict = results.experiment.grade(take.question, [run])
            reply = next((call.reply for call in run.calls if call.finish_reason), "")
            mark = f"{MARKS[verdict.outcome]} {what_was_read(verdict)}"
            rows.append(
                (
                    label(take.condition, visitor().language),
                    tag("span", f"cell is-{verdict.outcome}", mark),
                    tag("pre", "", reply.strip(), tabindex="0"),
                )
            )
    titles = (t("chart.condition"), t("choice.first_action"), t("inside.reply"))
    return table("samples", titles, rows)


def _visible(token: str) -> str:
    """A token's spaces and line ends are part of it."""
    return token.replace(" ", "\u2423").replace("\n", "\u21b5") or t("trace.empty")
