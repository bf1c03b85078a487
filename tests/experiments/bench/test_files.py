import json
import unicodedata

import pytest

from core.base.messages import BadInputError
from core.base.sheets import as_csv
from core.experiments.bench.arguments import fault_in, matches
from core.experiments.bench.drafting import read_drafts
from core.experiments.bench.question_sheet import Case, name_in, read_questions
from core.experiments.bench.tool_list import read_tools
from core.runs.run import Run

SCHEMA = {
    "type": "object",
    "title": "Kept as it is",
    "properties": {"stops": {"type": "array", "items": {"$ref": "#/$defs/Stop"}}},
    "$defs": {"Stop": {"type": "object", "properties": {"next": {"$ref": "#/$defs/Stop"}}}},
}
PLAIN = [
    {"name": "route", "description": "길을 찾는다.", "parameters": SCHEMA},
    {"name": "clock.now", "description": "Tells the time."},
]


def under(key):
    return [{key if k == "parameters" else k: v for k, v in tool.items()} for tool in PLAIN]


BEDROCK = [
    {"toolSpec": {**tool, "inputSchema": {"json": tool.get("inputSchema", {})}}}
    for tool in under("inputSchema")
]
FORMS = {
    "gemini": {
        "tools": [{"functionDeclarations": under("parametersJsonSchema")}],
        "toolConfig": {},
    },
    "bedrock": {"toolConfig": {"tools": BEDROCK, "toolChoice": {"auto": {}}}},
    "openai": [{"type": "function", "function": tool} for tool in PLAIN],
    "responses": [{"type": "function", **tool, "strict": True} for tool in PLAIN],
    "request": {"model": "m", "tools": [{"type": "function", "function": t} for t in PLAIN]},
    "anthropic": under("input_schema"),
    "mcp": {"tools": under("inputSchema")},
    "mcp reply": {"jsonrpc": "2.0", "id": 1, "result": {"tools": under("inputSchema")}},
}


def tools(document):
    return read_tools(json.dumps(document).encode(), "tools.json")


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_tools_and_is_written_back_as_it_came(form):
    listed = tools(FORMS[form])
    assert [(tool.name, tool.description, tool.parameters) for tool in listed.tools] == [
        ("route", "길을 찾는다.", SCHEMA),
        ("clock.now", "Tells the time.", {"type": "object", "properties": {}}),
    ]
    edited = listed.edited({"clock.now": "New."})
    wanted = json.dumps(FORMS[form]).replace("Tells the time.", "New.")
    assert json.dumps(json.loads(edited.text)) == wanted


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('[\n{"name": "a",}]', "line 2, column 14"),
        ("", "line 1, column 1"),
        ("[]", "no list of tools"),
        ('{"error": {"code": -32601}}', "no list of tools"),
        ('[{"name": "a"}, {"name": "A"}]', "Tool 2 in tools.json is named A"),
        ('[{"name": "a"}, {"type": "function"}]', "Tool 2 in tools.json needs a name"),
        ('[{"type": "web_search"}]', "provider runs itself"),
        ('{"name": "a"}\n{"name": }', "line 2, column 10"),
        ('[{"name": "a b"}]', "needs a name"),
        ("[1]", "needs a name"),
        ('[{"name": "None"}]', "means no tool"),
        ('[{"name": "a", "description": ["x"]}]', "needs text"),
        ('[{"name": "a", "parameters": {"properties": 3}}]', "JSON object"),
        ('[{"name": "a", "description": "\\ud83d"}]', "no request can carry"),
        ('[{"name": "a", "parameters": {"default": NaN}}]', "no request can carry"),
        (json.dumps([{"name": f"t{n}"} for n in range(129)]), "129 tools, and the limit is 128"),
        (" " * 2_000_001, "larger than 2 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_tool_list_is_refused_with_its_file_and_place(written, said):
    with pytest.raises(BadInputError, match=said) as refusal:
        read_tools(written.encode(), "tools.json")
    assert "tools.json" in str(refusal.value)


CASES = (
    Case("서울역까지, 어떻게 가요?", "route"),
    Case("고마워요", "none"),
    Case("2024", "clock.now"),
)
SHEET = 'question,tool\n"서울역까지, 어떻게 가요?",route\n고마워요,\n2024,clock.now\n'
TABS = "질문\t도구\r\n서울역까지, 어떻게 가요?\tRoute\r\n고마워요\t없음\r\n2024\tclock.now"
SHEETS = {
    "Korean Excel": SHEET.replace("\n", "\r\n").encode("cp949"),
    "Excel's UTF-8": SHEET.encode("utf-8-sig"),
    "Unicode text": TABS.encode("utf-16"),
    "macOS": unicodedata.normalize("NFD", SHEET).replace("\n", "\r").encode(),
    "from a chat": f"Here it is:\n```csv\n{SHEET}```\n\nShall I add more?".encode(),
    "title and margin": (
        "sep=;\n시험 질문;;\n;;\n;Tool ;Question;\n;route;서울역까지, 어떻게 가요?;\n;;;\n"
        ";NONE;고마워요\n;clock.now;2024;\n\n"
    ).encode(),
}


@pytest.mark.parametrize("saved", SHEETS)
def test_questions_are_read_as_people_save_them(saved):
    assert read_questions(SHEETS[saved], "q.csv", tools(PLAIN)) == CASES


def test_downloaded_questions_are_no_formulas_and_come_back_the_same():
    cases = (*CASES, Case("=1+1 means what?", "none"), Case('Two\n"lines"', "route"))
    data = as_csv([Case._fields, *cases])
    assert b"'=1+1" in data
    assert read_questions(data, "q.csv", tools(PLAIN)) == cases


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("question,tool\nHi,\n\nWhere?,maps", "Row 4 of q.csv wants the tool maps.*tools.json"),
        ("question,tool\nWell, where?,route", "Row 2 of q.csv has more cells"),
        ('question,tool\nHi,\n"Where?,route\nWhen?,', "Row 3 of q.csv has a quotation mark"),
        ("question,tool\n,route", "Row 2 of q.csv needs a question"),
        (f"question,tool\n{'x' * 2001},route", "1 to 2000 characters"),
        ("question,tool,arguments\nWhere?,route,home", "row 2 of q.csv must be a JSON object"),
        ("Where?,route", "must name the columns"),
        ("question,tool\n", "no questions"),
        ("question,tool\n" + "Hi,\n" * 1001, "1001 questions, and the limit is 1000"),
        ("PK\x03\x04", "workbook"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_sheet_is_refused_with_its_file_and_row(written, said):
    with pytest.raises(BadInputError, match=said):
        read_questions(written.encode(), "q.csv", tools(PLAIN))


def test_drafts_are_the_lines_that_name_a_tool():
    reply = (
        "Here they are:\n1. **route**: How do I get home?\n- `clock.now`: “Is it 9:30 yet?”\n"
        "maps: Where am I?\n**route:** How do I get home?"
    )
    assert read_drafts(Run.model_construct(answer=reply), tools(PLAIN)) == [
        Case("How do I get home?", "route"),
        Case("Is it 9:30 yet?", "clock.now"),
    ]


def test_a_list_that_was_copied_with_its_code_fence():
    copied = f"```json\n{json.dumps(PLAIN)}\n```\n"
    assert read_tools(copied.encode(), "tools.json").tools == tools(PLAIN).tools


def test_one_tool_a_line_is_written_back_so():
    written = "".join(json.dumps(tool, ensure_ascii=False) + "\n" for tool in PLAIN)
    edited = read_tools(written.encode(), "tools.jsonl").edited({"clock.now": "New."})
    assert edited.text == written.replace("Tells the time.", "New.")


@pytest.mark.parametrize(
    ("document", "left_out"),
    [
        ([{"type": "web_search_20250305", "name": "web_search"}, *PLAIN], "web_search_20250305"),
        ([{"googleSearch": {}}, {"function_declarations": PLAIN}], "googleSearch"),
        ([{"functionDeclarations": PLAIN, "codeExecution": {}, "x": None}], "codeExecution"),
        ([{"cachePoint": {"type": "default"}}, *BEDROCK], "cachePoint"),
        ([PLAIN[0], PLAIN[1] | {"args": {"zone": "text"}}], "args (clock.now)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_out_is_named_and_stays_in_the_file(document, left_out):
    listed = tools(document)
    assert (listed.tools, listed.left_out) == (tools(PLAIN).tools, (left_out,))
    edited = listed.edited({"clock.now": "New."}).text
    assert json.loads(edited) == json.loads(listed.text.replace("Tells the time.", "New."))


def test_namespaces_stay_apart_and_every_sent_name_leads_back():
    spaces = [{"type": "namespace", "name": name, "tools": [{"name": "get"}]} for name in "ab"]
    names = ["a_get", "a/get", "x" * 70, "x" * 71, "c.put"]
    listed = tools([*spaces, *({"name": name} for name in names)])
    sent = [tool.name for tool in listed.sent]
    assert sent == ["a_get_2", "b_get", "a_get", "a_get_3", "x" * 64, "x" * 62 + "_2", "c_put"]
    assert [listed.named(name).name for name in sent] == ["a.get", "b.get", *names]
    assert [name_in(listed, each) for each in ("put | 없음", "get", "B.get|nope")] == [
        *("c.put|none", "", ""),
    ]


@pytest.mark.parametrize(
    ("days", "written", "fault"),
    [
        ({"type": "INTEGER"}, '{"days": 2}', ""),
        ({"type": "INTEGER"}, '{"days": "2"}', "$.days: '2' is not of type 'integer'"),
        ({"type": "INTEGER", "nullable": True}, '{"days": null}', ""),
        ({}, "", "$: 'days' is a required property"),
        ({}, '{"days": ', "not a JSON object"),
        ({"type": "int"}, '{"days": 2}', ""),
        ({"$ref": "#/$defs/Gone"}, '{"days": 2}', ""),
        ({"$ref": "days.json"}, '{"days": 2}', ""),
    ],
)
def test_arguments_are_held_to_the_schema(days, written, fault):
    schema = {"type": "OBJECT", "properties": {"days": days}, "required": ["days"]}
    (tool,) = tools([{"name": "a", "parameters": schema}]).tools
    assert (tool.parameters["type"], fault_in(written, tool)) == ("object", fault)


def test_a_call_matches_by_value_and_may_have_more_arguments():
    calls = ('{"n": 1.0, "more": 2}', '{"n": true}', '{"n": "1"}', "{}", "[1]")
    assert [matches(call, '{"n": 1}') for call in calls] == [True, False, False, False, False]
