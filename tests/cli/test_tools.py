import json
import re
import shutil
import sys
import threading
import uuid
from pathlib import Path

import psutil
import pytest

from core.base.paths import ROOT
from core.experiments.bench.tool_list import read_tools
from tests.cli import mcp_server

SECRET = "s3cret-0123456789"
GUIDE = (ROOT / "docs" / "your-tools.md").read_text("utf-8")
HANGS = """import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)", "MARK"])
time.sleep(60)"""


@pytest.fixture
def mark():
    """Whatever has this among its arguments must be gone when the test ends."""
    yield (word := uuid.uuid4().hex)
    family = psutil.process_iter(["cmdline"])
    left = [each for each in family if word in " ".join(each.info["cmdline"] or [])]
    assert [each for each in psutil.wait_procs(left, 5)[1] if each.status() != "zombie"] == []


def config(**servers):
    Path("mcp.json").write_text(json.dumps({"mcpServers": servers}), "utf-8")
    return "mcp.json"


def python(*arguments):
    return {"command": sys.executable, "args": arguments, "env": {"SHOP_KEY": SECRET}}


def listed(out):
    return {tool.name: tool for tool in read_tools(out.encode(), "tools.json").tools}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("git"), reason="The server needs git.")
def test_the_guides_git_server_and_a_paged_one_are_kept_apart(rag_lab, mark):
    git = json.loads(re.findall(r"```json\n(.*?)```", GUIDE, re.DOTALL)[0])["mcpServers"]["git"]
    servers = {"git": git | {"command": sys.executable}, "off": {"disabled": True}}
    source = config(**servers, **{"my shop": python(mcp_server.__file__, "paged", mark)})
    status, out, err = rag_lab("tools", source)
    tools = listed(out)
    assert status == 0
    assert tools["git.git_commit"].parameters["required"] == ["repo_path", "message"]
    assert {"git.git_status", "git.git_log"} < set(tools)
    assert list(tools)[-5:] == [f"my_shop.{name}" for name in mcp_server.NAMES]
    assert tools["my_shop.find"].description == "Uses HIDDEN."
    assert SECRET not in out + err and "my shop repeated a value" in err


def test_a_server_at_a_url_is_paged_through_with_its_headers(rag_lab, monkeypatch):
    server, listener = mcp_server.over_http(f"Bearer {SECRET}")
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    try:
        source = config(shop={"url": url, "headers": {"Authorization": "Bearer ${env:SHOP_KEY}"}})
        assert "variable SHOP_KEY, which is not set" in rag_lab("tools", source)[2]
        monkeypatch.setenv("SHOP_KEY", SECRET)
        status, out, _ = rag_lab("tools", source)
        assert (status, list(listed(out)), SECRET in out) == (0, mcp_server.NAMES, False)
        assert listed(out)["shop/pay"].parameters == mcp_server.SCHEMA
        status, out, err = rag_lab("tools", f"{url}?key={SECRET}")
        assert (status, out, "status 401" in err, SECRET in err) == (2, "", True, False)
    finally:
        server.should_exit = True
        thread.join()
    assert "that the server is running" in rag_lab("tools", url)[2]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"command": "./no-such-program"}, "could not be started"),
        (python("-c", "import os; print(key := os.environ['SHOP_KEY']); exit(key)"), "ended or"),
        ({"command": "x", "env": [SECRET]}, "needs a command or a url"),
        ({"env": {"KEY": SECRET}}, "needs a command or a url"),
        ({"disabled": True}, "no server under mcpServers"),
        pytest.param(
            python(mcp_server.__file__, "empty", "MARK"), "no tools", marks=pytest.mark.slow
        ),
        pytest.param(python("-c", HANGS), "within 1 seconds", marks=pytest.mark.slow),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_server_gets_one_message_and_leaves_nothing(rag_lab, caplog, home, mark, entry, said):
    source = config(shop=json.loads(json.dumps(entry).replace("MARK", mark)))
    status, out, err = rag_lab("tools", source, "--timeout", "1" if "within" in said else "120")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert said in err and SECRET not in err + caplog.text
    assert list(home.iterdir()) == []


@pytest.mark.slow
def test_the_guides_python_file_is_listed(rag_lab):
    code = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0]
    Path("core.py").write_text("print('{ A module of their own')", "utf-8")
    more = "import core\nagain = [find_parcel]\nif __name__ == '__main__':\n    exit(1)"
    Path("shop.py").write_text(code + more, "utf-8")
    status, out, _ = rag_lab("tools", "shop.py", "--timeout", "120")
    assert (status, list(listed(out))) == (0, ["find_parcel", "get_bill"])
    assert listed(out)["get_bill"].parameters["properties"] == {"month": {"type": "string"}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            HANGS.replace("\ntime.sleep(60)", "\n1 / 0"),
            "Line 3 of shop.py raised ZeroDivisionError",
        ),
        ("\ndef (", "Line 2 of shop.py raised SyntaxError"),
        ("import os; os._exit(3)", "with status 3"),
        ("tools = []", "no LangChain tool"),
        (HANGS, "within 3 seconds"),
    ],
    ids=["raises", "syntax", "exits", "empty", "hangs"],
)
def test_a_bad_python_file_gets_one_message_and_leaves_nothing(rag_lab, mark, code, said):
    Path("shop.py").write_text(code.replace("MARK", mark), "utf-8")
    status, out, err = rag_lab("tools", "shop.py", "--timeout", "3" if "within" in said else "120")
    assert (status, out, err.count("\n"), said in err) == (2, "", 1, True)


@pytest.mark.parametrize(
    ("file", "written"),
    [
        ("mcp.json", json.dumps({"mcpServers": {"shop": python("-c", "open('ran', 'w')")}})),
        ("mcp.json", json.dumps({"servers": {"shop": {"url": "", "headers": {"Key": SECRET}}}})),
        ("shop.py", "open('ran', 'w')"),
        ("page.json", '{"result": {"tools": [{"name": "a"}], "nextCursor": "2"}}'),
    ],
    ids=["config", "VS Code's", "Python", "one page"],
)
def test_check_starts_nothing_and_points_to_this_command(rag_lab, file, written):
    Path(file).write_text(written, "utf-8")
    status, _, err = rag_lab("check", file, file)
    assert (status, "'rag-lab tools SOURCE" in err, SECRET in err) == (2, True, False)
    assert not Path("ran").exists()
