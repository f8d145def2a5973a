import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Room(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append((self.path, json.loads(body or "{}").get("message")))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def room(settings):
    """A chat server on loopback, which is the only destination that the host allows."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Room) as server:
        server.calls, server.status, server.url = [], 200, f"json://127.0.0.1:{server.server_port}/hooks"
        settings.ALERT_DESTINATIONS = [server.url]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
