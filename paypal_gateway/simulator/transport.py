"""A threaded HTTP/1.1 server that can also hang up, or stop half-way through an answer."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.client import responses
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl

from .errors import Refusal
from .messages import Request, Response

HOST = "127.0.0.1"
MAX_BODY_BYTES = 60_000_000  # A dispute's evidence can be 50 MB.

# None stands for a connection dropped with no answer.
Application = Callable[[Request], Response | None]


class Listener(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 1024
    application: Application

    def __init__(self, port: int, host: str = HOST) -> None:
        super().__init__((host, port), _Connection)
        self._host = HOST if host == "0.0.0.0" else host  # noqa: S104
        self.port: int = self.socket.getsockname()[1]
        self.url = f"http://{self._host}:{self.port}"
        self._closing = False
        self._clients: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, name="simulator", daemon=True)

    def start(self, application: Application) -> None:
        self.application = application
        self._acceptor.start()

    def close(self) -> None:
        self._closing = True
        if self._acceptor.is_alive():
            # A connection wakes the acceptor at once; serve_forever() would only notice at its next poll.
            socket.create_connection((self._host, self.port), timeout=5).close()
            self._acceptor.join()
        self.server_close()
        for client in self._clients.copy():
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._clients.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._clients.discard(request)
        super().close_request(request)

    def _accept(self) -> None:
        while not self._closing:
            self.handle_request()


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Listener

    def handle(self) -> None:
        # A client that gave up waiting is routine here.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: Any, **__: Any) -> None:
        """Stay quiet: /_sim/requests is the access log."""

    def _exchange(self) -> None:
        try:
            response = self.server.application(self._read())
        except Refusal as refusal:
            # The body is still unread, so nothing more on this connection can be understood.
            self.close_connection = True
            response = refusal.for_paypal()
        if response is None or response.cut:
            self.close_connection = True
        if response is not None:
            self._write(response)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _exchange  # noqa: N815

    def _read(self) -> Request:
        headers = {name.lower(): value for name, value in self.headers.items()}
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdecimal():
            raise Refusal(411, "Send the body with a Content-Length.")
        if len(length) > len(str(MAX_BODY_BYTES)) or int(length) > MAX_BODY_BYTES:
            raise Refusal(413, f"The body is over {MAX_BODY_BYTES} bytes.")
        body = self.rfile.read(int(length))
        if len(body) < int(length):
            # Never act on part of a request: a refund with no body means "everything".
            raise ConnectionAbortedError
        path, _, query = self.path.partition("?")
        return Request(self.command, path, dict(parse_qsl(query, keep_blank_values=True)), headers, body)

    def _write(self, response: Response) -> None:
        headers = dict(response.headers)
        if response.status != 204:
            headers |= {"Content-Type": response.content_type, "Content-Length": str(len(response.body))}
        if self.close_connection:
            headers["Connection"] = "close"
        lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        body = response.body[: len(response.body) // 2] if response.cut else response.body
        self.wfile.write("\r\n".join([*lines, "", ""]).encode("ascii") + body)
