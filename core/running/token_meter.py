"""A callback handler that books each of a student's requests against the caps."""

import json
from typing import Any

import httpx2
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.outputs import LLMResult

from core.models.settings import Seat

MAX_REPLY_TOKENS = 1000
TEMPLATE_TOKENS = 200  # what a server adds around the messages


class Meter(BaseCallbackHandler):
    raise_error = True  # At the cap, the request must not be sent.

    def __init__(self, seat: Seat) -> None:
        self.seat, self.reserved = seat, 0

    def on_chat_model_start(
        self, serialized: Any, messages: list[list[BaseMessage]], **details: Any
    ) -> None:
        sent = [convert_to_openai_messages(messages[0]), details["invocation_params"].get("tools")]
        # We do not know the model's tokenizer, but no token is shorter than a byte.
        size = len(json.dumps(sent, ensure_ascii=False).encode(errors="replace"))
        self.seat.reserve(most := size + TEMPLATE_TOKENS + MAX_REPLY_TOKENS)
        self.reserved = most

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        """Without a count from the server, all that was booked stays booked."""
        reply = getattr(response.generations[0][0], "message", None)
        if usage := getattr(reply, "usage_metadata", None):
            self.seat.settle(usage["input_tokens"] + usage["output_tokens"] - self.reserved)
        self.reserved = 0

    def on_llm_error(self, error: BaseException, **_: Any) -> None:
        """A request that was turned away, or never arrived, cost nothing."""
        causes = [error]
        while causes[-1].__cause__:
            causes.append(causes[-1].__cause__)
        if hasattr(error, "status_code") or any(isinstance(e, httpx2.ConnectError) for e in causes):
            self.seat.settle(-self.reserved)
        self.reserved = 0
