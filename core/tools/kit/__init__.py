"""The tools that are not document searches. Each file here defines one, as `TOOL`."""

import importlib
import pkgutil
from functools import cache

from core.tools.definition import Tool

WEB_SEARCH = "web_search"  # It sends text to another party, so it is never granted by default.


@cache
def kit() -> dict[str, Tool]:
    modules = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return {module.TOOL.name: module.TOOL for module in modules}
