"""Reads a conversation: a JSON list of OpenAI's messages, or LangGraph's `pretty_print`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter, ValidationError

from core.agent.parser.labels import split_sections
from core.audit.lines import Reading, as_data, by_model, call, not_understood, result
from core.audit.printed_log import COLOUR, Piece, read_pieces
from core.base.tidy import tidy
from core.runs.events import Event

BANNER = re.compile(r"^={5,} ?(Human|Ai|Tool|System|Function) Message ?={5,}$", re.MULTILINE)
CALLS = re.compile(r"^(?:Invalid )?Tool Calls:$", re.MULTILINE)
PRINTED_CALL = re.compile(r"^(\S+) \(.*\)\nCall ID: (.*)\n(?:Error: .*\n)?Args:", re.MULTILINE)
ASKS, ANSWERS, REPORTS = ("user", "human"), ("assistant", "ai"), ("tool", "function")


def _either(name: str, *others: str) -> Any:
    """OpenAI puts a call's fields inside `function`, and LangChain beside its id."""
    return Field(validation_alias=AliasChoices(AliasPath("function", name), name, *others))


class Call(BaseModel):
    id: str | None = None
    name: str = _either("name")
    arguments: Any = _either("arguments", "args")


class Part(BaseModel):
    type: Literal["text", "image_url"]  # Any other may be a tool's call in another API's form.
    text: str = ""


class Said(BaseModel):
    role: Literal["system", "developer", "user", "human", "assistant", "ai", "tool", "function"] = (
        Field(validation_alias=AliasChoices("role", "type"))
    )
    content: str | list[Part] | None = None
    name: str | None = None
    tool_call_id: str | None = None
    tool_calls: list[Call] | None = None
    function_call: Call | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return tidy("\n".join(part.text for part in self.content))
        return tidy(self.content or "")

    @property
    def calls(self) -> list[Call]:
        return self.tool_calls or ([self.function_call] if self.function_call else [])


MESSAGES = TypeAdapter(list[Said])


def read_chat(log: str) -> Reading | None:
    """None if the log is in neither form."""
    messages = _from_json(log.strip()) or _from_pretty_print(tidy(COLOUR.sub("", log)))
    if not messages:
        return None
    question = next((said.text for said in messages if said.role in ASKS), "")
    if any(_is_react(said) for said in messages):
        return read_pieces(list(_pieces(messages)), finished=True)._replace(question=question)
    return Reading(question, list(_lines(messages)), calls_tools=True, shows_authors=True)


def _from_json(log: str) -> list[Said]:
    """A list, a request's body that holds one, or a message a line."""
    if not (re.match(r"\[?\s*+\{", log) and re.search(r"""["'](?:role|type)["'] ?:""", log)):
        return []
    lines = log.split("\n")
    one_a_line = lines[1:] and all(line.startswith("{") for line in lines)
    data = as_data(f"[{','.join(lines)}]" if one_a_line else log)
    try:
        return MESSAGES.validate_python(data.get("messages") if isinstance(data, dict) else data)
    except ValidationError:
        raise not_understood(log) from None


def _from_pretty_print(log: str) -> list[Said]:
    _, *parts = BANNER.split(log)
    printed = [
        (role.lower(), body.strip()) for role, body in zip(parts[::2], parts[1::2], strict=True)
    ]
    # A loop that prints the whole state after each step prints the early messages again.
    starts = [number for number, each in enumerate(printed) if each == printed[0]]
    if starts[1:] and printed[starts[-1] :][: starts[1]] == printed[: starts[1]]:
        printed = printed[starts[-1] :]
    return MESSAGES.validate_python([_fields(role, body) for role, body in printed])


def _fields(role: str, body: str) -> dict[str, object]:
    name = None
    if body.startswith("Name: "):
        name, _, body = body.removeprefix("Name: ").partition("\n")
    if role != "ai":
        return {"role": role, "name": name, "content": body}
    content, *listed = CALLS.split(body)
    before, *parts = PRINTED_CALL.split("".join(listed))
    if before.strip():
        raise not_understood(before)
    calls = [
        {"name": tool, "id": call_id, "args": _printed_arguments(arguments.strip())}
        for tool, call_id, arguments in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    return {"role": role, "content": content, "tool_calls": calls}


def _printed_arguments(lines: str) -> object:
    _, *parts = re.split(r"^(\w+): ", lines, flags=re.MULTILINE)
    return {
        name: value.strip() for name, value in zip(parts[::2], parts[1::2], strict=True)
    } or lines


def _lines(messages: Sequence[Said]) -> Iterator[Event]:
    """One reply may make several calls. Each is followed here by its own result."""
    turns: list[tuple[Said, list[Said]]] = []
    for said in messages:
        if said.role in ANSWERS:
            turns.append((said, []))
        elif said.role in REPORTS and turns and turns[-1][0].calls:
            turns[-1][1].append(said)
        elif said.role in REPORTS:
            raise not_understood(said.text)
    for step, (reply, reports) in enumerate(turns, start=1):
        lines = [by_model("thought" if reply.calls else "answer", reply.text)] if reply.text else []
        lines += _with_results(reply.calls, reports)
        yield from (line.changed(step=step) for line in lines)


def _with_results(calls: Sequence[Call], reports: Sequence[Said]) -> Iterator[Event]:
    """By id if there are ids. Else in order, from the end: a stream prints only the last."""
    by_id = {report.tool_call_id: report for report in reports if report.tool_call_id}
    in_order = [*[None] * (len(calls) - len(reports)), *reports]
    for each, in_its_place in zip(calls, in_order, strict=False):
        yield call(each.name, each.arguments)
        if report := by_id.get(each.id or "") if by_id else in_its_place:
            yield result(report.text).changed(tool=each.name)


def _is_react(said: Said) -> bool:
    """ReAct may run over chat messages too: the Observation comes back as the user's."""
    sections = split_sections(said.text) if said.role in ANSWERS and not said.calls else []
    return any(section.label == "action" for section in sections)


def _pieces(messages: Sequence[Said]) -> Iterator[Piece]:
    for before, said in zip([None, *messages], messages, strict=False):
        if said.role in ANSWERS:
            yield Piece(said.text, "model")
        elif before and _is_react(before):
            yield Piece(said.text.removeprefix("Observation:"), "tool")
