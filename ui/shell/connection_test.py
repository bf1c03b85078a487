"""The button that tests the chosen model, and what the test found."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from core.base.messages import Progress, message
from core.base.pinned_models import size_in_words
from core.classroom.setup_check import (
    Finding,
    connection_finding,
    model_bytes_missing,
    start_connection_test,
)
from core.models.limits import forget
from core.models.settings import Settings
from core.running.abilities import Abilities, Ability, find_abilities
from core.running.runner import finish_or_stop
from ui.session.visitor import say, t
from ui.shell.try_out import TRY_OUT
from ui.widgets.html import Html, alert, draw, tag
from ui.widgets.status import Job

MARKS = {True: "✓", False: "✗", None: "?"}


class Outcome(NamedTuple):
    connection: Finding
    abilities: Abilities | None = None  # Every lesson was written for the built-in model.


TEST = Job[Outcome]("connection-test")


def drop_test() -> None:
    TEST.drop()
    TRY_OUT.drop()


def has_connected() -> bool | None:
    """None until a test has come to its end."""
    if TEST.result:
        return bool(TEST.result.connection.good)
    return False if TEST.problem else None


def draw_connection_test(settings: Settings) -> bool:
    """Whether a test has just been started."""
    if TEST.follow():
        return False

    missing = model_bytes_missing(settings)
    label = t("sidebar.download", size=size_in_words(missing)) if missing else t("sidebar.test")
    icon = ":material/download:" if missing else ":material/cable:"
    if st.button(label, "connection-test", icon=icon, width="stretch"):
        TEST.start(partial(_test, settings))
        return True
    if TEST.result:
        connection, abilities = TEST.result
        alert("good" if connection.good else "problem", say(connection.message))
        if abilities:
            _draw_abilities(abilities)
    return False


def _test(settings: Settings, progress: Progress) -> Outcome:
    server = settings.endpoint if settings.provider != "builtin" else None
    if server:
        forget(server, settings.model)  # The model may have changed since it last refused.
    run = finish_or_stop(start_connection_test(settings), progress, message("doing.testing"))
    connection = connection_finding(run)
    if not (server and connection.good):
        return Outcome(connection)
    return Outcome(connection, find_abilities(settings, progress))


def _draw_abilities(abilities: Abilities) -> None:
    lessons = ", ".join(t(f"page.{page}") for page in abilities.limited_lessons)
    doubts = [t("ability.limited", lessons=lessons)] if lessons else []
    if abilities.has["tools"] is None:  # A server may drop the tools and say nothing.
        doubts.append(t("ability.no_call"))
    verdict = " ".join(doubts) or t("ability.none_limited")
    rows = (_row(ability, abilities) for ability in abilities.has)
    draw(*rows, tag("p", "aside", verdict))


def _row(ability: Ability, abilities: Abilities) -> Html:
    has = abilities.has[ability]
    found = t(f"ability.{'unknown' if has is None else 'yes' if has else 'no'}")
    if ability == "context" and abilities.context:
        found = t("ability.tokens", count=f"{abilities.context:,}")
    if ability == "temperature" and has and abilities.highest_temperature:
        found = t("ability.up_to", most=f"{abilities.highest_temperature:g}")
    mark = tag("span", "", MARKS[has], aria_hidden="true")
    return tag("div", "aside", mark, f" {t(f'ability.{ability}')}: {found}")
