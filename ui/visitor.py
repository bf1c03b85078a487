"""What the server remembers about one visitor across clicks, page switches and reloads."""

from dataclasses import dataclass, field

import streamlit as st

from core import store
from core.live import LiveRun, Snapshot
from core.messages import LabError, Message
from core.texts import Language, text
from core.trace import Run
from ui.cookie import COOKIE, is_id, new_id
from ui.model_choice import ModelChoice
from ui.player import Player


@dataclass
class Visitor:
    id: str
    language: Language
    choice: ModelChoice = field(default_factory=ModelChoice)  # Keys live here, in memory only.
    connection_test: LiveRun | None = None
    live: LiveRun | None = None
    viewing: str | None = None
    players: dict[str, Player] = field(default_factory=dict)
    save_problem: Message | None = None

    @property
    def running(self) -> bool:
        return self.live is not None and not self.live.snapshot.run.ending

    def save(self, run: Run) -> None:
        """A full disk must not end the run: it goes on in memory, and the page says so."""
        try:
            store.save_run(self.id, run)
            self.save_problem = None
        except LabError as error:
            self.save_problem = error.message

    def find(self, run_id: str) -> LiveRun | Snapshot | None:
        if self.live and self.live.snapshot.run.id == run_id:
            return self.live
        run = store.load_run(self.id, run_id)
        return Snapshot(run) if run else None


_visitors: dict[str, Visitor] = {}


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        korean = str(st.context.locale).lower().startswith("ko")
        new = Visitor(str(cookie) if is_id(cookie) else new_id(), "ko" if korean else "en")
        # Without the cookie, a visitor lasts as long as their connection.
        st.session_state.visitor = _visitors.setdefault(new.id, new) if is_id(cookie) else new
    found: Visitor = st.session_state.visitor
    return found


def t(key: str, /, **values: object) -> str:
    """A sentence in the visitor's language."""
    return text(key, visitor().language, **values)


def say(message: Message) -> str:
    return message.say(visitor().language)


def why_it_ended(run: Run) -> str:
    return say(run.problem) if run.problem else t(f"ending.{run.ending}")
