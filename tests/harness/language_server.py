"""A stand-in for an OpenAI-compatible server, on loopback. A test says how it replies."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", prompt_tokens=1500, **message):
    """A reply, as (status, body, headers). `content` is the model's text, or an object to be its JSON."""
    text = json.dumps(content) if isinstance(content, dict) else content
    body = {
        "model": "stand-in-2024",
        "choices": [{"finish_reason": finish_reason, "message": {"content": text, **message}}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 30},
    }
    return 200, body, {}


def error(status, code="", headers=None):
    return status, {"error": {"code": code, "message": "It failed."}}, headers or {}


def answers(**entries):
    """Each entry is an answer followed by its quotations."""
    return completion({key: {"answer": given[0], "quotations": given[1:]} for key, given in entries.items()})


def reads_ams(report):
    """Right on the notes of `Lab`, except that it takes lethargy for normal."""
    return answers(ams=("1", "confused and drowsy") if "confused" in report else ("0",))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append({**request, "headers": self.headers, "path": self.path})
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        reply = server.reply(request["messages"][-1]["content"])
        with server.lock:
            server.at_once -= 1
        if reply is None:
            return
        status, body, headers = reply
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for part in [json.dumps(body).encode()] if isinstance(body, dict) else body:
                self.wfile.write(part)

    def log_message(self, *arguments):
        pass


class LanguageServer(ThreadingHTTPServer):
    """`reply` takes a report. It gives (status, JSON or parts of bytes, headers), or None to hang up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.requests = reads_ams, []
        self.lock, self.at_once, self.most_at_once = threading.Lock(), 0, 0

    @property
    def reports(self):
        return [request["messages"][-1]["content"] for request in self.requests]


@contextmanager
def language_server():
    with LanguageServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
