"""What PayPal says by itself, over real HTTP."""

from decimal import Decimal

import pytest

from paypal_gateway.models import PayoutItem
from tests.back_office.billing import done, read, usd
from tests.back_office.payouts import COURIER, DESIGNER, item, pay, with_payees
from tests.cast import Cast, codes
from tests.e2e.installation import eventually
from tests.paypal_gateway.support import start_sync
from tests.workers import work


@pytest.fixture
def shop(live_server, transactional_db, simulator_url, errors_logged, settings):
    settings.PUBLIC_URL = live_server.url
    return with_payees(start_sync(Cast(simulator_url, "candles")))


def once(holds):
    return eventually(lambda: work() or holds())


def has_heard(person, words):
    return once(lambda: [news for news in person.news() if words in news])


def test_a_late_return_and_a_payout_made_elsewhere(shop):
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "30", "D-1"))
    once(lambda: shop.clerk.sees(batch)["state"] == "succeeded")
    shop.paypal.move_payout_item(shop.clerk.sees(batch)["result"]["items"][1]["id"], "REFUNDED")
    assert "$30.00" in once(lambda: shop.clerk.sees(batch)["notice"])["message"]
    assert shop.paypal.paid_out() == [(COURIER, "18.00")]

    theirs = {
        "recipient_type": "EMAIL",
        "receiver": "Designer@example.com",
        "amount": {"value": "45", "currency": "USD"},
    }
    body = {"sender_batch_header": {"sender_batch_id": "from-the-web-store"}, "items": [theirs]}
    made = shop.paypal.as_another_caller("v1/payments/payouts", body)["batch_header"]["payout_batch_id"]
    with shop.scope():
        once(PayoutItem.objects.filter(payout__paypal_id=made).exists)
    assert codes(pay(shop.clerk, item(DESIGNER, "6", "D-1"))) == ["payout-split"]


def test_deliveries_drive_disputes_invoices_and_subscriptions(shop):
    for operation in ("list_events", "list_disputes", "list_invoices"):
        shop.paypal.arm(operation, "status", status=503, times=None)  # So that polling finds nothing.
    dispute = shop.paypal.dispute(shop.paypal.sell("80.00"))
    has_heard(shop.clerk, "opened a dispute over $80.00")
    terms = {"dispute_id": dispute, "amount": "30", "currency": "USD", "note": "Sorry."}
    offer = done(shop, "make_dispute_offer", **terms, ends="submitted")
    shop.paypal.answer_offer(dispute, "accept")
    once(lambda: shop.clerk.sees(offer)["state"] == "succeeded")

    terms = {"amount": "120", "currency": "USD", "description": "Tapers", "recipient": "ann@buyers.example"}
    invoice = done(shop, "send_invoice", invoice_id=done(shop, "create_invoice", **terms)["paypal_id"])["paypal_id"]
    shop.paypal.pay_invoice(invoice)
    has_heard(shop.clerk, "has been paid")

    terms = {"product": "Candle club", "plan": "Monthly box", "amount": "30.00", "currency": "USD"}
    subscription = shop.paypal.post("subscriptions", account="candles", **terms)["subscription_id"]
    once(lambda: read(shop, "list_subscriptions")["active"] == 1)
    renewal = shop.paypal.renew_subscription(subscription)
    once(lambda: renewal in str(read(shop, "show_subscription_details", subscription_id=subscription)["payments"]))

    delivered = {entry.data["event_type"].partition(".")[0] for entry in shop.log("webhook.received")}
    assert delivered >= {"CUSTOMER", "INVOICING", "BILLING", "PAYMENT"}
    assert (shop.paypal.refunded(), shop.log("refund.made_outside")) == (["30.00"], [])
    assert read(shop, "get_totals", kind="refunds")["completed"] == [usd("30.00")]
    assert read(shop, "get_totals", kind="sales")["completed"] == [usd("260.00")]
    assert sum(Decimal(row["amount"]) for row in shop.paypal.ledger("capture")) == 260
