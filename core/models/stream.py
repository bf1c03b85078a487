"""Puts a streamed reply together. No two "compatible" servers cut one into chunks the same way."""

import json
from dataclasses import dataclass, field
from typing import Any

from core.base.texts import without_surrogates
from core.runs.run import SentCall

Json = dict[str, Any]
FINISH_REASONS = {"max_tokens": "length", "model_length": "length", "safety": "content_filter"}


@dataclass(eq=False)
class PartialCall:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra_content: Json | None = None  # Gemini's signature, which it wants back
    follows: "PartialCall | None" = None  # the call under which these arguments were sent

    def ends_before(self, call_id: str, name: str) -> bool:
        """Some servers give every call one index, and some repeat the name in every piece."""
        if not (name and self.name):
            return False
        if name != self.name or (call_id and call_id == self.id):
            return name != self.name
        return _is_whole(self.arguments)

    def split_off_second_object(self) -> "PartialCall | None":
        """Some servers send two calls of one tool as one call with two objects."""
        written = self.arguments.lstrip()
        try:
            end = json.JSONDecoder().raw_decode(written)[1] if written.startswith("{") else 0
        except (ValueError, RecursionError):
            return None
        rest = written[end:].lstrip(", \r\n\t")
        if not (end and rest.startswith("{")):
            return None
        self.arguments = written[:end]
        return PartialCall(self.index, self.id, self.name, rest)


@dataclass
class Received:
    """One reply, as far as it has come."""

    text: str = ""
    reasoning: str = ""
    calls: list[PartialCall] = field(default_factory=list)
    finish_reason: str | None = None
    usage: Json | None = None
    has_logprobs: bool = False
    wanted_back: Json = field(default_factory=dict)  # with the calls, in the next request

    def add(self, chunk: Json) -> Json:
        """Take in a chunk, and return its text in the form that OpenAI would have sent."""
        # Gemini repeats the usage and OpenRouter the finish reason: the last one stands.
        self.usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self.usage
        choice = (chunk.get("choices") or [{}])[0]
        if reason := str(choice.get("finish_reason") or "").lower():
            self.finish_reason = FINISH_REASONS.get(reason, reason)
        delta = choice.get("delta") or choice.get("message") or {}
        text = _text_of(delta.get("content")) or _text_of(delta.get("refusal"))
        self.text += text
        self._add_reasoning(delta)
        old_form = [{"function": delta["function_call"]}] if delta.get("function_call") else []
        for piece in delta.get("tool_calls") or old_form:
            self._add_to_call(piece)
        tokens = (choice.get("logprobs") or {}).get("content")
        self.has_logprobs |= bool(tokens)
        return _chunk({"content": text}, logprobs={"content": tokens} if tokens else None)

    def last_chunk(self) -> Json:
        calls = [
            {
                "index": n,
                "id": call.id,
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for n, call in enumerate(self.calls)
        ]
        chunk = _chunk({"tool_calls": calls}, finish_reason=self.finish_reason)
        if not self.usage:
            return chunk
        output = {
            "completion_tokens": self._output_tokens,
            "completion_tokens_details": {"reasoning_tokens": self.reasoning_tokens},
        }
        return chunk | {"usage": self.usage | output}

    @property
    def sent_calls(self) -> tuple[SentCall, ...]:
        return tuple(SentCall(id=c.id, name=c.name, arguments=c.arguments) for c in self.calls)

    @property
    def input_tokens(self) -> int:
        return self._count("prompt_tokens")

    @property
    def reasoning_tokens(self) -> int:
        """Gemini does not name them, but its total is larger than its two parts."""
        details = (self.usage or {}).get("completion_tokens_details") or {}
        unnamed = self._output_tokens - self._count("completion_tokens")
        return int(details.get("reasoning_tokens") or unnamed)

    @property
    def has_reasoned(self) -> bool:
        inline = self.text.partition("</think>")[0] if "</think>" in self.text else ""
        written = self.reasoning + inline.replace("<think>", "")
        return bool(self.reasoning_tokens or written.strip())

    @property
    def ended_while_reasoning(self) -> bool:
        opening = self.text.lstrip()
        is_unclosed = opening.startswith(("<think", "<thought>")) and "</th" not in opening
        has_no_reply = is_unclosed or (self.has_reasoned and not opening)
        return has_no_reply and not self.calls and self.finish_reason == "stop"

    @property
    def _output_tokens(self) -> int:
        return max(
            self._count("completion_tokens"), self._count("total_tokens") - self.input_tokens
        )

    def _count(self, name: str) -> int:
        return int((self.usage or {}).get(name) or 0)

    def _add_reasoning(self, delta: Json) -> None:
        blocks = delta["content"] if isinstance(delta.get("content"), list) else []
        inside = "".join(_text_of(b.get("thinking")) for b in blocks if isinstance(b, dict))
        self.reasoning += (
            _text_of(delta.get("reasoning_content") or delta.get("reasoning")) or inside
        )
        if delta.get("reasoning_content"):  # DeepSeek
            self.wanted_back["reasoning_content"] = self.reasoning
        if details := delta.get("reasoning_details"):  # OpenRouter
            self.wanted_back.setdefault("reasoning_details", []).extend(details)

    def _add_to_call(self, piece: Json) -> None:
        function, index = piece.get("function") or {}, piece.get("index")
        call_id, name = str(piece.get("id") or ""), _text_of(function.get("name"))
        candidates = [call for call in self.calls if index is None or call.index == index]
        same_id = [call for call in candidates if call_id and call.id == call_id]
        call = next(reversed(same_id or candidates), None)
        if not call or call.ends_before(call_id, name):
            self.calls.append(call := PartialCall(index))
        call.id, call.name = call.id or call_id, call.name or name
        call.extra_content = piece.get("extra_content") or call.extra_content
        written = function.get("arguments") or ""
        if not isinstance(written, str):
            written = json.dumps(written, ensure_ascii=False)
        call.arguments += _text_of(written)
        if "{" not in written and "}" not in written:  # Parsing at every piece would be slow.
            return
        while following := call.split_off_second_object():
            following.follows = self._merged_if_sent_again(call)
            self.calls.append(call := following)
        self._merged_if_sent_again(call)

    def _merged_if_sent_again(self, call: PartialCall) -> PartialCall:
        """A server may begin or end with `{}`, or send the whole again. That is no second call."""
        if not (call.follows and _is_whole(call.arguments)):
            return call
        first, second = json.loads(call.follows.arguments), json.loads(call.arguments)
        if first.items() <= second.items():
            call.follows.arguments = call.arguments
        elif not second.items() <= first.items():
            return call
        self.calls.remove(call)
        return call.follows


def _chunk(delta: Json, **beside: object) -> Json:
    return {"choices": [{"delta": {"role": "assistant", **delta}, **beside}]}


def _text_of(content: object) -> str:
    """Content is a text or a list of blocks."""
    if isinstance(content, list):
        return "".join(_text_of(b.get("text") if isinstance(b, dict) else b) for b in content)
    return without_surrogates(content) if isinstance(content, str) else ""


def _is_whole(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments), dict)
    except (ValueError, RecursionError):
        return False
