import json
import threading
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from ddgs.engines.duckduckgo import Duckduckgo
from hypothesis import given
from hypothesis import strategies as st

from core.base.paths import ROOT
from core.base.texts import LANGUAGES
from core.course.folder import shipped
from core.course.questions import questions
from core.experiments.claims.company import QUESTIONS
from core.tools.definition import ToolError
from core.tools.kit import kit


def call(name, tool_input, language="en"):
    return kit()[name].call(tool_input, language)


def refusal(name, tool_input):
    with pytest.raises(ToolError) as caught:
        call(name, tool_input)
    return caught.value.message.key.removeprefix("problem.")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1,200 \u00d7 3", "3600"),
        ("0.1 + 0.2", "0.3"),
        ("$1,200.50 x 2 =", "2401"),
        ("80% of 10", "8"),
        ("10 % 3", "1"),
        ("2^10 ÷ 4", "256"),
        ("2² + 1½", "5.5"),
        ("\u22123 * 007", "-21"),
        ("sqrt(16)", "4"),
        ("```python\n12 * 7\n```", "84"),
        ("```12*7```", "84"),
        ("`12*7`", "84"),
        ("1/3", "0.3333333333333333… (= 1/3)"),
    ],
)
def test_the_calculator_reads_sums_as_they_are_written(expression, value):
    assert call("calculator", expression) == value


@pytest.mark.parametrize("written", ["P0003", "'p0003'", "stock(P0003, price)", "portable monitor"])
def test_the_table_finds_a_row_by_any_of_its_words(written):
    assert call("table_query", written).endswith("stock: 3, price: 210")


def test_the_tool_that_the_docs_add_works():
    manual, names = (ROOT / "docs" / "tools.md").read_text("utf-8"), {}
    exec(manual.partition("```python")[2].partition("```")[0], names)
    assert names["TOOL"].call("one two three", "en") == "3"


@given(*[st.decimals(-(10**9), 10**9, places=4)] * 3)
def test_the_calculator_is_exact_on_decimals(a, b, c):
    result = call("calculator", f"({a:,f}) * ({b:f}) - ({c:f})")
    assert Fraction(result) == Fraction(a) * Fraction(b) - Fraction(c)


@pytest.mark.parametrize(
    ("name", "tool_input", "cause"),
    [
        ("calculator", "1 / 0", "division_by_zero"),
        ("calculator", "9**9**9", "number_too_large"),
        ("calculator", "*".join(["9**900"] * 9), "number_too_large"),
        ("calculator", "__import__('os')", "not_arithmetic"),
        ("calculator", "1,2 + 3", "not_arithmetic"),
        ("calculator", "(" * 900, "not_arithmetic"),
        ("calculator", "```\n```", "tool_input"),
        ("order_status", "A9999", "no_such_order"),
        ("sql_query", "DELETE FROM sales", "query_not_reading"),
        ("sql_query", "ATTACH 'made.db' AS other", "query_not_reading"),
        ("sql_query", "VACUUM INTO 'made.db'", "query_not_reading"),
        ("sql_query", "PRAGMA table_info(sales)", "query_not_reading"),
        ("sql_query", "SELECT 1; DROP TABLE sales", "query_failed"),
        ("sql_query", "SELECT zeroblob(1000000000)", "query_failed"),
        (
            "sql_query",
            "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT count(*) FROM n",
            "query_too_slow",
        ),
        (
            "sql_query",
            "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n)"
            " SELECT zeroblob(25000), x FROM n ORDER BY -x",
            "query_too_slow",
        ),
        ("sql_query", 'SELECT sum("amuont") FROM sales', "query_failed"),
        ("sql_query", 'SELECT team FROM sales WHERE "qarter" = "2026-Q1"', "query_failed"),
        ("sql_query", 'SELECT team FROM sales WHERE amount > "target"', "query_failed"),
        ("table_query", "DROP TABLE stock", "query_not_reading"),
        ("graph_query", "MATCH (p:Person) DETACH DELETE p", "query_not_reading"),
        ("graph_query", "MATCH (p:Person) /* ' */ SET p.title = '' // '", "query_not_reading"),
        ("graph_query", "WITH 1 AS n LOAD FROM 'made.csv' RETURN *", "query_not_reading"),
        ("graph_query", "COPY (MATCH (p) RETURN p) TO 'made.csv'", "query_not_cypher"),
        ("graph_query", "P0003", "query_not_cypher"),
        ("graph_query", "RETURN 1; COPY (RETURN 1) TO 'made.csv'", "query_not_reading"),
        ("graph_query", "ATTACH 'made.db' AS other (dbtype lbug)", "query_not_cypher"),
        ("graph_query", "MATCH (p:Nobody) RETURN p", "query_failed"),
    ],
)
def test_what_a_tool_cannot_or_may_not_do_is_refused_by_name(name, tool_input, cause):
    assert refusal(name, tool_input) == cause
    assert list(Path().iterdir()) == []


def test_an_endless_graph_query_is_ended_and_the_next_one_works():
    endless = " ".join(f"UNWIND range(1, 9999) AS {name}" for name in "abc") + " RETURN sum(a*b*c)"
    assert refusal("graph_query", endless) == "query_too_slow"
    assert call("graph_query", "RETURN 'set; load' AS word;") == "word: set; load"


@pytest.mark.parametrize(
    "condition",
    ['"team" = "Support"', 'team IN ("Support", "None")', 'team LIKE "Sup%" AND quarter > "2025"'],
)
def test_a_value_may_stand_in_double_quotes(condition):
    query = f'SELECT count(*) AS "n" FROM sales WHERE {condition} ORDER BY "n"'
    assert call("sql_query", query) == "n: 3"


def test_a_result_is_capped():
    assert call("sql_query", "SELECT a.amount FROM sales a, sales b").count("\n") == 50
    assert len(call("sql_query", "SELECT hex(zeroblob(9000)) AS long")) < 4100


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("question", QUESTIONS)
def test_the_tools_can_find_every_fact_of_a_company_question(question, language):
    solutions = json.loads((ROOT / "tests/data/company-solutions.json").read_text("utf-8"))
    calls = [line.split(": ", 1) for line in solutions[question][language]]
    results = {name: call(name, tool_input, language) for name, tool_input in calls}
    assert all(
        fact.is_in(results[fact.tool], language) for fact in questions(shipped())[question].fact
    )


def test_the_latest_notice_comes_first_with_its_date():
    assert call("policy_search", "What is the latest notice?").startswith("[2026-11-16 Notice]")
    assert call("policy_search", "가장 최근 공지", "ko").startswith("[2026-11-16 공지]")


def test_the_tool_command(rag_lab):
    assert rag_lab("tool", "calculator", "-2 + 1,200") == (0, "1198\n", "")
    assert rag_lab("tool", "calculator", "1 / 0") == (1, "", "Division by zero has no result.\n")
    in_korean = "SELECT max(amount) AS most FROM sales WHERE team = '개발팀'"
    assert rag_lab("tool", "sql_query", in_korean)[1] == "most: 45\n"
    Path("own.csv").write_text('item;n\na;"1,200"\nb;0.5\n', "utf-8")
    total = ("tool", "table_query", "SELECT sum(n) FROM data", "--table", "own.csv")
    assert rag_lab(*total)[1] == "sum(n): 1200.5\n"


def test_web_search_is_off_until_it_is_turned_on(rag_lab, monkeypatch):
    asked = []

    class Results(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(
                self.path.encode() + self.rfile.read(int(self.headers["content-length"] or 0))
            )
            hit = '<h2>Otters</h2><a href="https://otters.invalid/">Otters hold hands.</a>'
            self.send_response(200 if len(asked) == 1 else 500)
            self.end_headers()
            self.wfile.write(f'<html><div class="result__body">{hit}</div></html>'.encode())

        do_GET = do_POST  # noqa: N815 - Which of the two ddgs sends depends on its version.

    with HTTPServer(("127.0.0.1", 0), Results) as local:
        threading.Thread(target=local.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setattr(Duckduckgo, "search_url", f"http://127.0.0.1:{local.server_port}/")
        status, _, errors = rag_lab("tool", "web_search", "otters")
        assert (status, "RAG_LAB_WEB_SEARCH" in errors, asked) == (2, True, [])
        monkeypatch.setenv("RAG_LAB_WEB_SEARCH", "on")
        status, out, _ = rag_lab("tool", "web_search", "otters")
        assert (status, out) == (0, "[https://otters.invalid/] Otters: Otters hold hands.\n")
        assert rag_lab("tool", "web_search", "otters")[0] == 1
        local.shutdown()
