"""An OpenAI-compatible endpoint on a loopback port, which answers as a test tells it to.

An answer is a function from the request's body to a `Sent`. The builders below make the usual ones.
"""

import json
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

TOKENS_IN, TOKENS_OUT = 100, 20


@dataclass
class Sent:
    status: int
    chunks: Iterable[bytes]  # A generator can drip, or never end.
    headers: dict = field(default_factory=dict)


def says(text):
    return calls(text=text)


def calls(*pairs, text=None):
    """Each pair is a tool's name and its arguments. Arguments given as a string are sent as they are."""
    functions = [
        {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        for name, arguments in pairs
    ]

    def answer(request):
        build = _response if request["path"].endswith("/responses") else _completion
        return raw(build(text, functions))(request)

    return answer


def fails(status, body=None, headers=None):
    content = _encoded({"error": {"message": "Scripted failure."}} if body is None else body)
    return lambda _request: Sent(status, [content], {"Content-Length": len(content), **(headers or {})})


def raw(body):
    """A 200 with this body: bytes and text as they are, anything else as JSON."""
    return fails(200, _encoded(body))


def _encoded(body):
    return body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()


def _completion(text, functions):
    message = {"role": "assistant", "content": text}
    if functions:
        message["tool_calls"] = [
            {"id": f"call_{number}", "type": "function", "function": function}
            for number, function in enumerate(functions)
        ]
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if functions else "stop"}],
        "usage": {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT},
    }


def _response(text, functions):
    said = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}]
    called = [
        {"type": "function_call", "call_id": f"call_{number}", **function} for number, function in enumerate(functions)
    ]
    return {
        "object": "response",
        "status": "completed",
        "output": called if text is None else said + called,
        "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT},
    }


class ScriptedModel:
    """Answers from the script, and then with `respond(request)`, which returns an answer such as `says("Hello")`."""

    def __init__(self):
        self.requests = []
        self.headers = []  # Of each request.
        self.respond = lambda _request: fails(500, {"error": {"message": "The script has run out."}})
        self._answers = deque()

    def script(self, *answers):
        self._answers.extend(answers)

    def __enter__(self):
        self._server = ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads = True
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_error):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        try:
            answer = self._answers.popleft()
        except IndexError:
            answer = self.respond
        while callable(answer):
            answer = answer(request)
        return answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"]))) | {"path": self.path}
        sent = self.server.model.answer(request, self.headers)
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(sent.status)
            for name, value in {"Content-Type": "application/json", **sent.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            for chunk in sent.chunks:
                self.wfile.write(chunk)

    def log_message(self, *_arguments):
        pass
