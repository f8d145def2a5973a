from contextlib import closing

import pytest
import time_machine

from paypal_gateway.simulator.server import Simulator
from tests.openapi import check_request, check_response
from tests.simulator.support import Receiver, Shop, connect


@pytest.fixture
def simulator(tmp_path):
    with Simulator(store=tmp_path / "simulator.sqlite3") as running:
        yield running


@pytest.fixture
def http(simulator):
    with connect(simulator.url) as client:
        yield client


@pytest.fixture
def statuses(http):
    """Checks each API answer as it arrives, and each request that was accepted."""
    seen = set()

    def check(response):
        request = response.request
        if not request.url.path.startswith(("/v1/", "/v2/")):
            return
        check_response(request.method, request.url.path, response.status_code, response.read())
        # The files give these two a file part only, and leave out the JSON that PayPal documents.
        if response.is_success and not request.url.path.endswith(("/accept-claim", "/send-message")):
            check_request(request.method, request.url.path, request.url.query, request.headers, request.read())
        seen.add(response.status_code)

    http.event_hooks["response"] = [check]
    return seen


@pytest.fixture
def shop(http):
    return Shop(http, "candles")


@pytest.fixture
def other_shop(http):
    return Shop(http, "souq")


@pytest.fixture
def receiver():
    with closing(Receiver()) as running:
        yield running


@pytest.fixture
def still_time():
    """Only the simulator's clock control moves time, so a boundary can be tested to the second."""
    with time_machine.travel("2026-03-10T12:00:00.250+00:00", tick=False) as traveller:
        yield traveller
