"""Temperature: one slider, which sets both the chance of a slip and the real replies on show."""

from dataclasses import replace

import streamlit as st

from core.course.current import course
from core.experiments.claims import temperature
from core.experiments.design import Experiment
from core.experiments.matching import recorded
from core.experiments.results import Results
from core.runs.run import Run
from ui.lesson.going_live import drop_button, follow_batch, live_buttons, quiet_row
from ui.lesson.grid import draw_marks
from ui.lesson.measured import how_measured
from ui.lesson.outline import question_line
from ui.lesson.predictions import opening_of_lesson
from ui.lesson.question_set import in_place_of_the_screen, not_recorded, whole_set_button
from ui.lesson.recorded_sets import model_switch
from ui.run.compact import MARKS, what_was_read
from ui.screens.temperature.breaking_point import the_answer, the_rule
from ui.screens.temperature.slips import slips_chart
from ui.session.visitor import say, t, visitor
from ui.widgets.charts import labels
from ui.widgets.fields import slider
from ui.widgets.html import Html, alert, draw, tag

WARM = 1.0  # From here up, five replies that are the same to the letter are hardly chance.


def turn_the_dial() -> None:
    language, whole = visitor().language, opening_of_lesson("temperature").results
    if in_place_of_the_screen(whole.todays, "temperature", whole.models):
        return
    samples = _samples_of(whole)
    with st.container(gap="xsmall"):
        if sentences := the_answer(whole) if whole.cells else [not_recorded()]:
            alert("note", *sentences)
        left, right = st.columns(2, gap="large")
    with left.container(gap="xxsmall"):
        warmth = slider(t("temperature.slider"), "temperature", temperature.TEMPERATURES, WARM)
        five = temperature.five_times(language, course(), warmth)
        batch = visitor().batches.get(five)
        _draw_slips(batch.results() if batch else samples, warmth)  # One model's, like the replies.
    with right.container(gap="xsmall"):
        shown = five if batch else samples.experiment
        draw(question_line(shown.wording(shown.questions[0])))
        if batch:
            _draw_live(batch.results())
        else:
            _draw_recorded(samples, whole, temperature.condition_at(warmth))
    with quiet_row("dial"):
        _offer_live(five)
        if whole.cells:
            with how_measured(whole, "", the_rule(whole.experiment), t("temperature.how")):
                whole_set_button(whole.todays, "temperature")
                model_switch(whole.todays, whole.models)


def _samples_of(whole: Results) -> Results:
    """An earlier release may have repeated another of its questions."""
    samples = temperature.samples(visitor().language, course())
    if whole.is_earlier:
        repeated = recorded(replace(samples, questions=whole.experiment.questions), whole.models)
        questions = tuple(repeated.column(samples.conditions[0]))
        samples = replace(samples, questions=questions[:1] or samples.questions)
    return recorded(samples, whole.models)


def _offer_live(five: Experiment) -> None:
    if batch := visitor().batches.get(five):
        live_buttons(five, "five", t("temperature.five"))
        if not batch.running:
            drop_button(five, "five", t("pair.recording"))
        return
    with st.popover(t("pair.live"), type="tertiary", icon=":material/bolt:"):
        live_buttons(five, "five", t("temperature.five"))


def _draw_slips(results: Results, warmth: float) -> None:
    """One run, the first, asks for its tokens' log-probabilities."""
    run = results.runs.get(results.experiment.run_keys()[0])
    if not run or run.problem:
        return
    if tokens := next((call.tokens for call in run.calls if call.step == 1 and call.tokens), ()):
        draw(slips_chart(tokens, warmth))
    else:
        alert("note", t("temperature.no_probabilities"))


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
