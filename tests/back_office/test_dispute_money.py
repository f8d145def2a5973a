"""Claims and offers: the refunds that PayPal makes are guarded like our own, and counted once."""

import re
from itertools import permutations

import pytest

from paypal_gateway.mirror.base import announce
from paypal_gateway.models import Dispute, Refund
from tests.back_office.disputes import approved, denied_for, disputed, done, hear_of, read
from tests.cast import codes
from tests.pages.visitor import Visitor
from tests.workers import work

HARD_LIMIT = """
version: 1
currencies: [USD]
rules:
  - {id: ceiling, when: {effect: refund, running_total: {over: 500 USD}}, then: deny}
  - {id: rest, when: {effect: refund}, then: allow}
limits:
  - {id: daily, when: {effect: refund}, window: day, max: 100 USD, then: deny}
"""


@pytest.fixture
def shop(candles):
    candles.owner.set_policy(HARD_LIMIT)
    return candles


def offer(dispute, amount):
    return {"dispute_id": dispute, "amount": amount, "currency": "USD", "note": "With our apologies."}


def payment_of(cast, dispute):
    capture_id = read(cast.clerk, "get_dispute", dispute_id=dispute)["capture_id"]
    return read(cast.clerk, "get_capture", capture_id=capture_id)


def has_room_for(cast, amount):
    """Whether today's limit would let this much more go."""
    action = cast.clerk.propose("make_dispute_offer", **offer(disputed(cast, "100.00"), amount))
    return action["state"] != "denied"


def test_an_accepted_claim_meets_ceilings_and_limits_and_is_counted_once(shop):
    large = shop.clerk.propose("accept_dispute_claim", dispute_id=disputed(shop, "600.00"))
    assert (large["state"], any("ceiling" in code for code in codes(large))) == ("denied", True)
    dispute = disputed(shop)
    claim, twin = (shop.clerk.propose("accept_dispute_claim", dispute_id=dispute) for _ in range(2))
    assert "Refund to the buyer $80.00" in Visitor(shop.manager).card(claim).text

    shop.manager.does("approve", claim)
    assert "dispute_under_way" in codes(shop.manager.does("approve", twin))
    work()
    hear_of(shop, shop.paypal.ledger("refund")[0]["id"], Refund)

    assert (shop.clerk.sees(claim)["state"], shop.paypal.refunded()) == ("succeeded", ["80.00"])
    assert (payment_of(shop, dispute)["refunded"], shop.log("refund.made_outside")) == ("80.00", [])
    assert (has_room_for(shop, "20.00"), has_room_for(shop, "20.01")) == (True, False)


def test_a_claim_whose_amount_changed_is_denied_whenever_that_is_noticed(shop):
    first, second = disputed(shop), disputed(shop)
    with shop.scope():
        Dispute.objects.update(amount_minor=1000)
    claims = [shop.clerk.propose("accept_dispute_claim", dispute_id=one) for one in (first, second)]
    hear_of(shop, first)
    assert "Refund to the buyer $10.00" in Visitor(shop.manager).card(claims[0]).text

    for claim in claims:
        ended = approved(shop, claim)
        assert (ended["state"], "claim_amount" in codes(ended)) == ("denied", True)
    assert shop.paypal.writes() == []


def test_an_offer_counts_while_the_buyer_may_take_it(shop, clock):
    dispute = disputed(shop)
    assert denied_for(shop, "make_dispute_offer", **offer(dispute, "80.01")) == ["offer_amount"]
    first = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    assert (first["state"], payment_of(shop, dispute)["refundable"]) == ("submitted", "50.00")
    assert not has_room_for(shop, "70.01")

    shop.paypal.answer_offer(dispute, "decline")
    hear_of(shop, dispute)
    assert (shop.clerk.sees(first)["state"], payment_of(shop, dispute)["refundable"]) == ("failed", "80.00")
    assert has_room_for(shop, "100.00")

    # The same offer again, whose answer is lost, must not be taken for the one that was declined.
    shop.paypal.arm("make_offer", "drop", when="after")
    second = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    clock.run(5)
    assert shop.clerk.sees(second)["state"] == "submitted"

    hear_of(shop, shop.paypal.answer_offer(dispute, "accept"), Refund)
    hear_of(shop, dispute)
    assert (shop.clerk.sees(second)["state"], shop.paypal.refunded()) == ("succeeded", ["30.00"])
    assert (payment_of(shop, dispute)["refunded"], shop.log("refund.made_outside")) == ("30.00", [])
    page = Visitor(shop.clerk).opens(f"records/disputes/{dispute}")
    assert re.findall(r"(\w+) (?:an|the) offer: \$30", page.text) == ["Made", "Declined", "Made", "Accepted"]


@pytest.mark.parametrize("offered", ["30.00", "80.00"])
def test_accepting_the_claim_takes_the_place_of_an_offer(shop, offered):
    dispute = disputed(shop)
    earlier = done(shop, "make_dispute_offer", **offer(dispute, offered))

    claim = done(shop, "accept_dispute_claim", dispute_id=dispute)

    assert (claim["state"], shop.clerk.sees(earlier)["state"]) == ("succeeded", "failed")
    assert (shop.paypal.refunded(), payment_of(shop, dispute)["refunded"]) == (["80.00"], "80.00")
    assert (has_room_for(shop, "20.00"), has_room_for(shop, "20.01")) == (True, False)


def test_an_offer_ends_when_the_buyer_escalates(shop):
    dispute = disputed(shop)
    action = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    shop.paypal.escalate_dispute(dispute)
    hear_of(shop, dispute)

    assert (shop.clerk.sees(action)["state"], payment_of(shop, dispute)["refundable"]) == ("failed", "80.00")
    assert denied_for(shop, "make_dispute_offer", **offer(dispute, "30")) == ["dispute_action"]


def test_a_claim_that_never_arrived_is_not_credited_with_the_offer_that_the_buyer_took(shop, clock):
    dispute = disputed(shop)
    earlier = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    shop.paypal.arm("accept_claim", "drop")
    claim = done(shop, "accept_dispute_claim", dispute_id=dispute)
    clock.run(5)
    assert shop.clerk.sees(claim)["state"] == "uncertain"

    shop.paypal.answer_offer(dispute, "accept")
    hear_of(shop, dispute)

    assert [shop.clerk.sees(one)["state"] for one in (earlier, claim)] == ["succeeded", "failed"]
    assert (shop.paypal.refunded(), payment_of(shop, dispute)["refunded"]) == (["30.00"], "30.00")


def test_a_disputes_refund_is_counted_once_even_without_our_reference(shop, monkeypatch):
    monkeypatch.setattr("approvals.models.Action.reference", property(lambda action: "left-off"))
    sale = shop.sale("80.00")
    outside = hear_of(shop, shop.paypal.refund_in_dashboard(sale, "30.00"), Refund)
    dispute = hear_of(shop, shop.paypal.dispute(sale))
    action = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    monkeypatch.undo()
    assert payment_of(shop, dispute)["refunded"] == "60.00"

    hear_of(shop, shop.paypal.answer_offer(dispute, "accept"), Refund)
    hear_of(shop, dispute)

    assert (shop.clerk.sees(action)["state"], payment_of(shop, dispute)["refunded"]) == ("succeeded", "60.00")
    assert [entry.subject for entry in shop.log("refund.made_outside")] == [outside]


@pytest.mark.parametrize("order", list(permutations(["offer", "claim", "refund"])), ids="-".join)
def test_an_offer_a_claim_and_a_refund_in_any_order_return_the_payment_once(shop, order):
    sale = shop.sale("80.00")
    shop.owner.set_policy(HARD_LIMIT.replace("then: allow", "then: needs_approval"))
    asked = {"refund": shop.clerk.refund(sale, "20.00")}
    dispute = hear_of(shop, shop.paypal.dispute(sale))
    asked["offer"] = shop.clerk.propose("make_dispute_offer", **offer(dispute, "30"))
    asked["claim"] = shop.clerk.propose("accept_dispute_claim", dispute_id=dispute)

    ended = {name: approved(shop, asked[name])["state"] for name in order}

    assert (ended["claim"], ended["refund"], shop.paypal.refunded()) == ("succeeded", "denied", ["80.00"])
    assert shop.clerk.sees(asked["offer"])["state"] in {"failed", "denied"}
    assert (payment_of(shop, dispute)["refunded"], has_room_for(shop, "20.00")) == ("80.00", True)


def test_an_offer_that_is_paid_after_it_seemed_overtaken_counts_again(shop):
    dispute = disputed(shop)
    action = done(shop, "make_dispute_offer", **offer(dispute, "30"))
    with shop.scope():
        stored = Dispute.objects.get()
        stored.stage = "CHARGEBACK"  # PayPal's guide lets an offer outlive the inquiry.
        stored.save()
        announce(stored)
    work()
    assert shop.clerk.sees(action)["state"] == "failed"

    hear_of(shop, shop.paypal.answer_offer(dispute, "accept"), Refund)

    assert (shop.clerk.sees(action)["notice"]["code"], has_room_for(shop, "70.01")) == ("paid_after_all", False)
    assert (payment_of(shop, dispute)["refunded"], shop.log("refund.made_outside")) == ("30.00", [])
