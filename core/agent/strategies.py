"""The shared agent module: every page and command runs its RunSpec through here."""

from collections.abc import Callable, Mapping

from langchain.tools import BaseTool
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langsmith import tracing_context

from core.agent.critic import judge, with_critic
from core.agent.first_step import first_call, first_step
from core.agent.own_code.loop import own_loop
from core.agent.plain import plain
from core.agent.react import react
from core.agent.script import AwaitingLearnerError, ScriptedModel
from core.base.downloads import download
from core.base.messages import Notice, Progress, quietly
from core.base.pinned_models import EMBEDDERS
from core.models.chat import ChatModel
from core.models.settings import Endpoint
from core.runs.run import Ending
from core.runs.spec import RunSpec, Strategy
from core.tools.building import build_tool

Tools = Mapping[str, BaseTool]


def _tool_calling(spec: RunSpec, model: ScriptedModel, tools: Tools) -> Ending:
    if spec.first_step_only:
        return first_call(spec, model.real, tools)
    from core.agent.tool_calling import tool_calling  # Only this strategy loads LangGraph.

    return tool_calling(spec, model, tools)


STRATEGIES: dict[Strategy, Callable[[RunSpec, ScriptedModel, Tools], Ending]] = {
    "react": react,
    "first_step": first_step,
    "plain": plain,
    "solve": plain,  # with no tools to search
    "tool-calling": _tool_calling,
    "judge": judge,
}


def build_tools(spec: RunSpec, endpoint: Endpoint | None, progress: Progress = quietly) -> Tools:
    if spec.strategy == "first_step":
        return {}
    searches = any(tool.searches for tool in spec.tools)
    if (searches or spec.mode == "shortlist") and not spec.search.embeddings:
        progress(Notice.of("notice.keywords_only"), None)
    elif spec.mode == "shortlist":
        download(EMBEDDERS[spec.language], progress)
    return {tool.name: build_tool(tool, spec, endpoint, progress) for tool in spec.tools}


def run_agent(
    spec: RunSpec, model: ChatModel | None, tools: Tools, *handlers: BaseCallbackHandler
) -> Ending:
    """Without a model, the run goes as far as its script and then waits for the learner."""

    def one_try(spec: RunSpec) -> Ending:
        loop = own_loop if spec.code else STRATEGIES[spec.strategy]
        return loop(spec, ScriptedModel(spec, model), tools)

    def strategy(spec: RunSpec) -> Ending:
        try:
            if spec.critic and spec.strategy != "judge":
                return with_critic(spec, ScriptedModel(spec, model), one_try)
            return one_try(spec)
        except AwaitingLearnerError:
            return "awaiting_learner"

    # Inside a Runnable, every model call, tool call and custom event finds the handler by itself.
    agent = RunnableLambda[RunSpec, Ending](strategy, name=spec.strategy)
    # A LANGSMITH_TRACING left in a .env file from another chapter must not upload the run.
    with tracing_context(enabled=False):
        return agent.invoke(spec, {"callbacks": list(handlers), "max_concurrency": 1})
