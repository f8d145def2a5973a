import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def url(live_server, transactional_db):
    return live_server.url


class Impostor(BaseHTTPRequestHandler):
    """What may stand at a wrong address. It gives every request `server.answer`, or hangs up when that is None."""

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers))
        if self.server.answer:
            status, headers, body = self.server.answer
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def impostor():
    with ThreadingHTTPServer(("127.0.0.1", 0), Impostor) as server:
        server.url, server.requests, server.answer = f"http://127.0.0.1:{server.server_port}", [], None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
