"""A model server on loopback, whose routes and replies a test sets."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SENTENCE = "The speaker said that the parts are late."


@dataclass
class Say:
    """A model's reply, in whichever format the request calls for."""

    content: str = SENTENCE
    reasoning: str = ""
    ending: str = "stop"
    prompt_tokens: int | None = None
    pause: float = 0
    """Before each word."""


@dataclass
class Raw:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def error(status, message, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def echo(body):
    """Reported speech in the speech's own words, which passes the checks."""
    text = body["messages"][-1]["content"]
    if speech := re.search(r'Speech: "(.*)"', text):
        return Say(f"The speaker said that {speech[1]}")
    return Say(" ".join(re.findall(r"\w+", text)[:3]))


class MockServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {"/v1/models": {"data": [{"id": "tiny"}]}}
        self.answer = lambda body: Say()
        self.chats = []
        self.headers_seen = []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def script(self, *replies):
        """Give these replies in turn, and then the last one for ever."""
        queue = list(replies)
        self.answer = lambda body: queue.pop(0) if len(queue) > 1 else queue[0]

    def as_ollama(self, most=131_072, loaded=None):
        facts = {"general.architecture": "llama", "llama.context_length": most}
        running = [{"name": "tiny:latest", "context_length": loaded}] if loaded else []
        self.routes |= {
            "/api/version": {"version": "0.33.0"},
            "/api/tags": {"models": [{"name": "tiny:latest", "digest": "aa"}]},
            "/api/ps": {"models": running},
            "/api/show": lambda body: (
                {"model_info": facts} if body["model"] == "tiny" else Raw(404, {"error": "no"})
            ),
        }

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.headers_seen.append(self.headers)
        if path in ("/v1/chat/completions", "/api/chat"):
            with server.lock:
                server.chats.append(body | {"path": path})
                server.in_flight += 1
                server.most_in_flight = max(server.most_in_flight, server.in_flight)
            reply = server.answer(body)
            with server.lock:
                server.in_flight -= 1
        else:
            reply = server.routes.get(path, Raw(404, "Not found"))
            reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Say):
            self._stream(reply, body, native=path == "/api/chat")
        else:
            self._send(reply if isinstance(reply, Raw) else Raw(200, reply))

    do_POST = do_GET

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body, indent=1)
        self.wfile.write(text.encode())

    def _stream(self, say, body, native):
        self._send(Raw(200))
        read = say.prompt_tokens or len(json.dumps(body["messages"])) // 4
        words = re.findall(r"\S+\s*|\s+", say.content)
        thought = {"thinking" if native else "reasoning_content": say.reasoning}
        for message in [thought, *({"content": word} for word in words)]:
            time.sleep(say.pause)
            self._event({"message": message} if native else {"choices": [{"delta": message}]})
        if native:
            counts = {"prompt_eval_count": read, "eval_count": len(words)}
            self._event({"done": True, "done_reason": say.ending, **counts})
        else:
            self._event({"choices": [{"delta": {}, "finish_reason": say.ending}]})
            usage = {"prompt_tokens": read, "completion_tokens": len(words)}
            self._event({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, event):
        line = json.dumps(event, ensure_ascii=False)
        self.wfile.write(
            (f"{line}\n" if self.path == "/api/chat" else f"data: {line}\n\n").encode()
        )

    def log_message(self, *arguments):
        pass
