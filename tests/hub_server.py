"""A local Hugging Face hub. Its headers are those that huggingface_hub reads and documents."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REVISION = "c0ffee" + "0" * 34


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server
        if self.path.startswith("/storage/"):
            return self.send_file(hub.files[self.path.removeprefix("/storage/")])
        repo, _, rest = self.path[1:].partition("/resolve/")
        name = f"{repo}/{rest.partition('/')[2]}"
        hub.asked.append((self.command, name))
        if repo in hub.refusals:
            return self.answer(*hub.refusals[repo])
        if not any(each.startswith(f"{repo}/") for each in hub.files):
            return self.answer(401, {"x-error-message": "Invalid username or password."})
        if name not in hub.files:
            return self.answer(404, {"x-error-code": "EntryNotFound"})
        about = {
            "x-repo-commit": REVISION,
            "x-linked-etag": f'"{hashlib.sha256(hub.files[name]).hexdigest()}"',
            "x-linked-size": len(hub.files[name]),
        }
        return self.answer(302, about | {"location": f"{hub.url}/storage/{name}"})

    def send_file(self, data):
        start = int(self.headers.get("range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.answer(206 if start else 200, {"content-length": len(data) - start})
        self.wfile.write(self.server.on_the_way(data[start:]))

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in ({"content-length": 0} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class HubServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # bytes, by OWNER/REPO/FILE
        self.refusals = {}  # a status and headers, by OWNER/REPO
        self.on_the_way = lambda data: data
        self.asked, self.starts = [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        pass  # Clients hang up on purpose.
