"""`POST actions`, against a bare view in the same server."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median

from config import keys
from config.processes import supervisor
from config.processes.programs import LOOPBACK, answers, command
from tests.bench.rows import Row
from tests.bench.stage import executors_jobs, open_shops, stage
from tests.e2e.installation import eventually

CLIENTS = 4  # Each is a shop.
REFUNDS_IN_A_ROUND = 12  # By each client.
NOTES_FOR_EACH_REFUND = 8  # So that the two halves of a round take about as long.
ROUNDS = 5  # After one to warm up.


@contextmanager
def only_the_server(product):
    """No worker takes the processor from it."""
    product.stop()
    environment = product.environment | {"TILLGUARD_DATA_DIR": str(product.data_dir)}
    server = supervisor.spawn(
        command("web", LOOPBACK, product.port, "tests.bench.bare:application"), keys.environment_for("web", environment)
    )
    try:
        eventually(lambda: answers(LOOPBACK, product.port, "/healthz"))
        yield
    finally:
        supervisor.kill_group(server)


def post_each(port, path, token, sales):
    """With the standard library's client, which costs the least."""
    replies = []
    with closing(HTTPConnection(LOOPBACK, port, timeout=60)) as connection:
        for capture_id in sales:
            arguments = {"capture_id": capture_id, "amount": "1.00", "currency": "USD"}
            headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
            headers |= {"Authorization": f"Bearer {token}"} if token else {}
            body = json.dumps({"tool": "create_refund", "arguments": arguments}).encode()
            connection.request("POST", f"/api/v1/{path}", body, headers)
            response = connection.getresponse()
            replies.append(json.load(response))
            assert response.status == 201, replies[-1]
    return replies


def rate_of(port, path, clients):
    """Requests a second, and the replies."""
    with ThreadPoolExecutor(len(clients)) as pool:
        began = time.perf_counter()
        replies = [reply for some in pool.map(lambda one: post_each(port, path, *one), clients) for reply in some]
        return len(replies) / (time.perf_counter() - began), replies


def a_round(port, shops):
    clients = [(shop.cast.clerk.token, [shop.sales.pop() for _ in range(REFUNDS_IN_A_ROUND)]) for shop in shops]
    ours, actions = rate_of(port, "actions", clients)
    assert {action["state"] for action in actions} == {"queued"}
    executors_jobs().delete()
    bare, _ = rate_of(port, "notes", [(None, sales * NOTES_FOR_EACH_REFUND) for _, sales in clients])
    return ours, bare


def measure():
    with stage() as product:
        shops = open_shops(product, CLIENTS, sales=(1 + ROUNDS) * REFUNDS_IN_A_ROUND)
        with only_the_server(product):
            _, *rounds = (a_round(product.port, shops) for _ in range(1 + ROUNDS))
    ours, bare = map(median, zip(*rounds, strict=True))
    yield Row.at_least(
        0.3,
        work="`POST actions`, on PostgreSQL",
        measured=f"{ours:.0f} a second",
        baseline=f"A bare view: {bare:.0f} a second",
        ratio=ours / bare,
    )
