"""The callback handler: LangChain's callbacks in, the events of a Run out.

It is the only way out of the agent, so the loop knows nothing of pages or terminals.
"""

import logging
import time
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler, dispatch_custom_event
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import LLMResult

from core.base.messages import message
from core.base.texts import without_surrogates
from core.runs.events import Author, Event, EventKind, Passage
from core.runs.live_run import LiveRun, RunEndedError
from core.runs.probabilities import keep_token
from core.runs.run import ModelCall, SentCall

MAX_REPLY_CHARACTERS = 100_000  # A model that is caught in a loop would write for ever.

# LangChain logs each exception of a handler before it raises it, but a stopped run is no error.
logging.getLogger("langchain_core.callbacks.manager").addFilter(
    lambda record: RunEndedError.__name__ not in record.getMessage()
)


def report(kind: EventKind, author: Author, text: str, tool: str | None = None) -> None:
    """Send the handler something that LangChain has no callback for, such as a Thought."""
    dispatch_custom_event("event", Event(kind=kind, author=author, text=text, tool=tool))


def replay(event: Event) -> None:
    """Report a line of the script, under its own author's name."""
    dispatch_custom_event("event", event)


def begin_step(unsent: ModelCall | None) -> None:
    """A scripted step makes no request, so LangChain cannot tell the handler of it."""
    dispatch_custom_event("step", unsent)


def sent_calls(reply: AIMessage) -> tuple[SentCall, ...]:
    """LangChain's own `tool_calls` complete arguments that were cut off, and so hide the fault."""
    return tuple(reply.additional_kwargs.get("sent_calls", ()))


def reply_in(response: LLMResult) -> AIMessage:
    """A model that completes text, and does not chat, gives no message."""
    generation = response.generations[0][0]
    reply = getattr(generation, "message", None)
    return reply if isinstance(reply, AIMessage) else AIMessage(generation.text)


class CallHandler(BaseCallbackHandler):
    """Writes down one request to a model. core/watch/ has one for each request of any agent."""

    def __init__(self, call: ModelCall) -> None:
        self.call, self.began = call, time.monotonic()

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        reply = reply_in(response)
        usage: dict[str, Any] = dict(reply.usage_metadata or {})
        self._write(
            reply=without_surrogates(str(reply.text)),
            finish_reason=reply.response_metadata.get("finish_reason"),
            input_tokens=usage.get("input_tokens"),
            cached_tokens=usage.get("input_token_details", {}).get("cache_read"),
            output_tokens=usage.get("output_tokens"),
            reasoning_tokens=usage.get("output_token_details", {}).get("reasoning") or None,
        )

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        self._write()

    def _write(self, **fields: object) -> None:
        self.call = self.call.model_copy(update={**fields, "seconds": self._elapsed()})

    def _elapsed(self) -> float:
        return round(time.monotonic() - self.began, 3)


class TraceHandler(CallHandler):
    # LangChain would swallow our exceptions, and raising one is how a stopped run unwinds.
    raise_error = True

    def __init__(self, live: LiveRun) -> None:
        super().__init__(ModelCall(step=1))
        self.live = live
        self.received = 0  # characters of this call's reply

    def on_chat_model_start(self, *_: Any, **details: Any) -> None:
        self.call = ModelCall(step=self._next_step(), slots=details["metadata"].get("slots", ()))
        self.began, self.received = time.monotonic(), 0
        self._write()

    def on_llm_new_token(self, token: Any, **_: Any) -> None:
        self.received += max(len(token), 1)
        # Reasoning and tool calls come beside the text, and can be as endless.
        beside = len(self.call.reasoning) + sum(len(c.arguments) for c in self.call.tool_calls)
        if max(self.received, beside) > MAX_REPLY_CHARACTERS:
            limit = f"{MAX_REPLY_CHARACTERS:,}"
            self.live.end("reply_limit", message("problem.reply_limit", limit=limit))
            raise RunEndedError
        if token:
            self._write(reply=self.call.reply + token)

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        super().on_llm_end(response)
        logprobs = reply_in(response).response_metadata.get("logprobs") or {}
        self._write(tokens=tuple(keep_token(sent) for sent in logprobs.get("content") or ()))
        self.live.add_call(self.call)

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        super().on_llm_error(error)
        self.live.add_call(self.call)

    def on_tool_start(self, *_: Any, **__: Any) -> None:
        self.began = time.monotonic()

    def on_tool_end(self, output: ToolMessage, **_: Any) -> None:
        found = [Passage(text=hit.page_content, **hit.metadata) for hit in output.artifact or ()]
        observation = Event(
            kind="observation",
            author="tool",
            text=str(output.content),
            tool=output.name,
            sources=tuple(found),
            step=self.call.step,
            seconds=self._elapsed(),
        )
        self.live.add_event(observation)

    def on_custom_event(self, name: str, data: Any, **_: Any) -> None:
        if name == "request":
            self._write(request=data)
        elif name == "beside":
            self._write(**data)
        elif name == "step":
            step = self._next_step()
            self.call = data.model_copy(update={"step": step}) if data else ModelCall(step=step)
            if data:
                self.live.add_call(self.call)
        elif name == "event":
            self.live.add_event(data.model_copy(update={"step": self.call.step}))

    def _next_step(self) -> int:
        """A call that got no reply is tried again in the same step."""
        return self.call.step + 1 if self.call.finish_reason else self.call.step

    def _write(self, **fields: object) -> None:
        super()._write(**fields)
        self.live.write(self.call)
