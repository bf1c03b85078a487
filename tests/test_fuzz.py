"""Whatever a reader is given, it answers or refuses by name. The inputs are seeded."""

import csv
import io
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.agent.parser.turn import parse_turn
from core.audit.findings import audit, scope
from core.audit.log import read_log_file
from core.base.messages import BadInputError
from core.retrieval.readers import load_pages
from core.tools.definition import ToolError
from core.tools.engines.read_only_sql import select
from core.tools.engines.spreadsheet import read_sheet
from core.tools.kit import kit

DATA = Path(__file__).parent / "data"
LOGS = [*sorted(DATA.glob("logs/*.log")), DATA / "run-format-1.json"]
LOG_PIECES = [
    *(
        "Thought:",
        "Action:",
        "Action Input:",
        "Observation:",
        "Final Answer:",
        "Question:",
        "행동:",
    ),
    *("\n", "\n", " ", "library", "52.7", "**", "```", "{", "}", "[", "]", "None", "Finish[x]"),
    *("\x1b[32;1m", "\x1b[36;1m", "\x1b[0m", "> Finished chain.", "Invoking: `a` with `b`\n"),
    *('{"action": "a", "action_input": 1}', "<tool>a</tool>", "<observation>", "<think>"),
    *("\n===== Ai Message =====\n", "\n===== Tool Message =====\n", "\nTool Calls:\n"),
    *("a (1)\nCall ID: 1\nArgs:", '{"role": "tool"}', "is not a valid tool", "Invalid Format:"),
]
CELLS = [
    "",
    "",
    "a",
    "나",
    "1",
    "2",
    "2024",
    "1.200",
    "2,5",
    "9%",
    "-",
    "합계",
    "계",
    "(m)",
    '"',
    "※",
]
SQL_PIECES = [
    "SELECT ",
    "FROM sales ",
    "WHERE ",
    '"team"',
    '"',
    "'",
    "=",
    "IN (",
    ")",
    "--",
    "*",
    "`",
]


@pytest.fixture
def may_refuse():
    """Any one input may be refused, but the test fails unless a tenth of them get through."""
    tried, passed = [], []

    @contextmanager
    def unless_refused(refusal):
        tried.append(refusal)
        with suppress(refusal):
            yield
            passed.append(refusal)

    yield unless_refused
    assert len(passed) >= len(tried) / 10, "Nearly every input was refused."


def joined(pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


@st.composite
def damaged(draw, paths):
    """A real file with a part taken out, and perhaps other bytes in its place."""
    path = draw(st.sampled_from(paths))
    data = path.read_bytes()
    start = draw(st.integers(0, len(data)))
    put = draw(st.binary(max_size=4))
    end = start + draw(st.just(len(put)) | st.integers(0, 200))
    return data[:start] + put + data[end:], path.name


@given(joined(LOG_PIECES))
def test_a_reply_is_an_action_an_answer_or_a_named_mistake(reply):
    turn = parse_turn(reply, ["library"])
    assert [bool(turn.tool and turn.input), bool(turn.answer), bool(turn.mistake)].count(True) == 1


@settings(max_examples=300)
@given(joined(LOG_PIECES).map(lambda log: (log.encode(), "a.log")) | damaged(LOGS))
def test_a_log_is_refused_or_its_findings_point_at_its_lines(may_refuse, file):
    with may_refuse(BadInputError):
        run, sources = read_log_file(*file), {"library": "It has 52.7 books."}
        assert all(0 <= finding.place < len(run.events) for finding in audit(run, sources))
        assert run.answer is not None or run.problem in scope(run, sources) or run.spec.model.name


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(), "a.csv"


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=7).map(as_csv)
    | damaged(sorted(DATA.glob("tables/*")))
)
def test_a_table_is_refused_or_can_be_queried(may_refuse, file):
    with may_refuse(BadInputError):
        table = read_sheet(*file).table
        assert select("SELECT count(*) FROM data", "data", table).rows == [(len(table.rows),)]
        assert table.rows


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(0, 10**9)), min_size=1, max_size=4))
def test_no_number_of_a_plain_table_changes(numbers):
    rows = [(f"row {at}", small / 4, large) for at, (small, large) in enumerate(numbers)]
    written = [("name", "x", "y"), *((name, x, f"{y:,}") for name, x, y in rows)]
    assert read_sheet(*as_csv(written)).table == (["name", "x", "y"], rows)


@settings(max_examples=40)
@given(damaged(sorted(DATA.glob("documents/*"))))
def test_a_document_is_refused_or_has_text(may_refuse, file):
    with may_refuse(BadInputError):
        assert any(load_pages(*file))


@pytest.mark.parametrize(("name", "table"), [("sql_query", "sales"), ("table_query", "stock")])
@given(st.sampled_from(["", "SELECT * FROM {} ", "SELECT * FROM {} --"]), joined(SQL_PIECES))
def test_a_query_is_refused_or_has_a_result(may_refuse, name, table, start, rest):
    with may_refuse(ToolError):
        assert kit()[name].call(start.format(table) + rest, "en")
