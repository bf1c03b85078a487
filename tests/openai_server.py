"""A local server that speaks the OpenAI protocol, and fails in the ways that real ones do."""

import json
import math
import re
import select
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Stream:
    """A reply, word by word. At each "|" in the text it waits for `gate`."""

    text: str
    finish: str | None = "stop"
    reasoning: str = ""
    gate: threading.Semaphore | None = None
    drop: bool = False  # Close the socket in mid-stream.
    logprobs: list = field(default_factory=list)
    calls: list = field(default_factory=list)  # each an id, a name, and the arguments as text
    usage: bool = True


@dataclass
class Failure:
    status: int
    message: str = "It went wrong."
    fields: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


@dataclass
class Whole:
    """Any JSON, in one piece."""

    status: int
    body: object


class Chunks(list):
    """A stream, each chunk as given."""


def chunk(delta=None, finish=None, **beside):
    return {"choices": [{"index": 0, "delta": delta or {}, "finish_reason": finish}], **beside}


@dataclass
class Page:
    html: str


class Silence:
    """Says nothing until the client hangs up."""

    def __init__(self):
        self.reached, self.hung_up = threading.Event(), threading.Event()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Or a reply's body waits 40 ms behind its headers.

    def do_GET(self):
        """`server.pages` has JSON by path, or a function from the headers to a Whole."""
        page = self.server.pages.get(self.path.partition("?")[0], Whole(404, "Not Found"))
        page = page(self.headers) if callable(page) else page
        page = page if isinstance(page, Whole) else Whole(200, page)
        self.whole(page.status, json.dumps(page.body))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.server.base and self.path.rpartition("/chat/")[0] != self.server.base.rstrip("/"):
            return self.whole(404, "404 page not found", {"content-type": "text/plain"})
        self.server.last_headers = self.headers
        self.server.keys.append(self.headers["authorization"])
        if self.path.endswith("/embeddings"):
            self.server.embedded += body["input"]
            data = [{"index": n, "embedding": vector(text)} for n, text in enumerate(body["input"])]
            return self.whole(200, json.dumps({"data": data}))
        self.server.requests.append(body)
        reply = self.server.replies.pop(0) if self.server.replies else self.server.otherwise(body)
        if isinstance(reply, Failure):
            error = {"error": {"message": reply.message, **reply.fields}}
            return self.whole(reply.status, json.dumps(error), reply.headers)
        if isinstance(reply, Whole):
            return self.whole(reply.status, json.dumps(reply.body))
        if isinstance(reply, Chunks):
            events = [f"data: {json.dumps(each)}\n\n" for each in reply]
            stream = "".join([": keeping the line open\n\n", *events, "data: [DONE]\n\n"])
            return self.whole(200, stream, {"content-type": "text/event-stream"})
        if isinstance(reply, Page):
            return self.whole(200, reply.html, {"content-type": "text/html"})
        if isinstance(reply, Silence):
            reply.reached.set()
            if select.select([self.connection], [], [], 60)[0]:
                reply.hung_up.set()
            self.close_connection = True
            return None
        reply = Stream(reply) if isinstance(reply, str) else reply
        if body.get("stream"):
            return self.stream(reply)
        calls = [as_sent(*call) for call in reply.calls]
        said = {"role": "assistant", "content": reply.text, "tool_calls": calls}
        choice = {"index": 0, "message": said, "finish_reason": reply.finish}
        return self.whole(200, json.dumps({"choices": [choice]}))

    def whole(self, status, text, headers=None):
        self.send_response(status)
        for name, value in ({"content-type": "application/json"} | (headers or {})).items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def stream(self, reply):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self.delta({"role": "assistant", "reasoning_content": reply.reasoning})
        for number, part in enumerate(reply.text.split("|") if reply.gate else [reply.text]):
            if number:
                reply.gate.acquire(timeout=60)
            for word in re.findall(r"\s*\S+|\s+", part):
                self.delta({"content": word})
        for index, (call_id, name, arguments) in enumerate(reply.calls):
            self.delta({"tool_calls": [{"index": index, **as_sent(call_id, name, arguments[:4])}]})
            self.delta({"tool_calls": [{"index": index, "function": {"arguments": arguments[4:]}}]})
        if reply.drop:
            self.close_connection = True
            return
        if reply.finish:
            self.delta({}, reply.finish, {"content": reply.logprobs} if reply.logprobs else None)
            usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
            self.event(json.dumps({"choices": [], "usage": usage if reply.usage else None}))
            self.event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def delta(self, delta, finish=None, logprobs=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish, "logprobs": logprobs}
        self.event(json.dumps({"choices": [choice]}))

    def event(self, data):
        line = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))

    def log_message(self, *_):
        pass


def as_sent(call_id, name, arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def vector(text):
    counts = [0.01] * 64
    for word in text.lower().split():
        counts[zlib.crc32(word.encode()) % 64] += 1
    return counts


class OpenAIServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.pages, self.base = {}, ""  # With a base, chat is served under that path alone.
        self.script()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies, otherwise=lambda request: Failure(418, "Unscripted")):
        """`otherwise` makes a reply from the request, once the list is used up."""
        self.otherwise = otherwise
        self.replies, self.requests, self.keys, self.embedded = list(replies), [], [], []

    def handle_error(self, *_):
        pass  # Clients hang up on purpose.


def action(tool, tool_input, thought="I should look this up."):
    return f"Thought: {thought}\nAction: {tool}\nAction Input: {tool_input}"


def token(written, **chances):
    """An entry of `logprobs.content`."""
    top = [{"token": text, "logprob": math.log(chance)} for text, chance in chances.items()]
    return {"token": written, "logprob": math.log(chances[written]), "top_logprobs": top}


def picking_the_first_tool(request):
    """Replies to an experiment on tool choice, with 3 to 1 for the first tool if it is asked."""
    listed = [re.findall(r"(?m)^name: (.*)", turn["content"]) for turn in request["messages"]]
    first, second, *_ = [names for names in listed if names][-1]  # Earlier ones are examples.
    if not request.get("logprobs"):
        return action(first, "something")
    is_name_alone = "stop" not in request
    reply = first if is_name_alone else action(first, "something")
    return Stream(reply, logprobs=[token(first, **{first: 0.75, second: 0.25})])


def final(answer):
    return f"Thought: Nothing is missing.\nFinal Answer: {answer}"


def calling(*calls, finish="tool_calls"):
    """Each call is a name and its arguments: a dict, or text that need not be JSON."""
    written = [(name, a if isinstance(a, str) else json.dumps(a)) for name, a in calls]
    return Stream("", finish, calls=[(f"id{n}", *call) for n, call in enumerate(written)])


def verdict(score=5, feedback="", invented=False):
    scores = {"faithfulness": score, "completeness": score, "hallucination": invented}
    return json.dumps(scores | {"feedback": feedback})
