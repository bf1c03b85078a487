"""Puts the source into the wheel as one package. pyproject.toml has hatchling call it.

A checkout imports `core` and `ui` from its top level. Installed, those names could be the user's
own, so in the wheel each `from core...` becomes `from agentic_rag_lab.core...`.
"""

import ast
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "agentic_rag_lab"
FOLDERS = ("core", "ui", "pages")
FILES = {"app.py": "app.py", "launch.py": "launch.py", f"{PACKAGE}.py": "__init__.py"}


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] in FOLDERS


def importing_from_the_package(source: bytes, file: str) -> bytes:
    """Every line keeps its number, so a traceback from a wheel fits the checkout too."""
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source, file)):
        if isinstance(node, ast.ImportFrom) and not node.level and is_ours(node.module):
            old, new = f"from {node.module}", f"from {PACKAGE}.{node.module}"
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(old.encode(), new.encode(), 1)
        elif isinstance(node, ast.Import) and any(is_ours(each.name) for each in node.names):
            raise ValueError(f"{file}, line {node.lineno}: write this as `from ... import ...`.")
    return b"".join(lines)


class OnePackage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self.copy = Path(self.root), Path(tempfile.mkdtemp())
        for folder in FOLDERS:
            shutil.copytree(root / folder, self.copy / folder)
        for file, name in FILES.items():
            shutil.copyfile(root / file, self.copy / name)
        for path in self.copy.rglob("*.py"):
            name = str(path.relative_to(self.copy))
            path.write_bytes(importing_from_the_package(path.read_bytes(), name))
        build_data["force_include"] |= {str(path): path.name for path in self.copy.iterdir()}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.copy)
