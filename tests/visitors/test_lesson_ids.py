"""What was stored under a lesson's earlier name opens under its id."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from core.classroom.database import ClassValues, take_over_from_the_store
from core.classroom.report import class_report
from core.classroom.student_work import StudentWork
from core.visitors import store
from core.visitors.kept import Kept
from core.visitors.saver import Saver

FORMAT_3 = Path(__file__).parents[1] / "data" / "store-format-3.sqlite"
ROWS = [
    *(("me", "guesses", name, "first") for name in ("cot", "calls", "many", "fault-no_stop")),
    ("me", "checks", "critic", "b"),
    ("me", "fields", "many-question", "leave"),
    ("me", "fields", "critical-en", "typed"),
    ("class", "revealed", "fault", True),
    ("class", "answers", '["many", "predict", "calls"]', ["first", True]),
    ("class", "answers", '["many", "check", "critic"]', ["a", False]),
    ("class", "answers", '["many", "predict", "fault-no_stop"]', ["worse", None]),
    ("class", "answers", '["many", "quiz", "stop"]', ["b", True]),
]


def test_guesses_checks_and_a_class_from_format_3_open(home):
    shutil.copy(FORMAT_3, home / "runs.sqlite")
    with closing(sqlite3.connect(home / "runs.sqlite")) as database, database:
        rows = [(*names, json.dumps(value)) for *names, value in ROWS]
        database.executemany("INSERT INTO kept VALUES (?, ?, ?, ?)", rows)

    def kept(topic):
        return dict(Kept("me", topic, Saver()))

    assert set(kept("guesses")) == {"cot", "tool_calling", "many_tools", "break_it-no_stop"}
    assert kept("checks") == {"check_answer": "b"}
    assert kept("fields") == {"many_tools-question": "leave", "critical-en": "typed"}
    take_over_from_the_store()
    assert store.all_kept("class") == []
    assert list(ClassValues("revealed")) == ["break_it"]
    asked = class_report(StudentWork(), "en").asked
    assert [(each.place.page, each.missed) for each in asked] == [
        ("break_it", 0),
        ("review", 0),
        ("tool_calling", 0),
        ("check_answer", 1),
    ]
