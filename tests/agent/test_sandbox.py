"""The Python that runs a learner's code: it is CPython, and it reaches nothing."""

import io
import socket
import subprocess
from contextlib import redirect_stdout
from pathlib import Path

import psutil
import pytest

from core.agent.own_code import interpreter
from core.agent.own_code.checks import check
from core.agent.own_code.sandbox import sandbox
from core.base.messages import CodeError, LabError

pytestmark = pytest.mark.usefixtures("python_built")

ORDINARY = r'''
print(next((line for line in ["a"] if line == "b"), ""), list(map(str.strip, [" a ", "b\n"])))
---
def lines():
    yield 1
    yield from (2, 3)
print(list(lines()))
---
import re
print(re.search(r"x(.*)$", "xab\n")[1], re.findall(r"(?<=: )\w+", "Action: 검색"))
print(re.compile(r"(?P<a> \d+ )  # digits", re.VERBOSE | re.S).search("ab 12").groupdict())
---
import inspect, textwrap
def tool(query: str, k=2):
    """Searches."""
print(textwrap.dedent("  a\n  b"), tool.__doc__, tool.__name__, inspect.signature(tool))
---
class StepLimit(Exception):
    pass
try:
    raise StepLimit("ten") from None
except StepLimit as error:
    print(repr(error))
---
import dataclasses, enum, typing
class Kind(enum.StrEnum):
    ACTION = enum.auto()
@dataclasses.dataclass(frozen=True)
class Turn:
    kind: Kind
    tool: typing.Optional[str] = None
match Turn(Kind.ACTION):
    case Turn(kind="action") as turn:
        print(dataclasses.asdict(turn))
---
import collections, functools, itertools, json, string
@functools.cache
def depth(n):
    return n and 1 + depth(n - 1)
print(depth(300), collections.Counter("aab"), list(itertools.pairwise("abc")), 2**100, 0.1 + 0.2)
print(string.Template("$a").substitute(a=json.dumps({"질문": 1}, ensure_ascii=False)))
---
import datetime, shlex, sqlite3, tomllib, unicodedata, xml.etree.ElementTree as xml
print(shlex.split("a 'b c'"), tomllib.loads("a = 1"), xml.fromstring("<a>b</a>").text)
print("한글".encode("cp949"), len(unicodedata.normalize("NFD", "한")), f"{1234.5:,.2f}")
print(datetime.datetime.strptime("2024-03", "%Y-%m"))
print(sqlite3.connect(":memory:").execute("select 1 + 1").fetchall())
'''


def test_ordinary_code_prints_what_it_prints_in_cpython():
    snippets, expected = ORDINARY.split("---\n"), io.StringIO()
    with redirect_stdout(expected):
        for snippet in snippets:
            exec(snippet, {"__name__": "__main__"})
    with sandbox({}) as box:
        for snippet in snippets:
            box.define(snippet)
    assert box.printed == expected.getvalue()


def test_code_has_a_clock_chance_and_its_own_source_but_no_pause_or_variable():
    source = "import inspect, os, random, time\ntime.sleep(60)\ndef f(): pass\n"
    facts = "[time.time() > 1.7e9, inspect.getsource(f), dict(os.environ)]"
    draws = set()
    for _ in range(2):
        with sandbox({}) as box:
            box.define(source)
            assert box.run(facts).data == [True, "def f(): pass\n", {}]
            draws.add(box.run("random.random()").data)
    assert len(draws) == 2


def test_what_only_this_python_lacks_is_named_as_ours_and_nothing_is_reached():
    Path("there.txt").write_text("a", "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener, sandbox({}) as box:
        told = {
            "open('made.txt', 'w')": "outside",
            f"open({str(Path('there.txt').resolve())!r})": "outside",
            "import os; os.listdir('/')": "outside",
            f"import socket; socket.socket().connect({listener.getsockname()})": "outside",
            "import os; os.system('echo')": "outside",
            "input()": "outside",
            "import threading; threading.Thread().start()": "outside",
            "import asyncio; asyncio.run(asyncio.sleep(0))": "outside",
            "import langchain": "no_module",
            "import zoneinfo; zoneinfo.ZoneInfo('Asia/Seoul')": "no_module",
            "x = 'a' * 10**10": "memory",
            "from re import nothing": "failed",
            "def f(): f()\nf()": "failed",
            "class A:\n  def __repr__(self): return repr(self)\nprint(A())": "failed",
            "import ast; ast.literal_eval('(')": "failed",
            "x = (1,\n": "syntax",
        }
        for code, key in told.items():
            with pytest.raises(CodeError) as raised:
                box.define(code)
            assert raised.value.message.key == f"problem.code_{key}", raised.value
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [path.name for path in Path().iterdir()] == ["there.txt"]


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("while True:\n  try:\n    while True: print('a')\n  except BaseException: pass", "time"),
        ("import re\nre.match('(a+)+$', 'a' * 50 + 'b')", "time"),
        ("x = 'a' * 10**9", "memory"),
        ("x = []\nwhile True: x.append('a' * 100_000)", "memory"),
        ("while True:\n  try: search('usa_ict', 'a')\n  except: pass", "many_searches"),
        ("ask_model('a' * 200_000)", "long_text"),
        ("import os\nos.abort()", "crashed"),
        ("#" * 10_001, "too_long"),
    ],
    ids=lambda value: value[:20],
)
def test_code_past_a_limit_ends_plainly_and_leaves_no_process(code, told):
    before = set(psutil.Process().children())
    assert check([code]).problem.key == f"problem.code_{told}"
    assert set(psutil.Process().children()) - before == set()


def test_much_printing_is_cut_and_is_no_mistake():
    with sandbox({}) as box:
        box.define("for _ in range(10): print('한' * 5000, end='')")
    assert box.printed == "한" * 6666 + "…"


def test_a_damaged_build_is_made_anew_and_a_failed_one_is_not_the_learners(
    cached_python, monkeypatch
):
    compiled = interpreter.compiled_file()
    compiled.unlink()
    compiled.write_bytes(b"damaged")
    failed = subprocess.CompletedProcess([], 1, stderr=b"Traceback\nOSError: No space left")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    with pytest.raises(LabError, match=r"No space left.*not at fault"):
        check(["pass"])

    def quick_build(*_, **__):
        compiled.hardlink_to(cached_python)
        return subprocess.CompletedProcess([], 0)

    compiled.write_bytes(b"damaged")
    monkeypatch.setattr(subprocess, "run", quick_build)
    assert check(["print(1)"]).printed == "1\n"
