"""The shared agent module: every page and command runs its RunSpec through here."""

from functools import partial

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langsmith import tracing_context

from core.agent.critic import judge, with_critic
from core.agent.first_step import first_call, first_step
from core.agent.own_code.loop import own_loop
from core.agent.plain import plain
from core.agent.react import Tools, react
from core.agent.script import AwaitingLearnerError, ScriptedModel
from core.base.downloads import download
from core.base.messages import Notice, Progress, quietly
from core.base.pinned_models import EMBEDDERS
from core.models.chat import ChatModel
from core.models.settings import Endpoint
from core.runs.run import Ending
from core.runs.spec import FirstStepSpec, JudgeSpec, ReactSpec, RunSpec, ToolCallingSpec
from core.small_model.react_help import fill_with_help
from core.tools.building import build_tool


def run_strategy(spec: RunSpec, chat: ChatModel | None, tools: Tools) -> Ending:
    """The one place where a spec meets the code of its strategy."""
    model = ScriptedModel(spec, chat)
    match spec:
        case ReactSpec() if spec.code:
            return own_loop(spec, model, tools)
        case ReactSpec():
            return react(spec, model, tools, fill_with_help)
        case ToolCallingSpec() if spec.first_step_only:
            return first_call(spec, model.real, tools)
        case ToolCallingSpec():
            from core.agent.tool_calling import tool_calling  # Only this one loads LangGraph.

            return tool_calling(spec, model, tools)
        case FirstStepSpec():
            return first_step(spec, model.real)
        case JudgeSpec():
            return judge(spec, model)
        case _:  # Plain RAG. A SolveSpec is the same with no tools to search.
            return plain(spec, model, tools)


def build_tools(spec: RunSpec, endpoint: Endpoint | None, progress: Progress = quietly) -> Tools:
    if isinstance(spec, FirstStepSpec):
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

    def strategy(spec: RunSpec) -> Ending:
        one_try = partial(run_strategy, chat=model, tools=tools)
        try:
            if spec.critic and not isinstance(spec, JudgeSpec):
                return with_critic(spec, ScriptedModel(spec, model), one_try)
            return one_try(spec)
        except AwaitingLearnerError:
            return "awaiting_learner"

    # Inside a Runnable, every model call, tool call and custom event finds the handler by itself.
    agent = RunnableLambda[RunSpec, Ending](strategy, name=spec.strategy)
    # A LANGSMITH_TRACING left in a .env file from another chapter must not upload the run.
    with tracing_context(enabled=False):
        return agent.invoke(spec, {"callbacks": list(handlers), "max_concurrency": 1})
