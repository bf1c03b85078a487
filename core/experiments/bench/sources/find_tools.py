"""A script that imports a user's file, and writes its tools or its error as JSON.

It imports nothing of ours, since the user may have a `core` of their own.
"""

import json
import os
import sys
import traceback
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, BaseToolkit
from langchain_core.utils.function_calling import convert_to_openai_tool


def tools_in(file: Path) -> list[dict[str, Any]]:
    """Those at its top level: alone, or in a list, a dict or a toolkit."""
    sys.argv, sys.path[:0] = [str(file)], [str(file.parent), str(Path.cwd())]
    spec = spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = module_from_spec(spec)
    sys.modules.setdefault(file.stem, module)
    spec.loader.exec_module(module)
    found = (each for value in list(vars(module).values()) for each in _members(value))
    tools = {id(each): each for each in found if isinstance(each, BaseTool)}
    return [_as_mcp(convert_to_openai_tool(tool)["function"]) for tool in tools.values()]


def _members(value: object) -> list[object]:
    if isinstance(value, BaseToolkit):
        return [*value.get_tools()]
    if isinstance(value, dict):
        return [*value.values()]
    return [*value] if isinstance(value, list | tuple) else [value]


def _as_mcp(function: dict[str, Any]) -> dict[str, Any]:
    function["inputSchema"] = function.pop("parameters", {})
    return function


def outcome(file: Path) -> str:
    try:
        return json.dumps({"tools": tools_in(file)})
    except BaseException as error:  # The file may call sys.exit.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        said = " ".join(str(error).split())[:300]
        return json.dumps({"error": f"{type(error).__name__}: {said}", "line": line})


if __name__ == "__main__":
    source, result = map(Path, sys.argv[1:])
    result.write_text(outcome(source), "utf-8")
    os._exit(0)  # A thread that the file has started must not keep it waiting.
