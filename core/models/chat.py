"""One way to talk to every model: ChatOpenAI, streaming, with retries that the learner sees."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from langchain_core.callbacks import dispatch_custom_event
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from core.base.messages import Message, message
from core.models.connection import NO_KEY, Connection
from core.models.faults import MAX_PAUSE_SECONDS, PROVIDER_ERRORS, ProviderError, explain
from core.models.settings import Endpoint
from core.runs.events import notice
from core.runs.prompts import FilledPrompt
from core.runs.spec import Probe, RunSpec

MAX_TRIES = 4

Request = Callable[[dict[str, Any]], AIMessage]  # It gets the options to send.


class Reply(NamedTuple):
    text: str
    cut_off: bool  # It reached the token limit.


class KeepsEverything(ChatOpenAI):
    """ChatOpenAI drops the reasoning that is sent beside a reply, and its calls' own text."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], *args: Any, **kwargs: Any
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args, **kwargs)
        delta = (chunk.get("choices") or [{}])[0].get("delta") or {}
        if converted and (reasoning := delta.get("reasoning_content") or delta.get("reasoning")):
            converted.message.additional_kwargs["reasoning_content"] = reasoning
        if converted and (calls := getattr(converted.message, "tool_call_chunks", None)):
            converted.message.additional_kwargs["sent_calls"] = [dict(call) for call in calls]
        return converted


class ChatModel:
    """A run's line to its model. Use it inside a Runnable, so that callbacks reach the handler."""

    def __init__(self, spec: RunSpec, endpoint: Endpoint, reply_cap: int | None = None) -> None:
        self.spec, self.endpoint, self.reply_cap = spec, endpoint, reply_cap
        # A callback's `invocation_params` are not what is sent, so take the body off the wire.
        self.connection = Connection(
            endpoint, lambda body: dispatch_custom_event("request", json.loads(body))
        )
        # These go in `extra_body`, where ChatOpenAI neither drops nor renames them.
        self.options: dict[str, Any] = {
            "temperature": spec.temperature,
            "stop": list(spec.stop) or None,
            "max_tokens": spec.max_tokens,
            "stream_options": {"include_usage": True},
            "id_slot": endpoint.slot,
        }
        self.refused: set[str] = set()
        self.llm = KeepsEverything(
            model=spec.model.name,
            base_url=endpoint.url,
            api_key=SecretStr(endpoint.key or NO_KEY),
            http_client=self.connection.client,
            timeout=spec.timeout,
            max_retries=0,  # The SDK would retry an empty quota too, and tell nobody.
            streaming=True,
            stream_usage=False,
            use_responses_api=False,
        )

    def reply(self, prompt: FilledPrompt, **changes: object) -> Reply:
        def request(options: dict[str, Any]) -> AIMessage:
            turns = [(turn.role, turn.text) for turn in prompt.messages]
            return self.llm.invoke(turns, {"metadata": {"slots": prompt.slots}}, extra_body=options)

        reply = self.send(request, grammar=prompt.grammar, **changes)
        return Reply(str(reply.text), is_cut_off(reply))

    def send(self, request: Request, **changes: object) -> AIMessage:
        """Make a request, again if it may pass, and without any option that is refused."""
        retrying = Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(MAX_TRIES),
            wait=_pause,
            before_sleep=_announce,
            sleep=self._sleep,
            reraise=True,
        )
        while True:
            wanted: dict[str, Any] = self.options | changes
            if self.reply_cap:  # It has to hold, so OpenAI's newer name for it is tried too.
                name = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
                wanted[name] = min(wanted["max_tokens"] or self.reply_cap, self.reply_cap)
            options = {n: v for n, v in wanted.items() if v is not None and n not in self.refused}
            try:
                return retrying(self._request, request, options)
            except ProviderError as fault:
                if fault.refused not in options:
                    raise
                self.refused.add(fault.refused)
                if not (self.reply_cap and fault.refused == "max_tokens"):
                    notify(message(f"notice.refused_{fault.refused}"))
                if fault.refused == "logprobs":  # They were all that the request was for.
                    return AIMessage("")

    def probe(self, prompt: FilledPrompt, probe: Probe) -> None:
        """Ask for log-probabilities. The handler keeps them."""
        self.reply(
            FilledPrompt([*prompt.messages, probe.message], prompt.slots, grammar=None),
            temperature=0,
            stop=["\n"],
            max_tokens=probe.max_tokens,
            logprobs=True,
            top_logprobs=probe.top_logprobs,
        )

    def _request(self, request: Request, options: dict[str, Any]) -> AIMessage:
        try:
            reply = request(options)
        except PROVIDER_ERRORS as error:
            raise explain(error, self.endpoint, self.spec.model.name, self.spec.timeout) from None
        finish_reason = reply.response_metadata.get("finish_reason")
        if not finish_reason:
            raise ProviderError("cut_short")
        if finish_reason == "content_filter":
            raise ProviderError("filtered")
        return reply

    def _sleep(self, seconds: float) -> None:
        self.connection.closed.wait(seconds)


def is_cut_off(reply: AIMessage) -> bool:
    return reply.response_metadata.get("finish_reason") == "length"


def _may_pass(error: BaseException) -> bool:
    pause = error.retry_after if isinstance(error, ProviderError) else None
    return pause is not None and pause <= MAX_PAUSE_SECONDS


def _fault(state: RetryCallState) -> ProviderError:
    fault = state.outcome.exception() if state.outcome else None
    assert isinstance(fault, ProviderError)
    return fault


def _pause(state: RetryCallState) -> float:
    return _fault(state).retry_after or 0.5 * 2.0 ** (state.attempt_number - 1)


def _announce(state: RetryCallState) -> None:
    status = _fault(state).message.values["status"]
    notify(message("notice.retry", status=status, seconds=f"{state.upcoming_sleep:.3g}"))


def notify(message: Message) -> None:
    dispatch_custom_event("event", notice(message))
