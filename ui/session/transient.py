"""What the server has of a visitor only in memory. `Visitor.kept` is for all that must last."""

from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import streamlit as st

from ui.session.visitor import visitor

Value = TypeVar("Value")
Scope = Literal["visitor", "tab", "rehearsal"]
REHEARSAL = "rehearsal"


@dataclass(frozen=True)
class Transient(Generic[Value]):
    """One value, such as a task under way. The screen that owns it declares it in its module.

    A `visitor`'s outlives a reload, and a `tab`'s does not. A `rehearsal`'s is a visitor's that
    the projector's "Hide the results" clears.
    """

    name: str
    make: Callable[[], Value]
    scope: Scope = "visitor"

    def get(self) -> Value:
        values = self._values()
        if self.name not in values:
            values[self.name] = self.make()
        found: Value = values[self.name]
        return found

    def set(self, value: Value) -> None:
        self._values()[self.name] = value

    def pop(self) -> Value:
        """Returns it, and starts afresh."""
        value = self.get()
        self.clear()
        return value

    def clear(self) -> None:
        self._values().pop(self.name, None)

    def _values(self) -> MutableMapping[Any, Any]:
        if self.scope == "tab":
            return st.session_state
        memory = visitor().memory
        return memory.setdefault(REHEARSAL, {}) if self.scope == "rehearsal" else memory


def answers_kept(topic: str) -> MutableMapping[str, Any]:
    """`Visitor.kept` at a desk. A projector has its own, which shows a class no earlier answer."""
    me = visitor()
    return Transient(topic, dict[str, Any], "rehearsal").get() if me.projector else me.kept(topic)


def forget_rehearsal() -> None:
    visitor().memory.pop(REHEARSAL, None)
