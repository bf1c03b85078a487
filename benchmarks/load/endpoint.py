"""A scripted endpoint: one search and then an answer, in numbered tokens whose times it notes."""

import asyncio
import json
import re
import time
from contextlib import suppress

from core.course.samples import FILES, SAMPLE_NAMES

TOKENS_A_REPLY, TOKENS_A_SECOND = 30, 20
TOOL = SAMPLE_NAMES[-1]


def tokens_of(run: int) -> range:
    return range(run * 2 * TOKENS_A_REPLY, (run + 1) * 2 * TOKENS_A_REPLY)


class Endpoint:
    def __init__(self) -> None:
        self.sent: dict[int, float] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def send(words: str, finish: str | None = None, **more: object) -> None:
            delta = {"role": "assistant", "content": words}
            chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more}
            writer.write(f"data: {json.dumps(chunk)}\n\n".encode())

        with suppress(ConnectionError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            tokens = tokens_of(int(re.findall(rb"Run (\d+)", body)[0]))
            has_searched = FILES[TOOL].encode() in body
            writer.write(b"HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")
            send("Final Answer:" if has_searched else "Thought:")
            for number in tokens[TOKENS_A_REPLY * has_searched :][:TOKENS_A_REPLY]:
                await asyncio.sleep(1 / TOKENS_A_SECOND)
                self.sent[number] = time.perf_counter()
                send(f" tok{number}x")
            usage = {"prompt_tokens": 100, "completion_tokens": 30, "total_tokens": 130}
            send(
                "" if has_searched else f"\nAction: {TOOL}\nAction Input: laws", "stop", usage=usage
            )
            writer.write(b"data: [DONE]\n\n")
        writer.close()
