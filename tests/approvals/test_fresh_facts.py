"""What happens at PayPal between a decision and its send."""

import pytest

from paypal_gateway.sync.scheduling import resume_all
from tests.approvals.looking import attention, state
from tests.cast import codes
from tests.workers import work


def test_only_the_app_that_took_a_payment_may_be_able_to_refund_it(candles, clock):
    capture_id = candles.paypal.sell(other_app=True, refundable=False)
    action = candles.clerk.refund(capture_id, "30.00")
    work()

    assert state(candles, action) == "failed"
    assert "Only the app that took this payment" in candles.clerk.sees(action)["notice"]["message"]

    refund_id = candles.paypal.refund_in_dashboard(capture_id, "30.00")
    resume_all()
    clock.jump(hours=4)
    work()

    assert refund_id in candles.clerk.sees(action)["notice"]["message"]
    assert (attention(candles), candles.clerk.news()[-1]) == ([], f"Done outside Tillguard: {action['summary']}")


def test_a_dispute_that_the_decision_did_not_know_stops_the_refund(candles, capture_id):
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "250.00"))
    candles.paypal.dispute(capture_id, notify=False)
    work()

    assert (state(candles, action), codes(candles.clerk.sees(action))[0]) == ("denied", "dispute")
    assert candles.paypal.writes() == []


def test_a_refund_made_elsewhere_voids_the_approval(candles, capture_id):
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "120.00"))
    candles.paypal.refund_in_dashboard(capture_id, "120.00", notify=False)
    work()
    seen = candles.clerk.sees(action)
    assert (seen["state"], seen["notice"]["code"], candles.paypal.writes()) == (
        "pending_approval",
        "news_at_paypal",
        [],
    )
    assert f"$120.00 of payment {capture_id} was refunded outside Tillguard." in candles.owner.news()

    candles.manager.does("approve", action)
    work()

    assert candles.paypal.refunded() == ["120.00", "120.00"]


def test_a_refund_that_paypal_does_not_list_yet_needs_a_person_to_look(candles):
    capture_id = candles.sale(other_app=True)
    action = candles.clerk.refund(capture_id, "30.00")
    candles.paypal.refund_in_dashboard(capture_id, "30.00")
    work()

    assert (state(candles, action), codes(candles.clerk.sees(action))) == (
        "pending_approval",
        ["unlisted_refund", "refund-repeat"],
    )


def test_where_disputes_cannot_be_read_a_small_refund_needs_approval(candles, refund):
    candles.paypal.configure(features={"disputes": False})
    work()
    seen = candles.clerk.sees(refund)
    assert (seen["state"], codes(seen)[0]) == ("pending_approval", "disputes_unreadable")
    assert "cannot read disputes" in seen["reasons"][0]["message"]

    candles.manager.does("approve", refund)
    work()

    assert candles.paypal.refunded() == ["30.00"]


@pytest.mark.parametrize("news", ["refund", "dispute"])
def test_news_since_the_first_send_holds_the_replay_for_a_person(candles, clock, news):
    capture_id = candles.sale("2000.00")
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "900.00"))
    candles.paypal.arm("refund", "drop")
    work()
    if news == "refund":
        candles.paypal.refund_in_dashboard(capture_id, "900.00", notify=False)
    else:
        candles.paypal.dispute(capture_id, notify=False)

    clock.run(10)
    assert (candles.clerk.sees(action)["notice"]["code"], len(candles.paypal.writes())) == ("news_at_paypal", 1)

    candles.manager.does("resend", action)
    work()
    assert len(candles.paypal.writes()) == 2


def test_the_requester_hears_when_a_queued_refund_is_denied_after_all(candles, capture_id, refund):
    candles.paypal.dispute(capture_id, notify=False)
    work()

    about_the_dispute, *about_the_refund = candles.clerk.news()
    assert ("dispute" in about_the_dispute, about_the_refund) == (True, [f"Denied: {refund['summary']}"])
