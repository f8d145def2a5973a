"""A checkout's link, its renewal and its payment, and a word for the customer about a refund."""

import pytest
import segno

from tests.cast import codes
from tests.pages.visitor import Visitor
from tests.workers import work

TERMS = {"amount": "36.00", "currency": "USD", "description": "3 tapers", "buyer_email": "buyer@example.com"}


@pytest.fixture
def clerk(candles):
    return Visitor(candles.clerk)


@pytest.fixture
def checkout(candles):
    action = candles.clerk.propose("create_order", **TERMS)
    work()
    return candles.clerk.sees(action)


def notice(cast, *checkouts):
    for action in checkouts:
        cast.clerk.does("reconcile", action)
    work()


def captured(cast):
    return [row["amount"] for row in cast.paypal.ledger("capture")]


def actions_of(cast, tool):
    return [action for action in cast.clerk.get("actions").json()["results"] if action["tool"] == tool]


def test_a_link_is_shared_paid_and_announced_once(candles, clerk, checkout):
    link, order_id, card = checkout["result"]["approval_url"], checkout["paypal_id"], clerk.card(checkout)
    assert (
        card.one(data_share=True).attributes["data-share"] == card.one(data_copy=True).attributes["data-copy"] == link
    )
    paper, ink = card.one(class_="qr-code").all("path")
    assert (paper.attributes["fill"], ink.attributes["stroke"]) == ("#fff", "#000")
    assert ink.attributes["d"] in segno.make_qr(link, error="m").svg_inline()
    assert "Not paid yet The link works until Tue 12 Jan 15:00" in card.text
    assert "3 tapers $36.00" in clerk.opens("records/checkouts").one(class_="rows").text

    candles.paypal.approve(order_id)
    for _ in range(2):
        notice(candles, checkout)
    again = candles.clerk.propose("pay_order", order_id=order_id)
    work()

    assert candles.clerk.news() == [f"The buyer has paid $36.00 for checkout {order_id}."]
    assert (candles.clerk.sees(again)["state"], captured(candles)) == ("succeeded", ["36.00"])
    page = clerk.opens(f"records/checkouts/{order_id}")
    assert ("Received" in page.text, "buyer@example.com" in page.text, page.all(class_="renewal")) == (True, True, [])
    assert clerk.submits(card.one(class_="renewal")).status == 409


def test_a_declined_capture_is_not_paid(candles, clerk, checkout):
    candles.paypal.arm("capture_order", "declined")
    candles.paypal.approve(checkout["paypal_id"])

    notice(candles, checkout)

    assert not [news for news in candles.clerk.news() if "has paid" in news]
    assert "Declined" in clerk.opens("records/checkouts").one(class_="rows").text
    assert "Not received Renew the link" in clerk.card(checkout).text


def test_a_lapsed_link_is_renewed_once_whoever_taps(candles, clerk, checkout, clock):
    clock.jump(hours=3, minutes=1)
    card = clerk.card(checkout)
    assert ("may have expired" in card.text, card.all(class_="buyer-link")) == (True, [])

    for visitor in (clerk, clerk, Visitor(candles.manager)):
        visitor.submits(card.one(class_="renewal"))
    work()

    renewal, first = actions_of(candles, "create_order")
    assert renewal["arguments"] == first["arguments"] == TERMS
    assert clerk.card(renewal).one(class_="buyer-link").one("a").text == renewal["result"]["approval_url"]
    assert "A newer link replaces this one" in clerk.card(first).text


@pytest.mark.parametrize("at_once", [False, True])
def test_a_second_link_to_one_sale_is_not_collected_unnoticed(candles, clerk, checkout, at_once):
    clerk.submits(clerk.card(checkout).one(class_="renewal"))
    work()
    renewal, first = actions_of(candles, "create_order")

    candles.paypal.approve(first["paypal_id"])
    if not at_once:
        notice(candles, first)
        assert "used another link" in clerk.card(renewal).text
        assert clerk.card(renewal).all(class_="buyer-link") == []
    candles.paypal.approve(renewal["paypal_id"])
    notice(candles, first, renewal)

    second, _ = actions_of(candles, "pay_order")
    assert (second["state"], "other_link" in codes(second), captured(candles)) == ("pending_approval", True, ["36.00"])
    assert len(candles.manager.news()) == 1


def test_a_refund_gives_a_word_for_the_customer_in_both_languages(candles, clerk):
    def notes(action):
        return [one.attributes["data-copy"] for one in clerk.card(action).all(data_copy=True)]

    done = candles.clerk.refund(candles.sale(), "9.00")
    assert notes(done) == []
    work()
    capture_id = candles.sale()
    candles.paypal.arm("refund", "pending")
    pending = candles.clerk.refund(capture_id, "9.00")
    work()

    for action, english, arabic in ((done, "is complete", "اكتمل"), (pending, "still pending", "قيد المعالجة")):
        facts = ("$9.00", candles.clerk.sees(action)["paypal_id"], candles.shop.name)
        in_english, in_arabic = notes(action)
        assert [part for part in (*facts, english, "12 January 2027") if part not in in_english] == []
        assert [part for part in (*facts, arabic, "12 يناير 2027") if part not in in_arabic] == []
