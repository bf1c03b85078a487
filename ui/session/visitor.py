"""What the server remembers about one visitor across clicks, page switches and reloads."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from core.audit.findings import Audit
from core.base.background_task import Task
from core.base.messages import LabError, Message
from core.base.texts import Language, text
from core.classroom.room import Room, current_room
from core.classroom.student_work import Question
from core.course.current import sentence_key
from core.runs.live_run import LiveRun, Snapshot
from core.runs.run import Run
from core.visitors import store
from core.visitors.in_memory import InMemory
from core.visitors.kept import Kept
from core.visitors.limits import GUEST
from core.visitors.live_sets import Batches
from core.visitors.saver import Saver
from ui.session.cookie import COOKIE, is_id, new_id
from ui.session.model_choice import ModelChoice
from ui.session.player import Player
from ui.session.role import role


@dataclass
class Visitor:
    id: str
    browser_language: Language
    saver: Saver = field(default_factory=Saver)
    memory: dict[str, Any] = field(default_factory=dict)  # see transient.py
    connection_test: Task[Any] | None = None
    live: LiveRun | None = None
    viewing: str | None = None
    players: dict[str, Player] = field(default_factory=dict)
    save_problem: Message | None = None
    topics: dict[str, Kept] = field(default_factory=dict)  # see `kept`
    latest_texts: dict[str, str] = field(default_factory=dict)  # by field, from whichever tab
    screens: dict[str, str] = field(default_factory=dict)  # by lesson, the one on show
    paths: dict[str, LiveRun] = field(default_factory=dict)  # their own steps, by the question
    audit: Audit | None = None  # of the log that they pasted
    indexing: tuple[object, Task[Any]] | None = None  # what is being indexed, and the work
    fetching: Task[None] | None = None  # the book's reports
    chore: Task[Any] | None = None  # the instructor's check before class, or their recording
    projector: bool = False
    plan: str = ""  # the teaching plan that the projector's keys follow
    revealed: set[tuple[str, str]] = field(default_factory=set)  # screens, on the projector
    projected: dict[str, Any] = field(default_factory=dict)  # see `screen_state`

    def kept(self, topic: str) -> Kept:
        """Small values that outlive a restart, used as a dict is. Never put a key here."""
        if topic not in self.topics:
            self.topics[topic] = Kept(self.id, topic, self.saver)
        return self.topics[topic]

    @property
    def language(self) -> Language:
        chosen: Language = self.fields.get("language", self.browser_language)
        return chosen

    @language.setter
    def language(self, language: Language) -> None:
        if language != self.language:
            self.fields["language"] = language

    @cached_property
    def choice(self) -> ModelChoice:
        """Their model. Keys live here, in memory only."""
        return ModelChoice(self.kept("model"))

    @cached_property
    def batches(self) -> Batches:
        """Their live question sets."""
        return Batches(self.id, self._report)

    @property
    def fields(self) -> Kept:
        """What they typed or chose, by the field's name."""
        return self.kept("fields")

    @property
    def guesses(self) -> Kept:
        """Their prediction, by lesson."""
        return self.kept("guesses")

    @property
    def checks(self) -> Kept:
        """Their answer to the check question, by lesson."""
        return self.kept("checks")

    def _report(self, problem: Message | None) -> None:
        """A later success does not bring back what was not saved."""
        self.save_problem = problem or self.save_problem

    @property
    def running(self) -> bool:
        return self.live is not None and not self.live.snapshot.run.ending

    @property
    def busy(self) -> bool:
        tasks = (self.fetching, self.chore, self.indexing[1] if self.indexing else None)
        return self.running or self.batches.running or any(task.running for task in tasks if task)

    def guess(self, lesson: str, choice: str) -> None:
        self.guesses[lesson] = choice
        if room := student_room():
            room.work.answer(self.id, Question("predict", lesson), choice)

    def save(self, run: Run) -> None:
        self.saver.save(run.id, lambda: store.save_run(self.id, run))

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A full disk must not end a run or a page. They go on in memory, and the page says so."""
        try:
            yield
        except LabError as error:
            self.save_problem = error.message

    def stop_indexing(self) -> None:
        """Before a source changes: the task would otherwise build an index of a deleted file."""
        if self.indexing:
            self.indexing[1].cancel()
            self.indexing[1].wait()
        self.indexing = None

    def find(self, run_id: str) -> LiveRun | Snapshot | None:
        if self.live and self.live.snapshot.run.id == run_id:
            return self.live
        run = store.load_run(self.id, run_id)
        return Snapshot(run) if run else None


visitors: InMemory[Visitor] = InMemory()


def visitor() -> Visitor:
    found: Visitor | None = st.session_state.get("visitor")  # Every sentence on a page asks.
    if found:
        return found
    cookie = st.context.cookies.get(COOKIE)
    return become(str(cookie) if is_id(cookie) else new_id())


def become(browser_id: str) -> Visitor:
    """From now on, this tab belongs to the visitor whom the browser knows by that id."""
    name = GUEST + browser_id if role() == "guest" else browser_id
    korean = str(st.context.locale).lower().startswith("ko")
    found = visitors.see(name, lambda: Visitor(name, "ko" if korean else "en"))
    st.session_state.visitor = found
    return found


def screen_state() -> MutableMapping[Any, Any]:
    """For how far a screen has got. A projector's is kept apart, so that one reset clears it."""
    return visitor().projected if visitor().projector else st.session_state


def student_room() -> Room | None:
    """The class, if this visitor is one of its students."""
    return current_room() if role() == "student" else None


def t(key: str, /, **values: object) -> str:
    """A sentence in the visitor's language."""
    return text(sentence_key(key), visitor().language, **values)


def say(message: Message) -> str:
    return message.say(visitor().language)
