"""Notices a prompt that the server cut to fit its context. Ollama does so without a word.

The one sign is the count of tokens that the server says it has read. We do not have the model's
tokenizer, but a word is at least one token.
"""

from typing import Any

SMALLEST_CONTEXT = 256
USUAL_CONTEXTS = {2**power for power in range(11, 18)}
LEAST_TOKENS_A_WORD = 0.9  # A little under 1, for the rare token that spans two words.


class PromptWatch:
    """Watches the requests of one run."""

    def __init__(self) -> None:
        self._last: tuple[list[str], int] = ([], 0)  # its words, and the tokens read

    def was_cut(self, messages: list[dict[str, Any]], tokens_read: int) -> bool:
        words = [word for turn in messages for word in str(turn.get("content") or "").split()]
        (words_before, tokens_before), self._last = self._last, (words, tokens_read)
        least = len(words) * LEAST_TOKENS_A_WORD
        # An agent's next prompt is its last one and some more. The final word may have changed.
        if words_before and words[: len(words_before) - 1] == words_before[:-1]:
            least = max(least, tokens_before + (len(words) - len(words_before)) / 2)
        is_full = bool({tokens_read, tokens_read + 1} & USUAL_CONTEXTS)
        return tokens_read >= SMALLEST_CONTEXT and (is_full or tokens_read < least)
