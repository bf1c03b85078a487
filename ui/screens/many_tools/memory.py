"""Many tools: a follow-up question with and without memory, and a conversation of one's own."""

from functools import partial

from core.experiments.claims import company
from core.experiments.results import Results
from core.running.specs import following
from core.runs.run import Run
from core.runs.spec import earlier_exchanges
from core.visitors import store
from core.visitors.kept import Kept
from ui.lesson.opening import outcome, watch
from ui.lesson.recorded_sets import opening_on_show
from ui.screens.many_tools.asking import ask_the_company
from ui.session.visitor import t, visitor
from ui.widgets.dialogs import dialog_button
from ui.widgets.fields import switch
from ui.widgets.html import Html, draw, tag
from ui.widgets.typed_text import drafts

RECENT_RUNS = 20  # among which a conversation is looked for


def remember() -> None:
    opening = opening_on_show(company.memory(visitor().language))
    about = [t("many_tools.about_memory"), *outcome(opening.results)]
    watch(opening, "memory", about, before_question=_what_came_before)


def follow_up_button(run: Run | None = None) -> None:
    """It goes on from this run, or else from the visitor's last answer, or the recorded one."""
    if not run or run.answer or run.id in _follow_ups():
        dialog_button(t("many_tools.follow_up"), "forum", partial(_follow_up, run))


def _follow_up(run: Run | None) -> None:
    recorded = opening_on_show(company.memory(visitor().language)).example
    last = (_conversation_of(run) if run else _last_conversation()) or _first_run(recorded)
    if not (last and last.answer):
        draw(tag("p", "", t("many_tools.ask_first")))
        ask_the_company("memory")
        return
    earlier = [(turn.question, turn.events[-1].text) for turn in earlier_exchanges(last.spec)]
    turns = [_turn(*turn) for turn in (*earlier, (last.spec.question, last.answer))]
    draw(tag("h2", "over", t("many_tools.so_far")), *turns)
    is_on = switch(t("many_tools.memory"), "memory", default=True)

    def note(run_id: str) -> None:
        _follow_ups()[run_id] = (last.id, is_on)
        drafts().pop("ask-memory-text", None)

    ask_the_company(
        "memory", change=lambda spec: following(last, spec) if is_on else spec, on_start=note
    )


def _turn(question: str, answer: str) -> Html:
    return tag("div", "setup turn", tag("b", "", question), tag("p", "", answer))


def _first_run(pair: Results) -> Run | None:
    """The run that opened the conversation. It is the one that is in neither column."""
    compared = {
        pair.experiment.cell(name, pair.experiment.questions[0])[0]
        for name in pair.experiment.conditions
    }
    return next((run for key, run in pair.runs.items() if key not in compared), None)


def _what_came_before(pair: Results) -> Html:
    if not (first := _first_run(pair)):
        return tag("p", "")
    return tag(
        "p", "", t("many_tools.earlier", question=first.spec.question, answer=first.answer or "")
    )


def _follow_ups() -> Kept:
    """By a run's id: the answer after which it was asked, and whether Memory was on."""
    return visitor().kept("follow-ups")


def _conversation_of(run: Run) -> Run | None:
    """A question that failed, or was asked with Memory off, leaves its conversation as it was."""
    before, has_memory = _follow_ups().get(run.id, ("", True))
    return run if run.answer and has_memory else store.load_run(visitor().id, before)


def _last_conversation() -> Run | None:
    me = visitor()
    runs = (store.load_run(me.id, listed.id) for listed in store.list_runs(me.id)[:RECENT_RUNS])
    found = (_conversation_of(run) for run in runs if run and run.spec.strategy == "tool-calling")
    return next(filter(None, found), None)
