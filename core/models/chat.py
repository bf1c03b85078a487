"""One way to talk to every model: ChatOpenAI, streaming, with retries that the learner sees."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx2
import openai
from langchain_core.callbacks import dispatch_custom_event
from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from core.base.messages import Message, message
from core.models.completions import Completions
from core.models.connection import NO_KEY, Connection
from core.models.cut_prompts import PromptWatch
from core.models.faults import PROVIDER_ERRORS, ProviderError, explain
from core.models.limits import Limits, Options, known_limits, remember, wanted_by
from core.models.providers import HOSTED, name_at
from core.models.settings import Endpoint
from core.runs.events import notice
from core.runs.prompts import FilledPrompt
from core.runs.spec import RunSpec

MAX_TRIES = 4
MAX_TRIES_PER_MINUTE_QUOTA = 10  # The runs of a batch take each other's turns.

Request = Callable[[dict[str, Any]], AIMessage]  # It gets the options to send.


class Reply(NamedTuple):
    text: str
    cut_off: bool  # It reached the token limit.


class ChatModel:
    """A run's line to its model. Use it inside a Runnable, so that callbacks reach the handler."""

    def __init__(self, spec: RunSpec, endpoint: Endpoint, reply_cap: int | None = None) -> None:
        self.spec, self.endpoint, self.reply_cap = spec, endpoint, reply_cap
        # A callback's `invocation_params` are not what is sent, so take the body off the wire.
        self.connection = Connection(
            endpoint, lambda body: dispatch_custom_event("request", json.loads(body))
        )
        # These go in `extra_body`, where ChatOpenAI neither drops nor renames them.
        self.options = wanted_by(spec) | {"id_slot": endpoint.slot}
        self.is_builtin = spec.model.provider == "builtin"
        self.limits = Limits() if self.is_builtin else known_limits(endpoint, spec.model.name)
        self._remembered = self.limits.model_copy(deep=True)
        self._prompts = PromptWatch()
        self._told: set[str] = set()
        sdk = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or NO_KEY,
            http_client=self.connection.client,
            timeout=spec.timeout,
            max_retries=0,  # The SDK would retry an empty quota too, and tell nobody.
        )
        self._server = Completions(sdk, self.limits, is_builtin=self.is_builtin)
        self.llm = ChatOpenAI(
            model=spec.model.name,
            base_url=endpoint.url,
            api_key=SecretStr(NO_KEY),
            http_client=httpx2.Client(transport=self._server),
            max_retries=0,
            streaming=True,
            stream_usage=False,
            use_responses_api=False,
            # Unless they are given, these two are read from the environment.
            openai_proxy=None,
            output_version="v0",
        )

    def reply(self, prompt: FilledPrompt, **changes: object) -> Reply:
        def request(options: Options) -> AIMessage:
            turns = [(turn.role, turn.text) for turn in prompt.messages]
            return self.llm.invoke(turns, {"metadata": {"slots": prompt.slots}}, extra_body=options)

        reply = self.send(request, grammar=prompt.grammar, **changes)
        return Reply(str(reply.text), is_cut_off(reply))

    def send(self, request: Request, **changes: object) -> AIMessage:
        """Make a request: again if the fault may pass, and adapted if the model refuses it."""
        wanted: Options = self.options | changes
        if self.reply_cap:
            wanted["max_tokens"] = min(wanted["max_tokens"] or self.reply_cap, self.reply_cap)
        while True:
            for shortfall in self.limits.shortfalls(wanted):
                self._tell_once(shortfall)
            options = self.limits.adapt(wanted, must_cap=bool(self.reply_cap))
            try:
                reply = self._keep_trying(request, options)
            except ProviderError as fault:
                if not self._learn(fault, options):
                    raise
            else:
                self._look_over(options)
                self._remember()  # Only now is it sure that the refusals were read rightly.
                return reply

    def _keep_trying(self, request: Request, options: Options) -> AIMessage:
        tries = 0
        while True:
            tries += 1
            try:
                return self._request(request, options)
            except ProviderError as fault:
                most = MAX_TRIES_PER_MINUTE_QUOTA if fault.is_per_minute else MAX_TRIES
                if fault.retry_after is None or tries >= most:
                    raise
                seconds = fault.retry_after or 0.5 * 2 ** (tries - 1)
                notify(_pause_notice(fault, seconds))
                self.connection.closed.wait(seconds)

    def _request(self, request: Request, options: Options) -> AIMessage:
        try:
            reply = request(options)
        except PROVIDER_ERRORS as error:
            raise explain(error, self.endpoint, self.spec.model.name, self.spec.timeout) from None
        received = self._server.received
        if received.finish_reason in (None, "error"):
            raise ProviderError("cut_short")
        if received.finish_reason.startswith("content_filter"):
            raise ProviderError("filtered")
        reply.additional_kwargs["sent_calls"] = received.sent_calls
        return reply

    def _learn(self, fault: ProviderError, sent: Options) -> bool:
        """Whether the next request will differ."""
        if fault.lacks_tools:
            self.limits.refused.add("tools")
            self._remember()
        before = self.limits.model_copy(deep=True)
        if fault.refused:
            self.limits.learn(fault.refused, sent)
        return self.limits != before

    def _look_over(self, sent: Options) -> None:
        """For what a server does without saying so."""
        if self.is_builtin:
            return
        received, messages = self._server.received, self._server.sent["messages"]
        if received.has_reasoned:
            self.limits.always_reasons |= self.limits.reasons or "reasoning_effort" in sent
            self.limits.reasons = True
        if received.reasoning_tokens:
            self._tell_once(message("notice.hidden_reasoning", tokens=received.reasoning_tokens))
        elif received.has_reasoned and self.spec.strategy == "solve":
            self._tell_once(message("notice.reasons_anyway"))
        if sent.get("logprobs") and not received.has_logprobs:
            self._tell_once(message("notice.refused_logprobs"))
        may_cut = name_at(self.endpoint.url) not in HOSTED  # Those refuse a long prompt.
        if may_cut and self._prompts.was_cut(messages, received.input_tokens):
            self._tell_once(message("notice.prompt_cut", tokens=received.input_tokens))

    def _remember(self) -> None:
        if self.limits != self._remembered and not self.is_builtin:
            self._remembered = self.limits.model_copy(deep=True)
            remember(self.limits, self.endpoint, self.spec.model.name)

    def _tell_once(self, told: Message) -> None:
        if told.key not in self._told:
            self._told.add(told.key)
            notify(told)


def is_cut_off(reply: AIMessage) -> bool:
    return reply.response_metadata.get("finish_reason") == "length"


def _pause_notice(fault: ProviderError, seconds: float) -> Message:
    key = "notice.rate_pause" if fault.message.key == "problem.rate_limit" else "notice.retry"
    key = "notice.quota_pause" if fault.is_per_minute else key
    return message(key, status=fault.message.values["status"], seconds=f"{seconds:.3g}")


def notify(message: Message) -> None:
    dispatch_custom_event("event", notice(message))
