"""Tool calling for a model whose server has none. This is the one place that adapts it.

The built-in server returns calls as plain text, and its template drops them from the history. So
the schemas go into the prompt, earlier calls are written back as text, and the reply is parsed.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain.tools import BaseTool
from langchain_core.messages import BaseMessage, convert_to_messages, merge_message_runs

from core.runs.run import SentCall
from core.runs.spec import RunSpec

# In llama.cpp's GBNF: up to three calls, or an answer that does not begin like a call.
GRAMMAR = r"""root ::= "[" call (", " call){{0,2}} "]" | answer
call ::= "{{\"name\": \"" ({calls}) "\": \"" string "\"}}}}"
string ::= ([^"\\\x00-\x1f] | "\\" ["\\n])+
answer ::= [^\[{{<` \n] {rest}"""
# For tools with schemas of their own: one call whose arguments are any JSON object, or an answer.
ANY_ARGUMENTS = r"""root ::= "[{{\"name\": \"" ({names}) "\", \"arguments\": " object "}}]" | answer
object ::= "{{" (string ": " value (", " string ": " value)*)? "}}"
value ::= object | "[" (value (", " value)*)? "]" | string | number | "true" | "false" | "null"
string ::= "\"" ([^"\\\x00-\x1f] | "\\" ["\\n])* "\""
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)?
answer ::= [^\[{{<` \n] {rest}"""
WRAPPING = re.compile(r"^(?:<\|?tool_call\|?>|```\w*+)|(?:</tool_call>|```)$")
# Each family of models has its own markup, which reaches us when a server fails to read it.
OPENS_A_CALL = re.compile(
    r"(?:<\|?tool_call\|?>|<\|python_tag\|>|\[TOOL_(?:CALLS|REQUEST)\])\s*+(?=[\[{])"
    r"|(?:<tool_call>\s*+)?<(?:function=|invoke name=)\"?(?P<tag>[\w.-]++)\"?>?"
    r"|(?:<tool_call>|\[TOOL_CALLS\])(?P<bare>[\w.-]++)\s*+(?:\[ARGS\]|(?=<arg_key>|\{))"
)
OPENS_AN_ARGUMENT = re.compile(
    r"<(?:parameter=|parameter name=|arg_key>)\"?([\w.-]++)\"?(?:>|</arg_key>\s*+<arg_value>)"
)
BEFORE_AN_OBJECT = re.compile(r"[\s,;]*+(?=\{)")
CLOSES_AN_ARGUMENT = re.compile(r"</(?:parameter|arg_value|function)>")


def as_text(
    spec: RunSpec, tools: Sequence[BaseTool], conversation: Sequence[AnyMessage]
) -> list[BaseMessage]:
    wording = spec.prompt.plan
    schemas = "\n".join(map(_listed, tools))
    # Not str.format: the worked examples are full of braces.
    turns = convert_to_messages(
        (turn.role, turn.text.replace("{tools}", schemas or wording["no_tools"]))
        for turn in spec.prompt.messages
    )
    question = ""
    for turn, following in zip(conversation, [*conversation[1:], None], strict=True):
        if isinstance(turn, ToolMessage):
            turns.append(HumanMessage(wording["result"].format(tool=turn.name, text=turn.text)))
            if not isinstance(following, ToolMessage):
                turns.append(HumanMessage(wording["reminder"].format(question=question)))
        elif isinstance(turn, AIMessage):
            calls = [{"name": call["name"], "arguments": call["args"]} for call in turn.tool_calls]
            turns.append(AIMessage(_json(calls) if calls else str(turn.text)))
        elif turn.name == "correction":
            turns.append(HumanMessage(str(turn.text)))
        else:
            question = str(turn.text)
            turns.append(HumanMessage(wording["question"].format(question=question)))
    return list(merge_message_runs(turns))


def call_grammar(tools: Sequence[BaseTool], *, one_line: bool = True) -> str | None:
    """One line keeps a short answer from running on, but it cuts a list off at its heading."""
    rest = r'[^\n]* "\n"?' if one_line else ".*"
    if any(isinstance(tool.args_schema, dict) for tool in tools):
        return ANY_ARGUMENTS.format(names=" | ".join(_json(tool.name) for tool in tools), rest=rest)
    calls = (json.dumps(f'{t.name}", "arguments": {{"{next(iter(t.args))}') for t in tools)
    return GRAMMAR.format(calls=" | ".join(calls), rest=rest) if tools else None


def calls_in_text(reply: str) -> tuple[SentCall, ...]:
    """None, if the reply holds no call. A broken one keeps its text as arguments."""
    openings = list(OPENS_A_CALL.finditer(reply))
    whole = WRAPPING.sub("", reply.strip()).strip()
    if _begins_like_a_call(whole) and not openings:
        return _json_calls(whole)
    calls: list[SentCall] = []
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        inside = reply[opening.end() : following.start() if following else None].strip()
        if name := opening["tag"] or opening["bare"]:
            calls += (SentCall(name=name, arguments=each) for each in _tagged_arguments(inside))
        elif _begins_like_a_call(inside):
            calls += (call for each in _json_values(inside) for call in _json_calls(each))
    return tuple(calls)


def text_before_calls(reply: str) -> str:
    opening = OPENS_A_CALL.search(reply)
    return reply[: opening.start()].strip() if opening and not _begins_like_a_call(reply) else ""


def _begins_like_a_call(written: str) -> bool:
    return bool(re.match(r'\[?\s*+\{\s*+"(?:name"|arguments"|type": ?"function")', written))


def _json_calls(written: str) -> tuple[SentCall, ...]:
    try:
        calls = json.loads(written)
        return tuple(map(_json_call, calls if isinstance(calls, list) else [calls]))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        name = re.search(r'"name":\s*+"([^"]*+)"', written)
        return (SentCall(name=name[1] if name else "", arguments=written),)


def _json_call(written: dict[str, Any]) -> SentCall:
    call = written.get("function", written)
    arguments = call.get("arguments", call.get("parameters"))
    is_encoded = isinstance(arguments, str) and arguments.startswith("{")
    return SentCall(name=call["name"], arguments=arguments if is_encoded else _json(arguments))


def _tagged_arguments(inside: str) -> list[str]:
    """As JSON. A value that was cut off before its closing tag leaves the text as it is."""
    _, *parts = OPENS_AN_ARGUMENT.split(inside)
    if not parts:
        return _json_values(inside)
    values = [CLOSES_AN_ARGUMENT.split(value, maxsplit=1) for value in parts[1::2]]
    if len(values[-1]) == 1:
        return [inside]
    return [_json({name: value[0].strip() for name, value in zip(parts[::2], values, strict=True)})]


def _json_values(written: str) -> list[str]:
    """The JSON that a text begins with and any objects right after it, less the closing tags."""
    values: list[str] = []
    start = 0
    while True:
        try:
            end = json.JSONDecoder().raw_decode(written, start)[1]
        except (ValueError, RecursionError):
            return [*values, written[start:]]
        values.append(written[start:end])
        if not (gap := BEFORE_AN_OBJECT.match(written, end)):
            return values
        start = gap.end()


def _listed(tool: BaseTool) -> str:
    """Our tools take one text, so its name is enough. A user's own schema is shown whole."""
    named = {"name": tool.name, "description": tool.description}
    if isinstance(tool.args_schema, dict):
        return _json(named | {"parameters": tool.args_schema})
    return _json(named | {"arguments": dict.fromkeys(tool.args, "")})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
