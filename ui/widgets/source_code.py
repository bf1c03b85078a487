"""The app's own code, for lessons that show it."""

import ast
from functools import cache

from core.base.paths import ROOT


@cache
def function_source(file: str, name: str) -> str:
    """Read, not imported: importing it could load LangChain."""
    source = (ROOT / file).read_text(encoding="utf-8")
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    function = next(each for each in functions if each.name == name)
    first = min([function.lineno, *(each.lineno for each in function.decorator_list)])
    return "\n".join(source.splitlines()[first - 1 : function.end_lineno])
