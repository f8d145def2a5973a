from contextlib import closing

import pytest
import time_machine

from paypal_gateway.simulator.server import Simulator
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
