"""A shop with one of everything."""

from tests.back_office.disputes import hear_of
from tests.workers import work


def furnish(cast, clock, text="Candles", address="buyer@example.com"):
    """Returns an id of each kind. `text` goes wherever a buyer can write."""

    def do(tool, **arguments):
        action = cast.clerk.propose(tool, **arguments)
        work()
        if cast.clerk.sees(action)["state"] == "pending_approval":
            cast.owner.does("approve", action)
            work()
        action = cast.clerk.sees(action)
        assert action["paypal_id"], action
        return action["paypal_id"]

    def sale():
        item = {"name": text, "unit_amount": "80.00", "quantity": 1}
        texts = dict.fromkeys(("payer_name", "note", "custom_id"), text)
        return cast.sale("80.00", payer_email=address, items=[item], **texts)

    price, ids = {"amount": "10.00", "currency": "USD"}, {"capture_id": sale()}
    ids["refund_id"] = do("create_refund", capture_id=ids["capture_id"], **price)
    do("create_shipment_tracking", capture_id=ids["capture_id"], tracking_number="1Z999AA10123456784")
    ids["order_id"] = do("create_order", description="Tapers", **price)
    ids["invoice_id"] = do("create_invoice", description="Tapers", recipient="client@example.com", **price)
    ids["product_id"] = do("create_product", name="Candle club")
    ids["plan_id"] = do(
        "create_subscription_plan", product_id=ids["product_id"], name="Monthly", interval="MONTH", **price
    )
    ids["subscription_id"] = do("create_subscription", plan_id=ids["plan_id"])
    ids["payout_batch_id"] = do(
        "create_payout", currency="USD", items=[{"recipient": "tools@example.com", "amount": "3"}]
    )
    clock.run(4)
    batch = cast.clerk.post("tools/get_payout", {"payout_batch_id": ids["payout_batch_id"]}).json()
    ids["payout_item_id"] = batch["items"][0]["payout_item_id"]
    disputed = cast.paypal.post("disputes", capture_id=sale(), reason="OTHER", message=text)
    ids["dispute_id"] = hear_of(cast, disputed["dispute_id"])
    return ids
