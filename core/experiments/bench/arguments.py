"""Holds the arguments of a model's first call against the sheet, and against the tool's schema."""

import json
import re
from functools import lru_cache
from typing import Any

from core.experiments.bench.tool_list import MAX_TOOLS
from core.runs.run import Run
from core.runs.spec import ToolSpec

OUTSIDE_REFERENCE = re.compile(r'"\$ref": "[^#]')


def written_in(run: Run) -> str:
    """As the model wrote them, beside its reply or in it."""
    from core.agent.parser.labels import without_reasoning
    from core.small_model.text_calls import calls_in_text  # It loads LangChain.

    last = run.calls[-1]
    calls = last.tool_calls or calls_in_text(without_reasoning(last.reply))
    return calls[0].arguments if calls else ""


def matches(written: str, wanted: str) -> bool:
    """The call may have further arguments, since a sheet cannot foresee a search's words."""
    given = _object(written)
    pairs = json.loads(wanted).items()
    return given is not None and all(k in given and _is_same(given[k], v) for k, v in pairs)


def has_usable_schema(tool: ToolSpec) -> bool:
    """A provider may take a schema that JSON Schema itself does not allow."""
    return _validator(json.dumps(tool.parameters)) is not None


def fault_in(written: str, tool: ToolSpec) -> str:
    """Empty if the tool's schema allows these arguments, or cannot be applied."""
    from referencing.exceptions import Unresolvable

    if (given := _object(written)) is None:
        return "not a JSON object"
    validator = _validator(json.dumps(tool.parameters))
    try:
        errors = list(validator.iter_errors(given)) if validator else []
    except (Unresolvable, RecursionError):
        return ""
    for each in errors:
        is_nullable = isinstance(each.schema, dict) and each.schema.get("nullable")  # in Gemini's
        if not (each.instance is None and is_nullable):
            return f"{each.json_path}: {each.message}"
    return ""


@lru_cache(maxsize=MAX_TOOLS)
def _validator(written: str) -> Any:
    from jsonschema import Draft202012Validator, SchemaError, validators
    from referencing import Registry

    schema = json.loads(written)
    kind = validators.validator_for({"$schema": str(schema.get("$schema"))}, Draft202012Validator)
    try:
        kind.check_schema(schema)
    except (SchemaError, RecursionError):
        return None
    # Without a registry of its own, it would fetch a $ref that is a URL.
    return None if OUTSIDE_REFERENCE.search(written) else kind(schema, registry=Registry())


def _object(written: str) -> dict[str, Any] | None:
    """For a tool with no arguments, some servers send nothing."""
    try:
        given = json.loads(written.strip() or "null")
    except (ValueError, RecursionError):
        return None
    return {} if given is None else given if isinstance(given, dict) else None


def _is_same(given: Any, wanted: Any) -> bool:
    """To Python, true is 1."""
    return bool(given == wanted) and isinstance(given, bool) == isinstance(wanted, bool)
