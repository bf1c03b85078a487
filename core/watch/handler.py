"""`Watch`, the callback handler for anyone's LangChain or LangGraph agent. See docs/watch.md."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from langchain_core.agents import AgentAction, AgentFinish
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES, Language
from core.runs.run import Run
from core.watch.invocation import Invocation
from core.watch.notebook_view import NotebookView, as_frame
from core.watch.steps import Step, ToolUse


class Watch(BaseCallbackHandler):
    """Pass it as `config={"callbacks": [watch]}`. Each invocation becomes a Run.

    LangChain gives every chain, model call and tool an id, and names its parent. That is how a
    callback finds its own invocation and step, however many are under way.
    """

    raise_error = False  # A fault in here is logged, and the agent goes on.
    run_inline = True  # In an async agent the callbacks keep their order, and need no thread.

    def __init__(self, language: Language | None = None, *, show: bool = True) -> None:
        """`language` is the picture's, or else the question's. `show` matters in a notebook."""
        if language not in (None, *LANGUAGES):
            raise BadInputError("watched_language", value=language)
        self._language, self._show = language, show
        self._lock = threading.RLock()
        self._views: dict[Invocation, NotebookView] = {}  # in the order that they began
        # By LangChain's id. What happens inside a tool is the tool's affair, and has None.
        self._within: dict[UUID, Invocation | None] = {}
        self._outermost: set[UUID] = set()
        self._steps: dict[UUID, Step] = {}
        self._uses: dict[UUID, ToolUse] = {}

    @property
    def runs(self) -> list[Run]:
        with self._lock:
            return [invocation.run(self._language) for invocation in self._views]

    @property
    def run(self) -> Run:
        """The latest invocation, as far as it has got."""
        with self._lock:
            if not self._views:
                raise BadInputError("watched_nothing")
            return next(reversed(self._views)).run(self._language)

    def _repr_html_(self) -> str | None:
        return as_frame(self.run) if self._views else None

    def on_chain_start(self, serialized: Any, inputs: Any, **ids: Any) -> None:
        with self._lock:
            invocation = self._enter(ids, inputs)
            if invocation and ids.get("run_type") == "prompt" and isinstance(inputs, dict):
                fixed = (serialized or {}).get("kwargs", {}).get("partial_variables", {})
                invocation.fill_template({**fixed, **inputs})

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **_: Any) -> None:
        self._leave(run_id, outputs)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        self._leave(run_id, error=error)

    def on_chat_model_start(
        self, serialized: Any, messages: list[list[BaseMessage]], **ids: Any
    ) -> None:
        settings = ids.get("invocation_params") or {}
        model = (ids.get("metadata") or {}).get("ls_model_name") or settings.get("_type") or ""
        with self._changing(self._enter(ids, messages[0])) as invocation:
            if invocation:
                self._steps[ids["run_id"]] = invocation.ask(messages[0], settings, str(model))

    def on_llm_start(self, serialized: Any, prompts: list[str], **ids: Any) -> None:
        self.on_chat_model_start(serialized, [[HumanMessage(prompts[0])]], **ids)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **_: Any) -> None:
        with self._lock:
            if step := self._steps.pop(run_id, None):
                step.on_llm_end(response)
        self._leave(run_id)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if step := self._steps.pop(run_id, None):
            step.on_llm_error(error)
        self._leave(run_id, error=error)

    def on_agent_action(self, action: AgentAction, *, run_id: UUID, **_: Any) -> None:
        with self._lock:
            if invocation := self._within.get(run_id):
                invocation.executor_acts(action)

    def on_agent_finish(self, finish: AgentFinish, *, run_id: UUID, **_: Any) -> None:
        with self._lock:
            if invocation := self._within.get(run_id):
                invocation.executor_finishes(finish)

    def on_tool_start(self, serialized: Any, input_str: str, **ids: Any) -> None:
        given = input_str if ids.get("inputs") is None else ids["inputs"]
        tool = serialized["name"], serialized.get("description") or ""
        with self._changing(self._enter(ids, input_str)) as invocation:
            if invocation:
                self._uses[ids["run_id"]] = invocation.run_tool(
                    *tool, given, ids.get("tool_call_id")
                )

    def on_tool_end(self, output: Any, *, run_id: UUID, **_: Any) -> None:
        with self._changing(self._within.get(run_id)):
            if use := self._uses.pop(run_id, None):
                use.end(output)
        self._leave(run_id)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        with self._changing(self._within.get(run_id)):
            # LangGraph also raises to pause for a person. An error's text may quote a key.
            if (use := self._uses.pop(run_id, None)) and not isinstance(error, GraphBubbleUp):
                use.end(type(error).__name__, error)
        self._leave(run_id, error=error)

    def on_retriever_start(self, serialized: Any, query: str, *, run_id: UUID, **_: Any) -> None:
        self._within[run_id] = None

    def on_retriever_end(self, documents: Any, *, run_id: UUID, **_: Any) -> None:
        self._leave(run_id)

    def on_retriever_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        self._leave(run_id)

    def _enter(self, ids: dict[str, Any], inputs: object) -> Invocation | None:
        run_id, parent = ids["run_id"], ids.get("parent_run_id")
        with self._lock:
            if parent in self._within:
                self._within[run_id] = None if parent in self._uses else self._within[parent]
            else:
                self._outermost.add(run_id)
                self._within[run_id] = self._begin(inputs)
            return self._within[run_id]

    def _begin(self, inputs: object) -> Invocation:
        """A graph goes on from a pause when it is given None or a Command."""
        paused = [each for each in self._views if each.ending == "interrupted"]
        if len(paused) == 1 and (inputs is None or isinstance(inputs, Command)):
            (invocation,) = paused
            invocation.resume()
            del self._views[invocation]
        else:
            invocation = Invocation(inputs)
        self._views[invocation] = NotebookView(is_wanted=self._show)
        return invocation

    def _leave(
        self, run_id: UUID, outputs: object = None, error: BaseException | None = None
    ) -> None:
        with self._lock:
            invocation = self._within.pop(run_id, None)
            if invocation and run_id in self._outermost:
                self._outermost.remove(run_id)
                with self._changing(invocation):
                    invocation.fail(error) if error else invocation.end(outputs)

    @contextmanager
    def _changing(self, invocation: Invocation | None) -> Iterator[Invocation | None]:
        """Parallel tools report from threads of their own. A notebook is shown each change."""
        with self._lock:
            yield invocation
            if invocation and self._views[invocation].is_on:
                self._views[invocation].show(invocation.run(self._language))
