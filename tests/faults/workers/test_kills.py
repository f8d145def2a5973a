"""A worker dies by SIGKILL at each step of an execution in turn: on both sides of every commit and every call."""

import itertools

import httpx
import pytest
from django.db import connection

from merchants.jobs.scheduling import Queue
from paypal_gateway.models import Order
from paypal_gateway.reads import request_look_up
from tests.faults.workers.mortal import die, is_killed
from tests.stored_chain import verify_chain
from tests.workers import work

pytestmark = pytest.mark.django_db(transaction=True)
ANYTHING = "{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: allow}]}"


def work_until_killed(clock, step):
    """Whether the worker got as far as that step."""
    steps = itertools.count()

    def perilous(function):
        def between_two_steps(*args, **kwargs):
            if next(steps) == step:
                die()
            try:
                return function(*args, **kwargs)
            finally:
                if next(steps) == step:
                    die()

        return between_two_steps

    def work_in_peril():
        connection.commit = perilous(connection.commit)
        httpx.Client.send = perilous(httpx.Client.send)
        work(Queue.EXECUTOR)
        clock.jump(seconds=1)
        work(Queue.EXECUTOR)

    return is_killed(work_in_peril)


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
