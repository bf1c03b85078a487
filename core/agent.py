"""The shared agent module: every page and command runs its RunSpec through here."""

from collections.abc import Callable, Mapping

from langchain.tools import BaseTool
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langsmith import tracing_context

from core.messages import Progress, message, quietly
from core.models.chat import ChatModel
from core.settings import Endpoint
from core.strategies.first_step import first_step
from core.strategies.plain import plain
from core.strategies.react import react
from core.strategies.script import AwaitingLearnerError, ScriptedModel
from core.tools.documents import document_tool
from core.trace import Ending, RunSpec, Strategy

Tools = Mapping[str, BaseTool]
STRATEGIES: dict[Strategy, Callable[[RunSpec, ScriptedModel, Tools], Ending]] = {
    "react": react,
    "first_step": first_step,
    "plain": plain,
    "solve": plain,  # with no tools to search
}


def build_tools(spec: RunSpec, endpoint: Endpoint | None, progress: Progress = quietly) -> Tools:
    if spec.strategy == "first_step":
        return {}
    if spec.tools and not spec.search.embeddings:
        progress(message("notice.keywords_only"), None)
    return {tool.name: document_tool(tool, spec.search, endpoint, progress) for tool in spec.tools}


def run_agent(
    spec: RunSpec, model: ChatModel | None, tools: Tools, handler: BaseCallbackHandler
) -> Ending:
    """Without a model, the run goes as far as its script and then waits for the learner."""

    def strategy(spec: RunSpec) -> Ending:
        try:
            return STRATEGIES[spec.strategy](spec, ScriptedModel(spec, model), tools)
        except AwaitingLearnerError:
            return "awaiting_learner"

    # Inside a Runnable, every model call, tool call and custom event finds the handler by itself.
    agent = RunnableLambda[RunSpec, Ending](strategy, name=spec.strategy)
    # A LANGSMITH_TRACING left in a .env file from another chapter must not upload the run.
    with tracing_context(enabled=False):
        return agent.invoke(spec, {"callbacks": [handler], "max_concurrency": 1})
