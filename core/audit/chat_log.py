"""Reads a conversation: a JSON list of messages, or LangGraph's `pretty_print`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from core.agent.parser.labels import split_sections
from core.audit import lines
from core.audit.lines import Reading, as_data, by_model, call, not_understood, result
from core.audit.printed_log import COLOUR, Piece, read_pieces
from core.base.tidy import tidy
from core.runs.events import Event

BANNER = re.compile(r"^ *={5,} ?(Human|Ai|Tool|System|Function) Message ?={5,} *$", re.MULTILINE)
CALLS = re.compile(r"^ *(?:Invalid )?Tool Calls: *$", re.MULTILINE)
PRINTED_CALL = re.compile(r"^ *(\S+) \(.*\) *\n *Call ID: (.*)\n(?: *Error: .*\n)? *Args: *", re.M)
ASKS, ANSWERS, REPORTS = ("user", "human"), ("assistant", "ai"), ("tool", "function")


def _either(name: str, *others: str) -> Any:
    """OpenAI puts a call's fields inside `function`, and LangChain beside its id."""
    return Field(validation_alias=AliasChoices(AliasPath("function", name), name, *others))


class Call(BaseModel):
    id: str | None = None
    name: str = _either("name")
    arguments: Any = _either("arguments", "args")


class Part(BaseModel):
    # A part of any other type may be a tool's call that would go unseen.
    type: str = Field(pattern="text|image|thinking|reasoning|^function_call$")
    text: str = ""


class Said(BaseModel):
    role: Literal["system", "developer", "user", "human", "assistant", "ai", "tool", "function"] = (
        Field(validation_alias=AliasChoices("role", "type"))
    )
    content: str | list[Part] | None = None
    tool_call_id: str | None = None
    status: str | None = None
    tool_calls: list[Call] | None = None
    invalid_tool_calls: list[Call] = []
    function_call: Call | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return tidy("\n".join(part.text for part in self.content))
        return tidy(self.content or "")

    @property
    def calls(self) -> list[Call]:
        listed = (*(self.tool_calls or ()), *self.invalid_tool_calls, self.function_call)
        return [each for each in listed if each]


def read_chat(log: str) -> Reading | None:
    """None if the log is in neither form."""
    as_json = _from_json(log.strip())
    messages = as_json or _from_pretty_print(COLOUR.sub("", "\n".join(log.splitlines())))
    if not messages:
        return None
    question = next((said.text for said in messages if said.role in ASKS), "")
    if any(_is_react(said) for said in messages):
        return read_pieces(list(_pieces(messages)), finished=True)._replace(question=question)
    found = list(_lines(messages))
    if not as_json and any(line.kind == "action" and "\n" in line.text for line in found):
        found.insert(0, lines.LOOSE_ARGUMENTS)
    return Reading(question, found, calls_tools=True, shows_authors=True)


def _from_json(log: str) -> list[Said]:
    """A list, a request's body that holds one, or a message a line."""
    if not (re.match(r"\[?\s*+\{", log) and re.search(r"""["'](?:role|type)["'] ?:""", log)):
        return []
    rows = log.split("\n")
    one_a_line = rows[1:] and all(row.startswith("{") for row in rows)
    data: Any = as_data(f"[{','.join(rows)}]" if one_a_line else log)
    try:
        items = data.get("messages") or data["input"] if isinstance(data, dict) else data
        return [Said.model_validate(said) for item in items for said in _converted(item)]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise not_understood(log) from None


def _converted(item: dict[str, Any]) -> list[dict[str, Any]]:
    """LangChain knows each provider's content blocks. A Responses item is a block on its own."""
    from langchain_core.messages import convert_to_openai_messages, messages_from_dict

    if "data" in item:
        item = messages_from_dict([item])[0].model_dump()
    elif item.get("type") == "function_call_output":
        item = {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
    elif item.get("type") in ("function_call", "reasoning"):
        item = {"role": "assistant", "content": [item]}
    if not isinstance(item.get("content"), list):
        return [item]
    # The converter drops the mark of an error.
    failed = [
        b["tool_use_id"] for b in item["content"] if isinstance(b, dict) and b.get("is_error")
    ]
    converted = convert_to_openai_messages([item])
    # Words that are sent along with results are a reminder, and would pass for a new question.
    results = [said for said in converted if said["role"] == "tool"]
    return [
        {**said, "status": "error" if said.get("tool_call_id") in failed else item.get("status")}
        for said in results or converted
    ]


def _from_pretty_print(log: str) -> list[Said]:
    _, *parts = BANNER.split(log)
    printed = list(zip(map(str.lower, parts[::2]), map(str.strip, parts[1::2]), strict=True))
    # A loop that prints the whole state after each step prints the early messages again.
    starts = [number for number, each in enumerate(printed) if each == printed[0]]
    if starts[1:] and printed[starts[-1] :][: starts[1]] == printed[: starts[1]]:
        printed = printed[starts[-1] :]
    return [Said.model_validate(_fields(role, body)) for role, body in printed]


def _fields(role: str, body: str) -> dict[str, object]:
    content, *listed = CALLS.split(body) if role == "ai" else [body]
    before, *parts = PRINTED_CALL.split("".join(listed))
    if before.strip():
        raise not_understood(before)
    calls = [
        {"name": tool, "args": _printed_arguments(arguments.strip("\n"))}
        for tool, arguments in zip(parts[::3], parts[2::3], strict=True)
    ]
    return {"role": role, "content": re.sub(r"^Name: .*", "", content), "tool_calls": calls}


def _printed_arguments(printed: str) -> str:
    """The arguments on one line. Below it, what is either more of a value or another's print."""
    argument = re.compile(rf"^ {{{len(printed) - len(printed.lstrip(' '))}}}(\w+): (.*)", re.M)
    first_lines = {name: value.strip() for name, value in argument.findall(printed)}
    return tidy(f"{call('', first_lines).text}\n{argument.sub('', printed).strip()}")


def _lines(messages: Sequence[Said]) -> Iterator[Event]:
    """One reply may make several calls, in one message or in several."""
    turns: list[list[Said]] = []
    for before, said in zip([None, *messages], messages, strict=False):
        is_same_reply = before and before.role in ANSWERS and said.role in ANSWERS
        if turns and (is_same_reply or said.role in REPORTS):
            turns[-1].append(said)
        elif said.text or said.role not in ASKS:
            turns.append([said])
    step = 0
    for turn in turns:
        reports = [said for said in turn if said.role in REPORTS]
        calls = [each for said in turn for each in said.calls]
        if reports and not calls:
            raise not_understood(reports[0].text)
        if turn[0].role in ANSWERS:
            step += 1
            text = "\n".join(said.text for said in turn if said.role in ANSWERS).strip()
            words = [by_model("thought" if calls else "answer", text)] if text else []
            yield from (e.changed(step=step) for e in (*words, *_with_results(calls, reports)))
        elif turn[0].role in ASKS and step:
            yield lines.next_run(turn[0].text).changed(step=step + 1)


def _with_results(calls: Sequence[Call], reports: Sequence[Said]) -> Iterator[Event]:
    """By id if there are ids. Else in order, from the end: a stream prints only the last."""
    by_id = {report.tool_call_id: report for report in reports if report.tool_call_id}
    in_order = [*[None] * (len(calls) - len(reports)), *reports]
    for each, in_its_place in zip(calls, in_order, strict=False):
        yield call(each.name, each.arguments)
        if report := by_id.get(each.id or "") if by_id else in_its_place:
            yield result(report.text).changed(tool=each.name)
            yield from [lines.MARKED_AS_ERROR] if report.status == "error" else []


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
