"""Checkout orders, from the link to the capture."""

import pytest

from merchants.models import User
from paypal_gateway.models import Order
from paypal_gateway.reads import request_look_up
from tests.cast import codes
from tests.workers import work


@pytest.fixture
def order_id(candles):
    action = candles.clerk.propose("create_order", amount="36", currency="USD", description="3 beeswax tapers")
    work()
    return candles.clerk.sees(action)["paypal_id"]


def learn_of(cast, order_id):
    """What a webhook or a poll does."""
    with cast.scope():
        request_look_up(cast.connection, Order, order_id)
    work()


def payments(cast):
    return [action for action in cast.clerk.get("actions").json()["results"] if action["tool"] == "pay_order"]


def captured(cast):
    return [row["amount"] for row in cast.paypal.ledger("capture")]


def test_a_new_order_has_a_link_and_moves_no_money(candles, order_id):
    (action,) = candles.clerk.get("actions").json()["results"]

    assert action["state"] == "succeeded"
    assert order_id in action["result"]["approval_url"]
    assert candles.clerk.post("tools/get_order", {"order_id": order_id}).json()["amount"] == "36.00"
    assert candles.paypal.ledger() == []


def test_a_large_order_waits_for_approval(candles):
    action = candles.clerk.propose("create_order", amount="500.01", currency="USD", description="Wedding")

    assert (action["state"], codes(action)) == ("pending_approval", ["order-large"])


def test_an_order_that_its_buyer_approves_is_collected_once_for_whoever_made_it(candles, order_id):
    candles.paypal.approve(order_id)

    learn_of(candles, order_id)
    learn_of(candles, order_id)

    (payment,) = payments(candles)
    assert (payment["state"], payment["requester"]["id"]) == ("succeeded", str(candles.clerk.member.pk))
    assert [row["id"] for row in candles.paypal.ledger("capture")] == [payment["result"]["capture_id"]]


def test_an_order_that_its_buyer_has_not_approved_cannot_be_collected(candles, order_id):
    action = candles.clerk.propose("pay_order", order_id=order_id)
    work()

    assert (candles.clerk.sees(action)["state"], codes(candles.clerk.sees(action))[0]) == ("denied", "not_approved")


def test_paying_an_order_again_adopts_its_capture_and_sends_nothing(candles, order_id):
    candles.paypal.approve(order_id)
    learn_of(candles, order_id)
    sent = len(candles.paypal.writes())

    candles.manager.propose("pay_order", order_id=order_id)
    work()

    assert {action["state"] for action in payments(candles)} == {"succeeded"}
    assert len({action["result"]["capture_id"] for action in payments(candles)}) == 1
    assert (len(candles.paypal.writes()), captured(candles)) == (sent, ["36.00"])


def test_the_loser_of_two_racing_captures_adopts_the_winners(candles, order_id, clock, just_before_sending):
    candles.paypal.approve(order_id)
    just_before_sending(lambda: candles.paypal.as_another_caller(f"/v2/checkout/orders/{order_id}/capture", {}))

    learn_of(candles, order_id)
    clock.run(2)

    (payment,) = payments(candles)
    assert candles.log("action.uncertain")[0].data["paypal"]["issue"] == "ORDER_ALREADY_CAPTURED"
    assert (payment["state"], captured(candles)) == ("succeeded", ["36.00"])


def test_no_other_apps_order_is_captured(candles):
    unit = {"amount": {"currency_code": "USD", "value": "9.00"}}
    foreign = candles.paypal.as_another_caller("/v2/checkout/orders", {"intent": "CAPTURE", "purchase_units": [unit]})
    candles.paypal.approve(foreign["id"])

    action = candles.clerk.propose("pay_order", order_id=foreign["id"])
    work()

    assert [codes(payment)[0] for payment in payments(candles)] == ["other_app"]
    assert (candles.clerk.sees(action)["state"], captured(candles)) == ("denied", [])


def test_a_capture_with_no_usable_answer_is_uncertain_and_then_succeeds(candles, order_id, clock):
    candles.paypal.arm("capture_order", "html", when="after", status=200)
    candles.paypal.approve(order_id)
    learn_of(candles, order_id)
    assert payments(candles)[0]["state"] == "uncertain"
    assert candles.manager.tries("resend", payments(candles)[0]).status_code == 409

    clock.run(2)

    assert (payments(candles)[0]["state"], captured(candles)) == ("succeeded", ["36.00"])
    assert sum(call["operation"] == "capture_order" for call in candles.paypal.writes()) == 1


@pytest.mark.parametrize(("fault", "state"), [("pending", "submitted"), ("declined", "failed")])
def test_a_completed_order_is_not_paid_unless_its_capture_is(candles, order_id, fault, state):
    candles.paypal.arm("capture_order", fault)
    candles.paypal.approve(order_id)

    learn_of(candles, order_id)

    (payment,) = payments(candles)
    assert (payment["state"], payment["result"]["status"]) == (state, "COMPLETED")


def test_the_owners_hear_of_a_capture_that_paypal_takes_back(candles, order_id):
    candles.paypal.approve(order_id)
    learn_of(candles, order_id)
    capture_id = payments(candles)[0]["result"]["capture_id"]

    candles.paypal.post(f"captures/{capture_id}/reverse")
    candles.mirror(capture_id)

    # PayPal shows a reversal as one more refund of the capture.
    assert candles.owner.news() == [f"$36.00 of payment {capture_id} was refunded outside Tillguard."]


def test_an_order_whose_answer_was_lost_is_made_once(candles, clock):
    candles.paypal.arm("create_order", "drop", when="after")
    action = candles.clerk.propose("create_order", amount="36", currency="USD", description="Tapers")

    clock.run(2)

    first, replay = candles.paypal.writes()
    assert (first["request_id"], first["body"]) == (replay["request_id"], replay["body"])
    assert candles.clerk.sees(action)["state"] == "succeeded"


@pytest.mark.parametrize("obstacle", ["policy", "maker has left"])
def test_managers_hear_when_an_approved_order_cannot_be_collected(candles, order_id, obstacle):
    if obstacle == "policy":
        candles.owner.set_policy("{version: 1, currencies: [USD], rules: []}")
    else:
        User.objects.filter(pk=candles.clerk.member.user_id).update(is_active=False)
    candles.paypal.approve(order_id)

    learn_of(candles, order_id)

    (news,) = candles.manager.news()
    assert (order_id in news, captured(candles)) == (True, [])
