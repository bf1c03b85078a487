"""An agent's first reply alone. It shows which tool the model picks, and runs none."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain.messages import AIMessage, HumanMessage, SystemMessage
from langchain.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from core.agent.callbacks import report, sent_calls
from core.agent.parser.labels import without_reasoning
from core.agent.script import read
from core.base.messages import message
from core.base.texts import without_surrogates
from core.models.chat import ChatModel, is_cut_off, notify
from core.runs.prompts import FilledPrompt
from core.runs.run import Ending, SentCall
from core.runs.spec import ChatMessage, FirstStepSpec, ToolCallingSpec
from core.small_model.react_help import fill_with_help
from core.small_model.text_calls import as_text, call_grammar, calls_in_text
from core.small_model.who_is_helped import gets_text_calls


def first_step(spec: FirstStepSpec, model: ChatModel) -> Ending:
    """Of the ReAct loop."""
    prompt, names = fill_with_help(spec), [tool.name for tool in spec.tools]
    if spec.probe and spec.probe.message:
        return _name_alone(model, prompt, spec.probe.message, names)
    return "answered" if read(model.reply(prompt), names).kind == "final" else "first_step"


def _name_alone(
    model: ChatModel, prompt: FilledPrompt, last: ChatMessage, names: list[str]
) -> Ending:
    """The last message either asks for a tool's name, or begins the reply for the model."""
    reply = model.reply(FilledPrompt([*prompt.messages, last], prompt.slots))
    written = without_reasoning(reply.text)
    if last.role == "assistant":
        written = last.text + written.removeprefix(last.text)
    named = [name for name in names if re.search(rf"\b{re.escape(name)}\b", written, re.ASCII)]
    if len(named) == 1:
        report("action", "model", "", tool=named[0])
    else:
        read(reply, names)  # It wrote a whole step, or nothing that can be read.
    return "first_step"


def first_call(spec: ToolCallingSpec, model: ChatModel, tools: Mapping[str, BaseTool]) -> Ending:
    """Of tool calling. Building the graph would take longer than a fast server's one reply."""
    shown = shortlisted(spec, tools) if spec.mode == "shortlist" else tools
    reply = _ask(spec, model, list(shown.values()))
    text = without_reasoning(str(reply.text))
    if calls := sent_calls(reply) or calls_in_text(text):
        for call in calls:
            report("action", "model", _input(call), tool=call.name)
        return "first_step"
    if text and not (is_cut_off(reply) and not spec.grammar):
        report("answer", "model", text)  # Under a grammar, no call can follow the first word.
        return "answered"
    report("unreadable", "model", str(reply.text))
    return "first_step"


def shortlisted(spec: ToolCallingSpec, tools: Mapping[str, BaseTool]) -> dict[str, BaseTool]:
    """The model is shown, and granted, only the tools whose descriptions are nearest."""
    from core.tools.shortlist import shortlist

    found = shortlist(spec)
    listed = ", ".join(f"{name} ({score:.2f})" for name, score in found.items())
    notify(message("notice.shortlist", tools=listed) if found else message("notice.none_fits"))
    return {name: tools[name] for name in found}


def _ask(spec: ToolCallingSpec, model: ChatModel, tools: Sequence[BaseTool]) -> AIMessage:
    question = HumanMessage(spec.question)
    if gets_text_calls(spec):
        written = as_text(spec, tools, [question])
        grammar = call_grammar(tools) if spec.grammar else None
        return model.send(lambda sent: model.llm.invoke(written, extra_body=sent), grammar=grammar)
    turns = [SystemMessage(spec.prompt.messages[0].text), question]
    llm = model.llm.bind(tools=[_as_sent(tool) for tool in tools]) if tools else model.llm
    return model.send(lambda sent: llm.invoke(turns, extra_body=sent))


def _as_sent(tool: BaseTool) -> dict[str, Any]:
    if not isinstance(tool.args_schema, dict):
        return convert_to_openai_tool(tool)
    # LangChain would rewrite a user's schema, and it is their own that is on trial.
    function = {"name": tool.name, "description": tool.description, "parameters": tool.args_schema}
    return {"type": "function", "function": function}


def _input(call: SentCall) -> str:
    """A lone argument's text, or else the arguments as they were written."""
    try:
        (value,) = json.loads(call.arguments).values()
    except (ValueError, AttributeError, RecursionError):
        value = None
    written = value.strip() if isinstance(value, str) else call.arguments
    return without_surrogates(written)
