"""Be the agent: the learner writes each step, and the real loop runs it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from core.experiments.claims.be_the_agent import ModelPaths, reference
from core.experiments.matching import recorded
from core.models.settings import Settings
from core.running import forks, runner
from core.runs.cards import cards_of
from core.runs.events import Event, EventKind
from core.runs.live_run import LiveRun
from core.runs.picture.inside import prompt_html, scratchpad_length
from core.runs.prompts import fill
from core.runs.run import Run
from core.runs.spec import RunSpec
from ui.lesson.going_live import quiet_row
from ui.lesson.measured import how_measured
from ui.run.cards import place
from ui.run.compact import searches
from ui.run.launching import launch, live_button, live_settings, without_downloads
from ui.run.side_panel import checklist
from ui.session.transient import Transient, answers_kept
from ui.session.visitor import say, t, visitor
from ui.widgets.dialogs import ask_first
from ui.widgets.fields import bound
from ui.widgets.html import Html, alert, draw, literal, problems_shown, tag
from ui.widgets.typed_text import draft_field, drafts, form

PLAYED = Transient("own-paths", dict[str, LiveRun])  # the run of their steps, by the question


@dataclass
class OwnPath:
    paths: ModelPaths
    question: str

    def __post_init__(self) -> None:
        self.key = f"{self.question}-{self.paths.language}"
        self.wording = self.paths.wording(self.question)
        paths = recorded(replace(self.paths, questions=(self.question,)))
        self.recorded, self.recording = paths, next(iter(paths.runs.values()), None)
        self.run = Run(spec=self._spec(()), ending="awaiting_learner")
        if steps := answers_kept("own-steps").get(self.wording):
            script = tuple(map(Event.model_validate, steps))
            live = PLAYED.get().get(self.wording)
            if not live or live.snapshot.run.spec.script != script:  # as after a restart
                live = PLAYED.get()[self.wording] = runner.start(self._spec(script), Settings())
            with st.spinner(t("be_the_agent.searching")):
                self.run = runner.finish(live)

    @property
    def step(self) -> int:
        """The one that the learner writes next."""
        return 1 + max((e.step for e in self.run.events if e.author == "learner"), default=0)

    def draw(self) -> None:
        if self.run.ending != "awaiting_learner":
            self._draw_comparison()
            return
        seen, step = st.columns([3, 2], gap="medium")
        with seen.container(gap="xsmall"):
            self._draw_prompt()
        with step.container(gap="xsmall"):
            self._draw_form()

    def _draw_prompt(self) -> None:
        *earlier, call = self.run.calls or [fill(self.run.spec).unsent()]
        known = scratchpad_length(earlier[-1]) if earlier else 0
        # At first the tools matter most. Later it is the newest Observation, at the bottom.
        classes = "own-prompt" if earlier else "own-prompt from-the-top"
        draw(tag("h2", "", t("be_the_agent.seen")), tag("div", classes, prompt_html(call, known)))
        for notice in (event.message for event in self.run.events if event.message):
            draw(tag("p", "aside", say(notice)))

    def _draw_form(self) -> None:
        draw(tag("h2", "", t("be_the_agent.your_step", step=self.step)))
        names = [f"{part}-{self.key}" for part in ("thought", "tool", "input")]
        choices = {tool.name: literal(tool.name) for tool in self.run.spec.tools}
        choices[""] = t("be_the_agent.answer_now")
        with form("step"):
            thought = draft_field(
                t("kind.thought"), names[0], placeholder=t("be_the_agent.thought")
            )
            chosen = drafts().get(names[1])
            keep = partial(drafts().__setitem__, names[1])
            kept = bound(names[1], chosen if chosen in choices else None, keep)
            tool = st.radio(
                t("kind.action"), list(choices), None, choices.__getitem__, horizontal=True, **kept
            )
            text = draft_field(
                t("be_the_agent.input"), names[2], lines=2, height=80, max_chars=None
            )
            submitted = st.button(t("be_the_agent.take_step"), "submit-step", type="primary")
        if submitted and tool is None:
            alert("problem", t("be_the_agent.choose"))
        elif submitted:
            with problems_shown():
                kind: EventKind = "action" if tool else "answer"
                first = forks.learners_line("thought", thought, self.step)
                second = forks.learners_line(kind, text, self.step, tool or None)
                self._play([*self.run.events, first, second])
                for name in names:
                    drafts().pop(name, None)
                st.rerun()

    def _draw_comparison(self) -> None:
        if self.run.ending != "answered":
            alert("note", say(self.run.reason))
        yours = tag("section", "side", *self._path(t("be_the_agent.yours"), self.run))
        draw(tag("div", "pair", yours, self._reference()))
        if model := self.recording:
            draw(tag("div", "pair", *self._path(t("be_the_agent.models"), model)))
            with quiet_row("path"):
                how_measured(self.recorded)

    def _path(self, title: str, run: Run) -> tuple[Html, Html]:
        """Its searches and answer, and then its facts."""
        column = (t("facts.found_title"), run, len(run.events))
        steps = tag("div", "side", tag("h2", "", title), searches(cards_of(*run.events)))
        return steps, checklist(self.paths.question(self.question), [column])

    def _reference(self) -> Html:
        """No rule can tell whether a sentence is true, so the learner has the last word."""
        facts, lines = self.paths.question(self.question).fact, []
        for fact, source in zip(facts, reference(self.paths, self.question), strict=True):
            quoted = tag("div", "body", f"{source.text} ({place(source)})") if source else ""
            lines.append(tag("div", "card", tag("b", "", fact.label[visitor().language]), quoted))
        parts = (
            tag("h2", "", t("be_the_agent.reference")),
            *lines,
            tag("p", "aside", t("be_the_agent.tick")),
        )
        return tag("section", "side", *parts) if facts else Html("")

    def draw_buttons(self) -> None:
        earlier = [event for event in self.run.events if event.step < self.step - 1]
        at_start = self.step == 1
        st.button(
            t("be_the_agent.undo"),
            icon=":material/undo:",
            on_click=self._play,
            args=(earlier,),
            disabled=at_start,
        )
        restart = (
            t("be_the_agent.restart"),
            t("be_the_agent.restart_loses"),
            partial(self._play, []),
        )
        st.button(t("be_the_agent.restart"), on_click=ask_first, args=restart, disabled=at_start)
        if self.run.ending != "awaiting_learner":
            return
        with problems_shown("note"):
            settings = live_settings(self.paths.language)
            if live_button(t("be_the_agent.hand_over"), settings):
                original = self.recording.events if self.recording else ()
                launch(forks.hand_over(self.run, settings), settings, original)

    def _spec(self, script: Sequence[Event]) -> RunSpec:
        embeddings = bool(without_downloads(Settings(), self.paths.language).embeddings)
        tools = self.paths.tools(self.question)
        return forks.learners_spec(self.wording, tools, script, embeddings=embeddings)

    def _play(self, script: Sequence[Event]) -> None:
        me = visitor()

        def save_when_answered(run: Run) -> None:
            if run.answer:
                me.save(run)

        steps = [event.model_dump(mode="json") for event in forks.script_of(script)]
        answers_kept("own-steps")[self.wording] = steps
        if steps:
            live = runner.start(self._spec(script), Settings(), save_when_answered)
            PLAYED.get()[self.wording] = live
