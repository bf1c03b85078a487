import io
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from core.base.messages import BadInputError
from core.tools.definition import ToolError
from core.tools.engines.spreadsheet import read_sheet
from core.tools.kit.table_query import on_own_table
from core.tools.lookup import kit_tool, source_tool

TABLES = Path(__file__).parents[1] / "data" / "tables"


def read_table(data, name):
    return read_sheet(data, name).table


def answer(data, query):
    """The values of the result, and the names of the notes."""
    sheet = read_sheet(data.encode() if isinstance(data, str) else data, "a.csv")
    rows = on_own_table(*sheet).call(f"SELECT {query}", "en").splitlines()
    values = " ".join(cell.partition(": ")[2] for row in rows for cell in row.split(", "))
    return values, " ".join(note.key.removeprefix("table.") for note in sheet.notes)


@pytest.mark.parametrize(
    ("file", "query", "result"),
    [
        ("missing_values", "max(건축년도), min(층), avg(건축년도) FROM data", "2021 9 2009.5"),
        ("percent", "name FROM data ORDER BY score DESC LIMIT 1", "Ann"),
        ("percent", "sum(fee) FROM data", "1294"),
        ("two_header_rows", "역명, max(출근_승차) FROM data", "나루역 12400"),
        ("total_row", "sum(인구) FROM data", "600"),
        ("no_header", "count(*) FROM data", "3"),
        ("index_column", "sum(score) FROM data", "9"),
        ("wide", "총인구 FROM data", "202"),
    ],
)
def test_tables_that_people_have(rag_lab, file, query, result):
    table = ("--table", str(TABLES / f"{file}.csv"))
    status, out, errors = rag_lab("tool", "table_query", f"SELECT {query}", *table)
    assert (status, [cell.split()[-1] for cell in out.split(", ")]) == (0, result.split())
    assert ("Total rows were set aside" in errors) == (file == "total_row")


@pytest.mark.parametrize(
    ("file", "wrong", "right"),
    [("near_column_name", "물건금액", "물건금액(만원)"), ("wide", "99살", "99세")],
)
def test_a_misspelt_column_is_an_error_that_names_the_right_one(rag_lab, file, wrong, right):
    table = ("--table", str(TABLES / f"{file}.csv"))
    status, out, errors = rag_lab("tool", "table_query", f'SELECT avg("{wrong}") FROM data', *table)
    assert (status, out, right in errors, len(errors) < 600) == (1, "", True, True)


@pytest.mark.parametrize(
    "data",
    [
        "품목,수량,가격\n사과,1200,2.5\n배,3,4\n".encode(),
        '품목,수량,가격\r\n사과,"1,200",2.5\r\n배,3,4'.encode("cp949"),
        "품목;수량;가격\n사과;1.200;2,5\n배;3;4\n".encode("utf-8-sig"),
        "sep=;\n품목;수량;가격\n사과;1,200;2.5\n배;3;4\n".encode(),
        "품목\t수량\t가격\n사과\t1 200\t$2.50\n배\t3\t$4.00\n".encode("utf-16"),
        "재고 현황,,\n,,\n품목,수량,가격\n\n사과, 1200 ,2.5\n,,\n배,3,4\n".encode(),
        "재고, 11월\n\n,품목,수량,가격,\n,사과,1200,2.5,\n,배,3,4,\n".encode(),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(data):
    assert read_table(data, "a.csv") == (
        ["품목", "수량", "가격"],
        [("사과", 1200, 2.5), ("배", 3, 4)],
    )


DAYS = ["2024-03-15", "2024-11-02", None]
TIMES = ["2024-03-15 09:00", "2024-11-02 13:05:09", None]


@pytest.mark.parametrize(
    ("written", "days", "notes"),
    [
        ("2024-03-15|2024-11-02", DAYS, []),
        ("2024. 3. 15.|2024. 11. 2.", DAYS, ["table.dates_rewritten"]),
        ("2024년 3월 15일|2024/11/2", DAYS, ["table.dates_rewritten"]),
        ("3/15/2024|11/2/2024", DAYS, ["table.dates_rewritten"]),
        ("15.03.2024|02.11.2024", DAYS, ["table.dates_rewritten"]),
        ("15 Mar 2024|2 Nov 2024", DAYS, ["table.dates_rewritten"]),
        ("3/5/2024|11/2/2024", ["3/5/2024", "11/2/2024", None], ["table.dates_ambiguous"]),
        ("10:30|9:05", ["10:30", "9:05", None], ["table.dates_ambiguous"]),
        ("1.2.3|1.10.0", ["1.2.3", "1.10.0", None], []),
        ("24. 3. 1.|24. 11. 2.", ["24. 3. 1.", "24. 11. 2.", None], ["table.dates_ambiguous"]),
        ("2024-03-15 09:00|2024-11-02", ["2024-03-15 09:00", *DAYS[1:]], []),
        ("2024-03-15 9:00|2024-11-02 오후 1:05:09", TIMES, ["table.dates_rewritten"]),
        ("3/15/2024 9:00 AM|11/2/2024 1:05:09 pm", TIMES, ["table.dates_rewritten"]),
        ("3/5/2024 9:00|1/2/2024", ["3/5/2024 9:00", "1/2/2024", None], ["table.dates_ambiguous"]),
    ],
)
def test_dates_sort_as_dates_or_a_note_says_that_they_do_not(written, days, notes):
    sheet = read_sheet("k,day\na,{}\nb,{}\nc,".format(*written.split("|")).encode(), "a.csv")
    assert [day for _, day in sheet.table.rows] == days
    assert [note.key for note in sheet.notes] == notes


def test_ids_stay_text():
    assert read_table(b"id,id\n007,1\n12,\n", "a.csv") == (
        ["id", "id_2"],
        [("007", 1), ("12", None)],
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "csv_no_rows"),
        (b"a,b\n", "csv_no_rows"),
        (b"PK\x03\x04sheet", "workbook"),
        (b'a,b\n"1,2\n', "csv_damaged"),
        (b"a,b\n1,2\n3,4\n5,1,200\n", "csv_ragged"),
        (b"a,b\n1,2\n3,4\n5,6,7,8,9\n1,2\n", "csv_ragged"),
        (b"a," * 1001, "csv_too_wide"),
        (b"a," * 999 + b"\n1" * 3001, "too_many_cells"),
        (b"\xd0\xcf\x11\xe0 an XLS file", "workbook"),
        (b"a;b\nx;1.200\ny;3\n", "csv_ambiguous"),
    ],
    ids=lambda value: value[:20],
)
def test_a_table_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(BadInputError) as caught:
        read_table(data, "a.csv")
    assert caught.value.message.key == f"problem.{cause}"


ROWS = [("a", 10, 1), ("b", 30, 2)]
DATA = "a,10,1\nb,30,2"


@pytest.mark.parametrize(
    ("text", "columns", "rows", "notes"),
    [
        (f"곳,인구,인구\n곳,남,여\n{DATA}", "곳 인구_남 인구_여", ROWS, ""),
        (f"곳,인구,\n,2023,2024\n{DATA}", "곳 인구_2023 인구_2024", ROWS, ""),
        (f"인구 현황,,(단위: 명)\n곳,남,여\n{DATA}", "곳 남 여", ROWS, ""),
        (f"곳,길이,무게\n,(m),(g)\n{DATA}", "곳 길이_(m) 무게_(g)", ROWS, ""),
        (f"place,2023,2024\n{DATA}", "place 2023 2024", ROWS, ""),
        (f"place,2024-01,2024-02\n{DATA}", "place 2024-01 2024-02", ROWS, ""),
        ("k,1,2,3\na,10,1,0", "k 1 2 3", [("a", 10, 1, 0)], ""),
        ("a,10kg\nb,3kg", "column_1 column_2", [("a", 10), ("b", 3)], "no_header unit"),
        (f",0,1\n{DATA}", "column_1 0 1", ROWS, ""),
        (DATA, "column_1 column_2 column_3", ROWS, "no_header"),
        ("```csv\nk,x,y\na,\uff11\uff10,1\nb,30,2\n```", "k x y", ROWS, ""),
        (f"k,x,y\n,$,%\n{DATA}", "k x y", ROWS, ""),
        (f"k,x,y\n-,-,-\n{DATA}", "k x y", ROWS, ""),
        ("k,x,y\na,10,1\nk,x,y\nb,30,2", "k x y", ROWS, ""),
        ('k,x,y\na,10 %,1명\nb,3.0E+01,="2"', "k x y", ROWS, "unit"),
        (f"k,x,y\n{DATA}\n합  계,40,3\n\n출처: 군청", "k x y", ROWS, "footnotes totals"),
        (f"k,x,y\n전국,40,1.5\n{DATA}", "k x y", ROWS, "totals"),
        (f"k,x,y\n{DATA}\nTotal,99,9", "k x y", [*ROWS, ("Total", 99, 9)], "perhaps_totals"),
        (f"k,x,y\n{DATA}\nAll,7,7", "k x y", [*ROWS, ("All", 7, 7)], "perhaps_totals"),
        (f"k,x,y\n{DATA}\nc,40,3", "k x y", [*ROWS, ("c", 40, 3)], ""),
        (f"k,x,y\n{DATA}\nc,,", "k x y", [*ROWS, ("c", None, None)], ""),
        (f"k,x,y\nc,NA,#DIV/0!\n{DATA}", "k x y", [("c", None, None), *ROWS], ""),
        (f"k,x,y\nc,휴관,…\n{DATA}", "k x y", [("c", None, None), *ROWS], "blanked"),
        ("floor\n1\n2\nB1", "floor", [("1",), ("2",), ("B1",)], "kept_as_text"),
        (
            "k,x\n시,2400\n" + "구,600\n" * 4,
            "k x",
            [("시", 2400), *[("구", 600)] * 4],
            "equals_the_rest",
        ),
        (
            "곳,성별,수\n가,계,3\n가,남,1\n가,여,2\n나,계,9\n나,남,4\n나,여,5",
            "곳 성별 수",
            [("가", "남", 1), ("가", "여", 2), ("나", "남", 4), ("나", "여", 5)],
            "totals",
        ),
    ],
    ids=range(26),
)
def test_a_sheets_layout(text, columns, rows, notes):
    sheet = read_sheet(text.encode(), "a.csv")
    assert sheet.table == (columns.split(), rows)
    assert [note.key for note in sheet.notes] == [f"table.{note}" for note in notes.split()]


@pytest.mark.parametrize(
    ("file", "query", "result", "notes"),
    [
        ("subtotals.csv", "sum(Sales) FROM data", "4200", "totals"),
        ("total_and_average.csv", "sum(score) FROM data", "300", "totals"),
        ("equals_the_rest.csv", "sum(cost) FROM data", "2400", "equals_the_rest"),
        ("unknown_unit.csv", "sum(매출) FROM data", "2185", "unit"),
        ("mixed_units.csv", "price FROM data", "$120 €80 ₩45000 $30", "mixed_units"),
        ("whole_decimals.csv", "revenue / units FROM data", "2.5 2.5 8.25", ""),
        ("year_month.csv", "시점 FROM data WHERE 방문자 = 410", "2024.10", "kept_as_text"),
        ("date_with_time.csv", '"order" FROM data ORDER BY placed', "A C B", "dates_rewritten"),
        ("merged_groups.xlsx", "sum(수량) FROM data WHERE 지점 = '강변'", "60", ""),
        ("unsaved_formulas.xlsx", "sum(amount) FROM data", "NULL", "unsaved_formulas"),
    ],
)
def test_no_value_changes_its_meaning(file, query, result, notes):
    assert answer((TABLES / file).read_bytes(), query) == (result, notes)


@pytest.mark.parametrize(
    ("rows", "result", "notes"),
    [
        ("서울소계,30|가,10|나,20|부산 계,7|다,7|총 계,37", "37", "totals"),
        (
            "a,1|b,2|Subtotal,3|c,4|Subtotal,4|Total East,7|d,9|Subtotal,9|Total West,9",
            "16",
            "totals",
        ),
        ("a,80|b,91|c,70|평균,80.3|Average,80", "241", "totals"),
        ("a,5|b,6|총액,11", "11", "totals"),
        ("2023,5|2024,6|합계,11", "11", "totals"),
        ("a,5|b,6|시계,11|기계,30", "52", ""),
        ("a,5|b,6|Total Care,20|Average Joe,9", "40", "perhaps_totals"),
        ("a,1.5 kg|b,2 kg|c,품절", "3.5", "unit blanked"),
        ("a,3.5억 원|b,2억 원|c,-", "5.5", "unit"),
        ("a,3|b,4|c,1~2", "", "kept_as_text"),
        ("a,-$5|b,$(3)|c,20", "12", "unit"),
        ("a,₩5|b,7원", "12", "unit"),
        ("a,3만원|b,900", "", "mixed_units"),
        ("a,1.2K|b,3M", "", "mixed_units"),
        ("a,2호선|b,9호선", "", ""),
        ("a,101A|b,102A", "", ""),
        ("a,24.09|b,24.10|c,24.11", "", "kept_as_text"),
        ("a,1.1|b,1.9|c,1.10", "", "kept_as_text"),
        ("a,1.10|b,2.25", "3.35", ""),
    ],
)
def test_a_sum_is_right_or_an_error(rows, result, notes):
    text = "k,x\n" + rows.replace("|", "\n")
    if result:
        assert answer(text, "sum(x) FROM data") == (result, notes)
    else:
        with pytest.raises(ToolError, match="is text"):
            answer(text, "sum(x) FROM data")
        assert answer(text, "count(x) FROM data")[1] == notes


@pytest.mark.parametrize(
    "query",
    [
        'avg(DISTINCT "price") FROM data',
        "sum(CAST(price AS REAL)) FROM data",
        "round(price, 1) FROM data",
        "item, d.price * 2 FROM data d",
        "sum(p) FROM (SELECT price AS p FROM data)",
        "total(CASE WHEN item <> 'mat' THEN price END) OVER () FROM data",
    ],
)
def test_text_is_never_taken_for_a_number(query):
    prices = (TABLES / "mixed_units.csv").read_bytes()
    with pytest.raises(ToolError, match=r"\$120 is text"):
        answer(prices, query)


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("Ann,Good,4|Bob,Poor,2|Cy,Average,3", "9"),
        ("1,Good,4|2,Poor,2|3,Average,3|4,Good,5|5,Good,5|6,Average,1", "20"),
        ("East,Ann,4|East,Bob,2|East,Average,3|West,Cy,9|West,Di,7|West,Average,8", "22"),
        ("전국,남,5|전국,여,9|가,남,1|가,여,2|나,남,4|나,여,7", "14"),
    ],
)
def test_a_grade_is_no_average_and_totals_may_be_split(rows, total):
    assert answer("k,j,x\n" + rows.replace("|", "\n"), "sum(x) FROM data")[0] == total


def test_text_can_still_be_counted_and_turned_into_a_number_on_purpose():
    prices = (TABLES / "mixed_units.csv").read_bytes()
    dollars = "sum(CAST(replace(price, '$', '') AS INT)) FROM data WHERE price LIKE '$%'"
    assert answer(prices, dollars)[0].strip() == "150"
    assert answer(prices, "sum(item = 'a - item') FROM data -- price * 2")[0] == "0"


def test_a_workbooks_merged_numbers_and_decimals():
    book = openpyxl.Workbook()
    for row in [["팀", "예산", "시점"], ["가", 10, 2024.09], ["나", None, 2024.1]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    for place in ("B2", "C2", "C3"):
        book.active[place].number_format = "0.00"
    book.save(data := io.BytesIO())
    result = answer(data.getvalue(), "예산 / 4, 시점 FROM data WHERE 팀 = '나'")
    assert result == ("2.5 2024.10", "merged kept_as_text")


def test_a_workbook_is_read_as_its_csv_would_be():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "표지", "나루 독서회"
    sheet = book.create_sheet("회비")
    rows = [["날짜", "회비", None, "참석률"], [None, "학생", "일반"]]
    rows += [[datetime(2026, 3, day), 1200.0, 0.1 + 0.2, 0.855] for day in (1, 2)]
    for row in [["3월 회비"], [], *rows, ["합계", 2400, 0.6]]:
        sheet.append(row)
    sheet.merge_cells("B3:C3")
    sheet["D5"].number_format = sheet["D6"].number_format = "0.0%"
    book.save(data := io.BytesIO())
    assert read_table(data.getvalue(), "a.xlsx") == (
        ["날짜", "회비_학생", "회비_일반", "참석률"],
        [("2026-03-01", 1200, 0.3, 85.5), ("2026-03-02", 1200, 0.3, 85.5)],
    )
    Path("회비.XLSX").write_bytes(data.getvalue())
    tool = source_tool("fees", Path("회비.XLSX"), "Fees.", "en")
    assert "Only the sheet '회비'" in tool.description and "set aside" in tool.description
    assert kit_tool(tool).call("SELECT sum(회비_학생) AS n FROM data", "en") == "n: 2400"
