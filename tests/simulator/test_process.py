import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from paypal_gateway.simulator.server import Simulator
from tests.ports import free_ports
from tests.simulator.support import HOUR, PATIENCE, Shop, connect, ok, wait_until

ROOT = Path(__file__).resolve().parents[2]


def command(port, store):
    return [sys.executable, "-m", "paypal_gateway.simulator", "--port", str(port), "--store", str(store)]


def test_the_process_serves_quietly_until_sigterm(tmp_path):
    (port,) = free_ports(1)

    def is_healthy():
        with suppress(httpx.TransportError):
            return http.get("/_sim/health").status_code == 200

    options = {"cwd": ROOT, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command(port, tmp_path / "store"), **options) as process:
        try:
            with connect(f"http://127.0.0.1:{port}") as http:
                wait_until(is_healthy)
                Shop(http, "candles").sell()
                process.terminate()
                output, _ = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, output) == (0, b"")


def test_a_taken_port_is_reported_in_a_line(http, tmp_path):
    port = http.base_url.port
    result = subprocess.run(command(port, tmp_path / "store"), cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr.startswith(f"The simulator cannot run on port {port}")


def test_it_loads_nothing_else_of_the_project():
    script = "import sys, paypal_gateway.simulator.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    forbidden = {"django", *(folder.parent.name for folder in ROOT.glob("*/__init__.py"))}
    outside = [name for name in loaded if name.split(".")[0] in forbidden and ".simulator" not in name]
    assert outside == ["paypal_gateway"]


def test_a_restart_keeps_state_keys_clock_signing_key_and_undelivered_events(tmp_path, receiver):
    store = tmp_path / "store"
    with Simulator(store=store) as simulator, connect(simulator.url) as http:
        shop = Shop(http, "candles")
        shop.register(receiver.url)
        capture_id = shop.sell()
        certificate_path = httpx.URL(receiver.next().headers["paypal-cert-url"]).path
        certificate = http.get(certificate_path).content
        shop.arm("webhook_late", seconds=2 * HOUR)
        refund_id = ok(shop.refund(capture_id, key="k"))["id"]
        shop.control("clock", seconds=HOUR)

    with Simulator(store=store) as simulator, connect(simulator.url) as shop.http:
        assert ok(shop.refund(capture_id, key="k"))["id"] == refund_id
        assert shop.moved("refund") == ["10.00"]
        assert shop.http.get(certificate_path).content == certificate
        shop.control("clock", seconds=HOUR)
        # The sale may come again first, if the stop fell between its answer and the record of it.
        wait_until(lambda: receiver.next().resource_id == refund_id)


def test_leaving_ends_open_connections(tmp_path):
    with socket.socket() as idle:
        idle.settimeout(PATIENCE)
        with Simulator(store=tmp_path / "store") as simulator:
            idle.connect(("127.0.0.1", httpx.URL(simulator.url).port))
            idle.sendall(b"GET /_sim/health HTTP/1.1\r\n\r\n")
            assert idle.recv(1000).startswith(b"HTTP/1.1 200")
        assert idle.recv(1000) == b""


def test_half_a_request_refunds_nothing(shop):
    head = f"POST /v2/payments/captures/{shop.sell()}/refund HTTP/1.1\r\nAuthorization: Bearer {shop.token}\r\n"
    with socket.create_connection(("127.0.0.1", shop.http.base_url.port), timeout=PATIENCE) as dying:
        dying.sendall(f"{head}Content-Type: application/json\r\nContent-Length: 50\r\n\r\n".encode())
        dying.shutdown(socket.SHUT_WR)
        assert dying.recv(1000) == b""
    assert shop.moved("refund") == []


@pytest.mark.parametrize(
    ("request_line", "header", "status"),
    [
        ("GET /v1/nothing", "Accept: */*", 404),
        ("PUT /v2/checkout/orders", "Accept: */*", 405),
        ("POST /_sim/sales", "Transfer-Encoding: chunked", 411),
        ("POST /_sim/sales", "Content-Length: -1", 411),
        ("POST /_sim/sales", "Content-Length: 60000001", 413),
    ],
)
def test_a_request_that_cannot_be_served_gets_its_status(http, request_line, header, status):
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=PATIENCE) as raw:
        raw.sendall(f"{request_line} HTTP/1.1\r\n{header}\r\n\r\n".encode())
        assert raw.recv(1000).startswith(f"HTTP/1.1 {status} ".encode())
