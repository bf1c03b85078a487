"""Tool calling for a model whose server has none. This is the one place that adapts it.

The built-in server returns calls as plain text, and its template drops them from the history. So
the schemas go into the prompt, earlier calls are written back as text, and the reply is parsed.
"""

import json
import re
from collections.abc import Sequence

from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain.tools import BaseTool
from langchain_core.messages import BaseMessage, convert_to_messages, merge_message_runs

from core.runs.run import SentCall
from core.runs.spec import RunSpec

# In llama.cpp's GBNF: up to three calls, or one line that does not begin like a call.
GRAMMAR = r"""root ::= "[" call (", " call){{0,2}} "]" | answer
call ::= "{{\"name\": \"" ({calls}) "\": \"" string "\"}}}}"
string ::= ([^"\\\x00-\x1f] | "\\" ["\\n])+
answer ::= [^\[{{<` \n] [^\n]* "\n"?"""
# For tools with schemas of their own: one call whose arguments are any JSON object, or such a line.
ANY_ARGUMENTS = r"""root ::= "[{{\"name\": \"" ({names}) "\", \"arguments\": " object "}}]" | answer
object ::= "{{" (string ": " value (", " string ": " value)*)? "}}"
value ::= object | "[" (value (", " value)*)? "]" | string | number | "true" | "false" | "null"
string ::= "\"" ([^"\\\x00-\x1f] | "\\" ["\\n])* "\""
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)?
answer ::= [^\[{{<` \n] [^\n]* "\n"?"""
WRAPPING = re.compile(r"^\s*(?:<\|?tool_call\|?>|```\w*)\s*|\s*(?:</tool_call>|```)\s*$")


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


def call_grammar(tools: Sequence[BaseTool]) -> str | None:
    if any(isinstance(tool.args_schema, dict) for tool in tools):
        return ANY_ARGUMENTS.format(names=" | ".join(_json(tool.name) for tool in tools))
    calls = (json.dumps(f'{t.name}", "arguments": {{"{next(iter(t.args))}') for t in tools)
    return GRAMMAR.format(calls=" | ".join(calls)) if tools else None


def calls_in_text(reply: str) -> tuple[SentCall, ...]:
    """None, if the reply does not begin like a call. A broken one keeps its text as arguments."""
    written = WRAPPING.sub("", reply)
    if not re.match(r'\[?\s*\{\s*"(?:name|arguments)"', written):
        return ()
    try:
        calls = json.loads(written)
        return tuple(
            SentCall(
                name=call["name"], arguments=_json(call.get("arguments", call.get("parameters")))
            )
            for call in (calls if isinstance(calls, list) else [calls])
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        name = re.search(r'"name":\s*"([^"]*)"', written)
        return (SentCall(name=name[1] if name else "", arguments=written),)


def _listed(tool: BaseTool) -> str:
    """Our tools take one text, so its name is enough. A user's own schema is shown whole."""
    named = {"name": tool.name, "description": tool.description}
    if isinstance(tool.args_schema, dict):
        return _json(named | {"parameters": tool.args_schema})
    return _json(named | {"arguments": dict.fromkeys(tool.args, "")})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
