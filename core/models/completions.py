"""Stands between ChatOpenAI and the server, so that every server looks like OpenAI's to LangChain.

It is the transport of ChatOpenAI's `http_client`, so it relies on the protocol alone, and on
nothing inside LangChain.
"""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
import openai
from langchain_core.callbacks import dispatch_custom_event

from core.models.faults import ProviderError
from core.models.limits import Limits
from core.models.stream import Json, Received

# What Gemini's docs say to send with a call that the model did not write, such as a fork's.
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class Completions(httpx2.BaseTransport):
    def __init__(self, sdk: openai.OpenAI, limits: Limits, *, is_builtin: bool) -> None:
        self.sdk, self.limits, self.is_builtin = sdk, limits, is_builtin
        self.sent: Json = {}
        self.received = Received()
        self._by_call_id: dict[str, Received] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        """The server is asked once the reply is read, so its errors reach the reader unchanged."""
        self.sent, self.received = json.loads(request.read()), Received()
        if not self.is_builtin:
            self.sent["messages"] = [self._restored(turn) for turn in self.sent["messages"]]
        events = (f"data: {json.dumps(chunk)}\n\n".encode() for chunk in self._plain_chunks())
        return httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=events)

    def _plain_chunks(self) -> Iterator[Json]:
        received = self.received
        for chunk in self._chunks():
            plain = received.add(chunk)
            if not plain["choices"][0]["delta"]["content"]:
                self._report()
            yield plain
        self._name_calls()
        self._report()
        if received.ended_while_reasoning and self.sent.get("stop"):
            # Its draft of the next lines held "Observation:", and the server stopped it there.
            fault = ProviderError("cut_short")
            fault.refused = "stop"
            raise fault
        yield received.last_chunk()

    def _chunks(self) -> Iterator[Json]:
        try:
            with self.sdk.post(
                "/chat/completions",
                body=self.sent,
                cast_to=object,
                stream=True,
                stream_cls=openai.Stream[object],
            ) as stream:
                if "json" in stream.response.headers.get("content-type", ""):
                    yield _whole_reply(stream.response)
                    return
                chunks: Iterator[Any] = stream
                yield next(chunks, {}) or _not_a_stream()
                yield from chunks
        except openai.APIError as error:
            # Groq turns a call that it cannot read into an error. The loop can correct the model.
            written = error.body.get("failed_generation") if isinstance(error.body, dict) else None
            if not written:
                raise
            yield {"choices": [{"delta": {"content": written}, "finish_reason": "stop"}]}

    def _report(self) -> None:
        """ChatOpenAI drops reasoning, and completes arguments that were cut off."""
        beside = {"reasoning": self.received.reasoning, "tool_calls": self.received.sent_calls}
        if any(beside.values()):
            dispatch_custom_event("beside", beside)

    def _name_calls(self) -> None:
        for call in self.received.calls:
            if not call.id or call.id in self._by_call_id:
                call.id = f"call_{len(self._by_call_id):04}"
            self._by_call_id[call.id] = self.received

    def _restored(self, turn: Json) -> Json:
        """With what the server wants back, which LangChain has dropped."""
        turn = {key: value for key, value in turn.items() if key != "name"}  # Groq refuses it.
        if not turn.get("tool_calls"):
            return turn
        reply = self._by_call_id.get(turn["tool_calls"][0]["id"], Received())
        extras = {call.id: call.extra_content for call in reply.calls if call.extra_content}
        if self.limits.signs_calls and not extras:
            extras = {turn["tool_calls"][0]["id"]: UNSIGNED}
        calls = [
            call | {"extra_content": extras[call["id"]]} if call["id"] in extras else call
            for call in turn["tool_calls"]
        ]
        return turn | reply.wanted_back | {"tool_calls": calls}


def _whole_reply(response: Any) -> Json:
    """The server does not stream, or has sent an error with status 200."""
    response.read()
    body = response.json()
    if isinstance(body, dict) and body.get("choices"):
        return body
    raise openai.APIStatusError("No reply", response=response, body=body)


def _not_a_stream() -> Json:
    raise ValueError("The reply has no chunks: it may be a web page.")
