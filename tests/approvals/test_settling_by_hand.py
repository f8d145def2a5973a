"""A person's word about an unknown outcome, and PayPal's record overruling it."""

import pytest

from merchants.roles import Role
from tests.workers import work


def lose_track(cast, clock, *, when, asker=None):
    """A refund whose answer is lost, while PayPal cannot be read either."""
    action = (asker or cast.clerk).refund(cast.sale(), "30.00")
    cast.paypal.arm("refund", "drop", when=when)
    work()
    cast.paypal.arm("*", "status", status=503, times=None)
    clock.run(2)
    return action


@pytest.mark.parametrize(
    ("asker", "settler", "status"),
    [("clerk", "clerk", 403), ("clerk", "manager", 200), ("manager", "manager", 403), ("owner", "owner", 200)],
)
def test_an_owner_or_a_manager_who_did_not_ask_may_settle(candles, clock, asker, settler, status):
    action = lose_track(candles, clock, when="before", asker=getattr(candles, asker))

    assert getattr(candles, settler).tries("settle_failed", action, reason="Not in PayPal").status_code == status


def test_settling_needs_a_note(candles, clock):
    action = lose_track(candles, clock, when="before")

    assert candles.owner.tries("settle_failed", action, reason=" ").status_code == 400
    assert candles.owner.sees(action)["state"] == "uncertain"


def test_what_was_settled_as_failed_is_never_sent_again(candles, clock):
    action = lose_track(candles, clock, when="before")
    candles.owner.does("settle_failed", action, reason="Not in PayPal")

    candles.paypal.recover()
    clock.run(20)

    assert (candles.owner.sees(action)["state"], candles.paypal.refunded()) == ("failed", [])


def test_a_record_found_later_corrects_the_settlement_and_alerts_the_owners(candles, clock):
    second_owner = candles.hire(Role.OWNER)
    action = lose_track(candles, clock, when="after")
    candles.manager.does("settle_failed", action, reason="Not in PayPal")

    candles.paypal.recover()
    clock.run(10)

    seen = candles.owner.sees(action)
    assert (seen["state"], seen["settled_by_hand"]) == ("succeeded", False)
    assert second_owner.news() == [
        f"Failed: {action['summary']}",
        f"PayPal's record overruled what was settled by hand: {action['summary']}",
    ]
    capture = candles.owner.post("tools/get_capture", {"capture_id": action["arguments"]["capture_id"]}).json()
    assert capture["refunded"] == "30.00"


def test_a_record_that_agrees_fills_in_paypals_id_and_alerts_nobody(candles, clock):
    action = lose_track(candles, clock, when="after")
    candles.manager.does("settle_succeeded", action, reason="Seen in PayPal")

    candles.paypal.recover()
    clock.run(10)

    assert candles.owner.sees(action)["paypal_id"] == candles.paypal.ledger("refund")[0]["id"]
    assert candles.owner.news() == []


def test_checking_again_only_reads(candles):
    action = candles.clerk.refund(candles.sale(), "30.00")
    candles.paypal.arm("refund", "drop", when="after")
    work()
    assert candles.clerk.sees(action)["state"] == "uncertain"

    candles.clerk.does("reconcile", action)
    work()

    assert (candles.clerk.sees(action)["state"], len(candles.paypal.writes())) == ("succeeded", 1)
    assert len(candles.log("action.reconciled")) == 1


def test_a_refund_that_paypal_shows_as_pending_counts_against_limits_whatever_a_person_says(candles, clock):
    candles.paypal.arm("refund", "pending")
    action = candles.manager.does("approve", candles.clerk.refund(candles.sale(), "200.00"))
    work()

    settled = candles.manager.does("settle_failed", action, reason="It is taking too long")
    assert candles.clerk.refund(candles.sale(), "1.00")["decision"] == "needs_approval"

    candles.paypal.post(f"refunds/{settled['paypal_id']}/settle", outcome="fail", notify=False)
    clock.run(5)
    assert candles.clerk.refund(candles.sale(), "1.00")["decision"] == "allow"
