"""What PayPal says of payouts by itself, over real HTTP."""

from paypal_gateway.models import PayoutItem
from tests.back_office.payouts import COURIER, DESIGNER, item, pay, with_payees
from tests.cast import Cast, codes
from tests.e2e.installation import eventually
from tests.paypal_gateway.support import start_sync
from tests.workers import work


def test_a_late_return_and_a_payout_made_elsewhere(
    live_server, transactional_db, simulator_url, errors_logged, settings
):
    settings.PUBLIC_URL = live_server.url
    shop = with_payees(start_sync(Cast(simulator_url, "candles")))

    def once(holds):
        return eventually(lambda: work() or holds())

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
