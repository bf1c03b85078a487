"""Temperature: one slider, which sets both the chance of each tool and the real replies on show."""

from dataclasses import replace

import streamlit as st

from core.experiments.claims import temperature
from core.experiments.design import Experiment
from core.experiments.results import Results, recorded
from core.runs.probabilities import tool_chances_at
from core.runs.run import Run
from ui.lesson.going_live import drop_button, follow_batch, live_buttons, quiet_row
from ui.lesson.grid import draw_marks
from ui.lesson.opening import choose_pair, draw_set_line, how_it_was_picked, outcome
from ui.lesson.outline import question_line
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.question_set import in_place_of_the_screen
from ui.run.compact import MARKS, what_was_read
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import chance_bars, labels
from ui.widgets.fields import slider
from ui.widgets.html import Html, alert, draw, tag

WARM = 1.0  # From here up, five replies that are the same to the letter are hardly chance.


def turn_the_dial() -> None:
    language, opening = visitor().language, opening_of_lesson("temperature")
    whole, model = temperature.whole_set(language), opening.results.models
    if in_place_of_the_screen(whole, "temperature", model):
        return
    stage, buttons = st.container(gap="xsmall"), quiet_row("dial")
    with buttons:
        pair = choose_pair(opening, "dial-question")
    (question,) = pair.questions
    with stage:
        draw_set_line(opening, pair, outcome(opening.results, "temperature"))
        draw(question_line(pair.wording(question)))
        left, right = st.columns(2, gap="large")
    with left:
        warmth = slider(t("temperature.slider"), "temperature", temperature.TEMPERATURES, WARM)

    condition, five = (
        temperature.condition_at(warmth),
        temperature.five_times(language, question, warmth),
    )
    samples, batch = (
        recorded(temperature.samples(language, question), model),
        visitor().batches.get(five),
    )
    live = batch.results() if batch else Results(five, {})
    with left:
        # The bars and the replies beside them are one model's.
        _draw_bars(
            [run for run in (live if batch else samples).runs.values() if run.spec.probe], warmth
        )
    with right.container(gap="xsmall"):
        if batch:
            _draw_live(live)
        else:
            _draw_recorded(samples, recorded(whole, model), condition)
    with buttons:
        _offer_live(five)
        how_it_was_picked(opening, pair, whole, "temperature")


def _offer_live(five: Experiment) -> None:
    if batch := visitor().batches.get(five):
        live_buttons(five, "five", t("temperature.five"))
        if not batch.running:
            drop_button(five, "five", t("pair.recording"))
        return
    with st.popover(t("pair.live"), type="tertiary", icon=":material/bolt:"):
        live_buttons(five, "five", t("temperature.five"))


def _draw_bars(probed: list[Run], warmth: float) -> None:
    run = next((run for run in probed if run.calls and not run.problem), None)
    if not run:
        return
    tokens, names = run.calls[-1].tokens, [tool.name for tool in run.spec.tools]
    if not (chances := tool_chances_at(tokens, names, warmth)):
        alert("note", t("temperature.no_probabilities", model=run.spec.model.name))
        return
    rows = [(tag("code", "", name), chances[name], "") for name in names]
    other = (t("temperature.other"), max(1 - sum(chances.values()), 0), "rest")
    note = "temperature.bars_from" if tokens[0].rest else "temperature.top_only"
    draw(
        chance_bars((t("temperature.next_word"), t("choice.chance")), [*rows, other]),
        tag("p", "aside", t(note)),
    )


def _draw_recorded(samples: Results, whole: Results, condition: str) -> None:
    (name,) = labels(whole.experiment, condition)
    at_this = Results(replace(samples.experiment, conditions=(condition,)), samples.runs)
    replies = _replies(at_this) or [tag("p", "aside", t("pair.not_recorded"))]
    draw(tag("h2", "over", t("temperature.samples", at=name)), _scrolling(replies))
    if (score := whole.score(condition)).n:
        counts = {"correct": score.correct, "broken": score.broken, "n": score.n}
        draw(tag("p", "", t("temperature.on_the_set", **counts), role="status"))
        draw_marks(whole, condition, "temperature")


def _draw_live(live: Results) -> None:
    follow_batch(live.experiment)
    runs = [run for run in live.runs.values() if not run.problem]
    if not runs:
        return
    title = t("temperature.live_samples", model=live.models)
    draw(tag("h2", "over", title), _scrolling(_replies(live)))
    notices = {e.message.key: e.message for run in runs for e in run.events if e.message}
    if refused := notices.get("notice.refused_temperature"):
        alert("note", say(refused))
    elif _ignores_temperature(runs):
        alert("note", t("temperature.ignored"))


def _ignores_temperature(runs: list[Run]) -> bool:
    replies = {call.reply for run in runs for call in run.calls if call.step == 1 and call.reply}
    enough = len(runs) == temperature.LIVE_REPEATS and runs[0].spec.temperature >= WARM
    return enough and len(replies) == 1


def _replies(results: Results) -> list[Html]:
    replies = []
    for key in results.experiment.run_keys():
        if (run := results.runs.get(key)) and not run.problem:
            verdict = results.experiment.grade(key.question, [run])
            reply = next((call.reply for call in run.calls if call.finish_reason), "")
            mark = tag("b", "verdict", f"{MARKS[verdict.outcome]} {what_was_read(verdict)}")
            replies.append(tag("div", f"reply is-{verdict.outcome}", mark, _folded(reply)))
    return replies


def _folded(reply: str) -> Html:
    """Its first lines, so that all the samples are in view together. A click opens the rest."""
    lines = "\n".join(line for line in reply.splitlines() if line.strip())
    return tag("details", "", tag("summary", "", tag("code", "", lines)))


def _scrolling(replies: list[Html]) -> Html:
    return tag("div", "replies", *replies, tabindex="0")
