"""Lists the LangChain tools of a Python file, which is run in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.base.child_process import end_family
from core.base.messages import BadInputError

SCRIPT = Path(__file__).with_name("find_tools.py")


def file_tools(file: Path, seconds: float) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        result, nowhere = Path(folder) / "result.json", subprocess.DEVNULL
        command = [sys.executable, "-B", "-P", str(SCRIPT), str(file.resolve()), str(result)]
        with subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        ) as child:
            try:
                child.wait(seconds)
            except subprocess.TimeoutExpired:
                raise BadInputError("tools_timeout", source=file, seconds=f"{seconds:g}") from None
            finally:
                end_family(child.pid)
                child.kill()
        if not result.exists():
            raise BadInputError("tools_file_ended", file=file, status=child.returncode)
        found = json.loads(result.read_bytes())
    if "error" in found:
        raise BadInputError("tools_file_raised", file=file, **found)
    if not found["tools"]:
        raise BadInputError("tools_none_in_file", file=file)
    return list(found["tools"])
