"""Simultaneous requests, each on its own database connection."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from merchants.roles import Role
from tests.cast import tally
from tests.stored_chain import verify_chain
from tests.workers import work

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(function, inputs):
    start = threading.Barrier(len(inputs))

    def run(one):
        start.wait()
        try:
            return function(one)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(inputs)) as threads:
        return list(threads.map(run, inputs))


@pytest.mark.parametrize("is_mirrored", [True, False])
def test_of_twenty_simultaneous_refunds_of_50_exactly_four_run(candles, is_mirrored):
    sales = [candles.sale() if is_mirrored else candles.paypal.sell() for _ in range(20)]

    actions = at_once(lambda capture_id: candles.clerk.refund(capture_id, "50.00"), sales)
    work()

    assert tally(map(candles.clerk.sees, actions)) == {"succeeded": 4, "pending_approval": 16}
    assert candles.paypal.refunded() == ["50.00"] * 4
    assert verify_chain("candles").size == len(candles.log())


def test_eight_simultaneous_approvals_give_one_refund(candles):
    action = candles.clerk.refund(candles.sale(), "120.00")
    approvers = [candles.manager, candles.owner, candles.hire(Role.MANAGER), candles.hire(Role.MANAGER)] * 2

    statuses = at_once(lambda person: person.tries("approve", action).status_code, approvers)
    work()

    assert Counter(statuses) == {200: 1, 409: 7}
    assert candles.paypal.refunded() == ["120.00"]


def test_simultaneous_approvals_cannot_pass_the_cap_together(candles):
    actions = [candles.clerk.refund(sale, "900.00") for sale in [candles.sale("1000.00") for _ in range(4)]]

    decided = at_once(lambda action: candles.manager.does("approve", action), actions)

    assert tally(decided) == {"queued": 2, "denied": 2}


def test_simultaneous_retries_of_one_request_make_one_action(candles):
    body = {"tool": "create_refund", "arguments": {"capture_id": candles.sale(), "amount": "5.00", "currency": "USD"}}

    responses = at_once(lambda _: candles.clerk.post("actions", body, Idempotency_Key="same"), range(8))
    work()

    assert Counter(response.status_code for response in responses) == {201: 1, 200: 7}
    assert len({response.json()["id"] for response in responses}) == 1
    assert candles.paypal.refunded() == ["5.00"]
