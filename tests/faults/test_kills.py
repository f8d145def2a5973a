"""A worker dies by SIGKILL at each step of an execution in turn: on both sides of every commit and every call."""

import itertools
import os
import signal
import subprocess
import sys
from datetime import UTC, datetime

import httpx
import pytest
import time_machine
from django.db import connection, connections

from audit.selectors import verify_chain
from config.processes.programs import answers
from merchants.jobs.scheduling import Queue
from paypal_gateway import client
from paypal_gateway.models import Order
from paypal_gateway.reads import request_look_up
from tests.conftest import Clock
from tests.e2e.installation import eventually
from tests.ports import free_ports
from tests.workers import work

pytestmark = pytest.mark.django_db(transaction=True)
ANYTHING = "{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: allow}]}"


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(UTC)) as traveller:
        yield Clock(traveller)


@pytest.fixture
def simulator_url(clock, settings, tmp_path):
    """In its own process, which outlives the workers and keeps its threads out of their forks."""
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "paypal_gateway.simulator", "--port", str(port), "--store", tmp_path / "store"]
    with subprocess.Popen(command) as simulator:
        settings.SIMULATOR_URL = f"http://127.0.0.1:{port}"
        eventually(lambda: answers("127.0.0.1", port, "/_sim/health"))
        yield settings.SIMULATOR_URL
        simulator.terminate()


def work_until_killed(clock, step):
    """Whether the worker got as far as that step."""
    connections.close_all()
    pid = os.fork()
    if pid:
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in {0, -signal.SIGKILL}
        return bool(status)

    steps = itertools.count()

    def perilous(function):
        def between_two_steps(*args, **kwargs):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            try:
                return function(*args, **kwargs)
            finally:
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)

        return between_two_steps

    try:
        client.http.cache_clear()
        connection.commit = perilous(connection.commit)
        httpx.Client.send = perilous(httpx.Client.send)
        work(Queue.EXECUTOR)
        clock.jump(seconds=1)
        work(Queue.EXECUTOR)
        os._exit(0)
    finally:
        os._exit(1)


def a_refund(cast):
    capture_id = cast.sale()
    action = cast.clerk.refund(capture_id, "30.00")
    return action, lambda: [row["id"] for row in cast.paypal.ledger("refund") if row["capture_id"] == capture_id]


def a_refund_that_has_to_be_replayed(cast):
    cast.paypal.recover()
    made = a_refund(cast)
    cast.paypal.arm("refund", "drop")
    return made


def a_capture(cast):
    order = cast.clerk.propose("create_order", amount="36.00", currency="USD", description="Tapers")
    work()
    order_id, before = cast.clerk.sees(order)["paypal_id"], len(cast.paypal.ledger())
    cast.paypal.approve(order_id)
    with cast.scope():
        request_look_up(cast.connection, Order, order_id)
    work(Queue.EXECUTOR)
    work(Queue.DECIDER)
    (action,) = cast.clerk.get("actions?state=queued").json()["results"]
    return action, lambda: [row["id"] for row in cast.paypal.ledger()[before:]]


@pytest.mark.parametrize("begin", [a_refund, a_refund_that_has_to_be_replayed, a_capture])
def test_money_moves_once_wherever_the_worker_dies(candles, clock, begin):
    candles.owner.set_policy(ANYTHING)
    left_as = set()
    for step in itertools.count():
        action, movements = begin(candles)

        was_killed = work_until_killed(clock, step)
        left_as.add((candles.clerk.sees(action)["state"], len(movements())))
        clock.jump(seconds=12)
        clock.run(3)

        result = candles.clerk.sees(action)
        assert result["state"] == "succeeded", step
        assert movements() == [result["result"].get("refund_id") or result["result"]["capture_id"]], step
        if not was_killed:
            break

    assert left_as >= {("queued", 0), ("executing", 0), ("executing", 1), ("succeeded", 1)}
    assert verify_chain("candles").size == len(candles.log())
