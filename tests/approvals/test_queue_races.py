"""Simultaneous taps on offers, delegations and the freeze."""

import pytest

from merchants.roles import Role
from tests.approvals.test_delegation import lends, policy
from tests.approvals.test_races import at_once
from tests.workers import work

pytestmark = pytest.mark.django_db(transaction=True)


def test_taking_an_offer_while_another_approves_the_old_amount_pays_one_of_the_two(candles, capture_id):
    action = candles.clerk.refund(capture_id, "120.00")
    candles.manager.does("offer", action, amount="80.00")
    taps = [(candles.clerk, "accept_offer")] * 3 + [(candles.owner, "approve")]

    statuses = at_once(lambda tap: tap[0].tries(tap[1], action).status_code, taps)
    work()

    assert (statuses, candles.paypal.refunded()) in [
        ([200, 200, 200, 409], ["80.00"]),
        ([409, 409, 409, 200], ["120.00"]),
    ]


def test_a_delegate_and_their_delegator_at_once_are_one_approval(candles, capture_id):
    candles.owner.set_policy(policy("{role: manager, count: 2}"))
    deputies = [candles.hire(Role.CLERK) for _ in range(2)]
    made = at_once(lambda one: lends(candles.manager, one).status_code, deputies)
    assert sorted(made) == [201, 409]
    action = candles.clerk.refund(capture_id, "120.00")

    statuses = at_once(
        lambda one: one.tries("approve", action).status_code, [candles.manager, deputies[made.index(201)]]
    )
    work()

    assert (sorted(statuses), candles.paypal.refunded()) == ([200, 409], [])


def test_nothing_that_races_a_freeze_stays_in_the_queue(candles):
    sales = [candles.sale() for _ in range(4)]
    waiting = [candles.clerk.refund(sale, "60.00") for sale in sales[:2]]
    taps = [
        *(lambda action=action: candles.manager.tries("approve", action) for action in waiting),
        lambda: candles.owner.post("freeze"),
        *(lambda sale=sale: candles.clerk.refund(sale, "5.00") for sale in sales[2:]),
    ]

    at_once(lambda tap: tap(), taps)
    assert candles.owner.call("delete", "freeze").status_code == 200
    work()

    assert candles.paypal.writes() == []
