"""A condition is one column of an experiment: an id, a label, and what it changes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from core.base.texts import Language, text

Change = TypeVar("Change")


class Condition(NamedTuple, Generic[Change]):
    id: str  # Recordings and `--json` are named by it. Nothing is ever read out of it.
    label: Callable[[Language], str]
    change: Change  # what its experiment varies: a temperature, a list of tools, a switch


def named(id_: str, change: Change) -> Condition[Change]:
    """With the label that [condition] in the text files has for this id."""
    return Condition(id_, partial(text, f"condition.{id_}"), change)


def by_id(*conditions: Condition[Change]) -> dict[str, Condition[Change]]:
    return {condition.id: condition for condition in conditions}


def table_of(changes: Mapping[str, Change]) -> dict[str, Condition[Change]]:
    """From each id's change, for conditions that are all `named`."""
    return by_id(*(named(id_, change) for id_, change in changes.items()))
