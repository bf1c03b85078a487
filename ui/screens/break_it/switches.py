"""Break it: the switches, the swapped Observation, the learner's own prompt, and the mystery."""

from collections import Counter

import streamlit as st

from core.base.messages import LabError
from core.experiments.claims import break_it, what_if
from core.experiments.claims.break_it import (
    FIRST_SWITCHES,
    MYSTERY,
    MYSTERY_CAUSE,
    OWN,
    SWITCHES,
    Fault,
)
from core.experiments.claims.symptoms import effect, harm, symptoms
from core.experiments.openings import Opening
from core.experiments.results import Results
from core.models.settings import Settings
from core.runs.cards import cards_of
from core.runs.live_run import Snapshot
from ui.lesson.going_live import quiet_row
from ui.lesson.opening import how_it_was_picked, how_the_guess_fared, watch
from ui.lesson.outline import multiple_choice, question_line, tell_why
from ui.lesson.predictions import ask_for_a_guess, guesses, sample_of
from ui.lesson.question_set import in_place_of_the_screen, not_recorded
from ui.lesson.recorded_sets import comparable, opening_on_show
from ui.lesson.side_by_side import SideBySide
from ui.lesson.tally import REVEALED, offer_reveal, wait_for_the_reveal
from ui.run.compact import searches
from ui.run.inside_step import slot_legend
from ui.run.trace_view import PLAYERS, TraceView
from ui.session.player import Player
from ui.session.visitor import say, t, visitor
from ui.widgets.fields import either, original_button, switch, text_field
from ui.widgets.html import alert, draw, tag

GUESSES = ("none", "worse", "no_answer")
SUSPECTS = ("no_scratchpad", "no_stop", MYSTERY_CAUSE, "small_k")


def flip_a_switch() -> None:
    me = visitor()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        first = st.container(width="content")
        more = switch(
            t("break_it.more", count=len(SWITCHES) - len(FIRST_SWITCHES)), "more-switches"
        )
    with first:
        names = SWITCHES if more else FIRST_SWITCHES
        name = either(
            t("break_it.switch"), "switch", {n: Fault.table[n].label(me.language) for n in names}
        )
    opening, lesson = switch_opening(name), f"break_it-{name}"
    if lesson in guesses(lesson) or (me.projector and ("break_it", name) in REVEALED.get()):
        wait_for_the_reveal(lesson, lesson)
        about = _harm_on_the_set(opening.results, lesson)
        watch(opening, lesson, about, notes=_notes, conclude=_tell_what_happened)
        return

    draw(tag("p", "lead", t(f"fault_about.{name}")))
    draw(sample_of(opening.results.experiment, opening.question))
    choices = {choice: t(f"harm.{choice}") for choice in GUESSES}
    ask_for_a_guess(
        lesson, t("break_it.predict"), choices, lambda: worst_of(harms_in(opening.results))
    )
    if me.projector:
        offer_reveal("break_it", name, lesson)


def switch_opening(name: str) -> Opening:
    """Every switch stays with the first one's model."""
    language = visitor().language
    model = opening_on_show(break_it.pair(language, FIRST_SWITCHES[0])).results.models
    return opening_on_show(break_it.pair(language, name), model)


def edit_the_prompt() -> None:
    language = visitor().language
    editor, slots = st.columns([3, 2], gap="medium")
    with editor:
        original = break_it.book_template(language)
        template = text_field(t("break_it.template"), "template", original, lines=12)
    pair = break_it.pair(language, OWN, template)
    with slots:
        draw(tag("p", "", t("break_it.about_prompt")), tag("ul", "legend", *slot_legend("react")))
        original_button({"template": original})
        try:
            pair.spec(pair.run_keys()[1], Settings(), {})
        except LabError as error:
            alert("problem", say(error.message))
            return
    draw(question_line(pair.wording(pair.questions[0])))
    SideBySide(pair, notes=_notes, conclude=_tell_what_happened).draw()


def solve_the_mystery() -> None:
    me = visitor()
    opening = opening_on_show(break_it.pair(me.language, MYSTERY))
    results, whole = opening.example, opening.results.todays
    if not results.is_whole:
        alert("note", not_recorded())
        return
    if in_place_of_the_screen(whole, MYSTERY, results.models):
        return
    healthy, broken = (cell.runs[0] for cell in results.cells.values())
    draw(tag("p", "", t("break_it.about_mystery")), question_line(broken.spec.question))
    stage, side = st.columns([3, 2], gap="medium")
    with stage.container(gap="xsmall", key="stage"):
        TraceView(Snapshot(broken), PLAYERS.get().setdefault(broken.id, Player(shown=3))).stage()
        with quiet_row("mystery"):
            how_it_was_picked(opening, results.experiment, whole, MYSTERY)
    with side:
        names = {name: Fault.table[name].label(me.language) for name in SUSPECTS}
        chosen = multiple_choice("checks", "mystery", t("break_it.which"), names, MYSTERY_CAUSE)
        if chosen:
            tell_why(chosen, MYSTERY_CAUSE, t(f"fault_sign.{chosen}"))
        if chosen == MYSTERY_CAUSE:
            draw(tag("h2", "", t("break_it.repaired")), tag("p", "aside", t(f"fault_fix.{chosen}")))
            draw(tag("div", "side", searches(cards_of(*healthy.events))))


def _notes(pair: Fault) -> tuple[str, str]:
    return t(f"fault_base.{pair.switch.base}"), t(f"fault_note.{pair.conditions[1]}")


def harms_in(results: Results) -> Counter[str]:
    """What the switch does to each of the set's answers."""
    shared = comparable(results)
    healthy, broken = (shared.column(name) for name in shared.experiment.conditions)
    return Counter(
        harm(healthy[name].runs[0], broken[name].runs[0], results.experiment.question(name))
        if healthy[name].runs[0].answer
        else "unclear"
        for name in healthy
    )


def worst_of(harms: Counter[str]) -> str:
    """That is what the guess was about. It is empty if the runs cannot tell."""
    worst = next((kind for kind in ("no_answer", "worse", "unclear", "none") if kind in harms), "")
    return worst if worst in GUESSES else ""


def _harm_on_the_set(results: Results, lesson: str) -> list[str]:
    harms = harms_in(results)
    counts = ", ".join(t(f"harm_count.{kind}", n=n) for kind, n in harms.most_common())
    choices = {choice: t(f"harm.{choice}") for choice in GUESSES}
    guessed = how_the_guess_fared(lesson, worst := worst_of(harms), choices)
    if harms.total() > 1:
        return [*guessed, t("harm_count.all", counts=counts)]
    return [*guessed, t("harm_count.one", harm=choices[worst])] if worst else guessed


def _tell_what_happened(results: Results) -> None:
    """Computed from the two runs, so it is true of any model."""
    if any(cell.verdict.outcome == "error" for cell in results.cells.values()):
        return
    healthy, broken = (cell.runs[0] for cell in results.cells.values())
    happened = effect(healthy, broken, results.experiment.question(results.experiment.questions[0]))
    before, after = symptoms(healthy), symptoms(broken)
    sentences = [t(f"effect.{happened}")]
    sentences += [] if healthy.answer else [t("harm.weak_base")]
    sentences += [
        t(f"symptom.{name}", before=before[name], after=after[name])
        for name in dict.fromkeys([*after, *before])
        if before[name] != after[name]
    ]
    alert("note", *sentences)
    if (name := results.experiment.conditions[1]) in SWITCHES:
        draw(tag("p", "", tag("b", "", t("break_it.fix")), " ", t(f"fault_fix.{name}")))


def swap_the_observation() -> None:
    name = either(t("what_if.choose"), "what-if", {n: t(f"what_if.{n}") for n in what_if.FORKS})
    pair = what_if.forks(visitor().language, [name])
    draw(tag("p", "", t(f"what_if.about_{name}")), question_line(pair.wording(pair.questions[0])))
    SideBySide(pair).draw()
    draw(tag("p", "aside", t("what_if.your_own")))
