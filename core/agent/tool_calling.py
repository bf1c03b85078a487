"""Native tool calling, on LangChain's create_agent. The model asks in JSON; the graph acts."""

from collections.abc import Iterator, Mapping
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, before_agent
from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolCall, ToolMessage
from langchain.tools import BaseTool
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from core.agent.call_rules import CallRules, EndOfRunError
from core.agent.first_step import shortlisted
from core.agent.plain import searches_by_code
from core.agent.script import ScriptedModel
from core.runs.run import Ending
from core.runs.spec import ToolCallingSpec

THREAD: RunnableConfig = {"configurable": {"thread_id": "conversation"}}


def tool_calling(
    spec: ToolCallingSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]
) -> Ending:
    agent = build_agent(spec, model, tools)
    if spec.earlier:  # The checkpointer holds the conversation, so only the new question is sent.
        agent.update_state(THREAD, {"messages": list(conversation(spec, tools))}, as_node="model")
    try:
        agent.invoke({"messages": [HumanMessage(spec.question)]}, THREAD)
    except EndOfRunError as end:
        return end.ending
    return "answered"


def build_agent(spec: ToolCallingSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]) -> Any:
    rules = CallRules(spec, model, tools)

    @before_agent(can_jump_to=["tools"])
    def tool_first(*_: Any) -> dict[str, Any] | None:
        """Code calls the first tool with the question itself. Only then is the model asked."""
        if spec.script or not tools:
            return None
        return {"messages": [rules.play(searches_by_code(spec))], "jump_to": "tools"}

    @before_agent
    def shortlist(*_: Any) -> None:
        rules.granted = shortlisted(spec, tools)

    opening: dict[str, list[AgentMiddleware[Any, Any]]] = {
        "tool_first": [tool_first],
        "shortlist": [shortlist],
    }
    return create_agent(
        model.real.llm,
        list(tools.values()),
        system_prompt=spec.prompt.messages[0].text,
        middleware=[*opening.get(spec.mode, []), rules],
        checkpointer=InMemorySaver(),
    )


def conversation(spec: ToolCallingSpec, tools: Mapping[str, BaseTool]) -> Iterator[AnyMessage]:
    """The earlier questions, with each call that was run, its result, and the answer."""
    for number, earlier in enumerate(spec.earlier):
        yield HumanMessage(earlier.question)
        for place, line in enumerate(earlier.events):
            if line.kind == "answer":
                yield AIMessage(line.text)
            elif line.kind == "observation" and place:
                name, call_id = str(line.tool), f"earlier_{number}_{place}"
                argument = next(iter(tools[name].args)) if name in tools else "query"
                arguments = {argument: earlier.events[place - 1].text}
                yield AIMessage("", tool_calls=[ToolCall(id=call_id, name=name, args=arguments)])
                yield ToolMessage(line.text, name=name, tool_call_id=call_id)
