"""What the server remembers about one visitor across clicks, page switches and reloads."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from core.base.background_task import Task
from core.base.messages import Message
from core.base.pinned_models import downloads
from core.base.texts import Language, text
from core.classroom.room import Room, current_room
from core.course.current import sentence_key
from core.runs.live_run import LiveRun, Snapshot
from core.runs.run import Run
from core.visitors import store
from core.visitors.in_memory import InMemory
from core.visitors.kept import Kept
from core.visitors.limits import GUEST
from core.visitors.live_sets import Batches
from core.visitors.roles import serves_guests
from core.visitors.saver import Saver
from ui.session.cookie import COOKIE, is_id, new_id
from ui.session.model_choice import ModelChoice
from ui.session.role import role


@dataclass
class Visitor:
    """They have two stores, `kept` and `memory`, in which each screen has names of its own."""

    id: str
    browser_language: Language
    projector: bool = False
    live: LiveRun | None = None  # their one live run
    memory: dict[str, Any] = field(default_factory=dict)  # used through transient.py
    saver: Saver = field(default_factory=Saver)
    _topics: dict[str, Kept] = field(default_factory=dict)

    def kept(self, topic: str) -> Kept:
        """Small values that outlive a restart, used as a dict is. Never put a key here."""
        if topic not in self._topics:
            self._topics[topic] = Kept(self.id, topic, self.saver)
        return self._topics[topic]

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
        return Batches(self.id, self.saver)

    @property
    def fields(self) -> Kept:
        """What they typed or chose, by the field's name."""
        return self.kept("fields")

    @property
    def running(self) -> bool:
        return self.live is not None and not self.live.snapshot.run.ending

    @property
    def busy(self) -> bool:
        tasks = [value for value in list(self.memory.values()) if isinstance(value, Task)]
        return self.running or self.batches.running or any(task.running for task in tasks)

    def save(self, run: Run) -> None:
        self.saver.save(run.id, lambda: store.save_run(self.id, run))

    def find(self, run_id: str) -> LiveRun | Snapshot | None:
        if self.live and self.live.snapshot.run.id == run_id:
            return self.live
        run = store.load_run(self.id, run_id)
        return Snapshot(run) if run else None


visitors: InMemory[Visitor] = InMemory()
# Every sentence on a page asks who is looking, and the session is slow to answer.
_drawing = threading.local()  # A thread draws for one tab only.


def visitor() -> Visitor:
    found: Visitor | None = getattr(_drawing, "visitor", None)
    if found:
        return found
    if found := st.session_state.get("visitor"):
        return _draw_for(found)
    cookie = st.context.cookies.get(COOKIE)
    return become(str(cookie) if is_id(cookie) else new_id())


def become(browser_id: str) -> Visitor:
    """From now on, this tab belongs to the visitor whom the browser knows by that id."""
    # Work that a plain server has under someone's own id stays theirs, and never expires.
    is_guest = role() == "guest" and (serves_guests() or not store.has_work_of(browser_id))
    name = GUEST + browser_id if is_guest else browser_id
    korean = str(st.context.locale).lower().startswith("ko")
    found = visitors.see(name, lambda: Visitor(name, "ko" if korean else "en"))
    st.session_state.visitor = found
    return _draw_for(found)


def _draw_for(found: Visitor) -> Visitor:
    _drawing.visitor = found
    downloads.for_guest.set(role() == "guest")
    return found


def student_room() -> Room | None:
    """The class, if this visitor is one of its students."""
    return current_room() if role() == "student" else None


def t(key: str, /, **values: object) -> str:
    """A sentence in the visitor's language."""
    return text(sentence_key(key), visitor().language, **values)


def say(message: Message) -> str:
    return message.say(visitor().language)
