import pytest

from tests.simulator.support import DAY, link, ok, usd

pytestmark = pytest.mark.usefixtures("statuses")


def batch_of(shop, accepted, **query):
    return ok(shop.get(link(ok(accepted), "self"), **query))


def states(batch):
    return batch["batch_header"]["batch_status"], [item["transaction_status"] for item in batch["items"]]


def cancel(shop, item):
    return shop.call("POST", f"{link(item, 'self')}/cancel")


def named(response):
    return response.status_code, response.json()["name"]


def balance(shop):
    return ok(shop.get("/v1/reporting/balances"))["balances"][0]["available_balance"]["value"]


def statement(shop):
    rows = [row["transaction_info"] for row in ok(shop.search())["transaction_details"]]
    return [
        (row["transaction_event_code"], row["transaction_status"], row["transaction_amount"]["value"]) for row in rows
    ]


def test_a_batch_is_accepted_as_pending_and_pays_each_item(shop, other_shop):
    shop.control("deposits", account=shop.account, amount="100.00", currency="USD")
    accepted = shop.pay_out({"a@example.com": "18.00", "b@example.com": "30.00"})
    assert (accepted.status_code, accepted.json()["batch_header"]["batch_status"]) == (201, "PENDING")

    first = batch_of(shop, accepted, page_size=1, total_required="true")
    second = ok(shop.get(link(first, "next")))
    assert states(first) == states(second) == ("SUCCESS", ["SUCCESS"])
    assert (first["total_items"], first["total_pages"], link(second, "next")) == (2, 2, None)
    assert (first["batch_header"]["amount"]["value"], first["batch_header"]["fees"]["value"]) == ("48.00", "0.50")
    assert [(row["id"], row["receiver"], row["amount"]) for row in shop.inspect("ledger")] == [
        (first["items"][0]["payout_item_id"], "a@example.com", "18.00"),
        (second["items"][0]["payout_item_id"], "b@example.com", "30.00"),
    ]
    assert balance(shop) == "51.50"
    assert statement(shop) == [("T0300", "S", "100.00"), ("T0001", "S", "-18.00"), ("T0001", "S", "-30.00")]
    (row,) = ok(shop.search(transaction_id=first["items"][0]["transaction_id"], fields="all"))["transaction_details"]
    assert (row["transaction_info"]["fee_amount"], row["payer_info"]["email_address"]) == (
        usd("-0.25"),
        "a@example.com",
    )
    assert shop.event_types() == [
        "PAYMENT.PAYOUTSBATCH.PROCESSING",
        *["PAYMENT.PAYOUTS-ITEM.SUCCEEDED"] * 2,
        "PAYMENT.PAYOUTSBATCH.SUCCESS",
    ]
    assert {other_shop.get(link(each, "self")).status_code for each in (accepted.json(), first["items"][0])} == {404}


def test_only_the_sender_batch_id_stops_a_second_payment_and_only_for_30_days(shop):
    shop.arm("status", "create_payout", status=500, when="after")
    assert shop.pay_out(batch="one", key="same").status_code == 500
    duplicate = shop.pay_out(batch="one", key="same")
    (detail,) = duplicate.json()["details"]
    assert (named(duplicate), detail["field"]) == ((400, "USER_BUSINESS_ERROR"), "SENDER_BATCH_ID")
    first = ok(shop.get(detail["link"][0]["href"]))["batch_header"]["payout_batch_id"]
    assert shop.inspect("effects") == [{"operation": "create_payout", "id": first}]

    ok(shop.pay_out(batch="two", key="same"))
    shop.let_pass(29 * DAY)
    assert shop.pay_out(batch="one").status_code == 400
    shop.let_pass(DAY)
    ok(shop.pay_out(batch="one"))
    shop.arm("forget_keys", "create_payout")
    ok(shop.pay_out(batch="one"))
    assert len(shop.moved("payout")) == len(shop.inspect("effects")) == 4


def test_an_unclaimed_item_is_in_flight_until_it_is_cancelled_or_30_days_pass(shop, receiver):
    standings = {"a": "unregistered", "b": "unregistered", "c": "failing", "d": "on_hold", "e": "blocked"}
    for name, standing in standings.items():
        shop.control("receivers", account=shop.account, receiver=f"{name}@EXAMPLE.com", standing=standing)
    accepted = shop.pay_out({f"{name}@example.com": f"{n}.00" for n, name in enumerate(standings, 1)})
    batch = batch_of(shop, accepted)
    assert states(batch) == ("SUCCESS", ["UNCLAIMED", "UNCLAIMED", "FAILED", "ONHOLD", "BLOCKED"])
    assert batch["items"][0]["errors"]["name"] == "RECEIVER_UNREGISTERED"
    assert shop.moved("payout") == ["1.00", "2.00", "4.00"]

    assert ok(cancel(shop, batch["items"][0]))["transaction_status"] == "RETURNED"
    assert shop.event_types()[-1] == "PAYMENT.PAYOUTS-ITEM.CANCELED"
    assert named(cancel(shop, batch["items"][0])) == (400, "ITEM_ALREADY_CANCELLED")
    assert named(cancel(shop, batch["items"][3])) == (400, "ITEM_INCORRECT_STATUS")
    shop.let_pass(29 * DAY)
    assert shop.moved("payout") == ["2.00", "4.00"]
    ok(shop.register(receiver.url))
    shop.control("clock", seconds=DAY)
    assert receiver.next().event["event_type"] == "PAYMENT.PAYOUTS-ITEM.RETURNED"
    assert shop.moved("payout") == ["4.00"]
    shop.sign_in()
    assert states(batch_of(shop, shop.pay_out({"c@example.com": "1.00"}))) == ("DENIED", ["FAILED"])


def test_a_slow_batch_succeeds_and_is_later_reversed(shop):
    shop.arm("pending", "create_payout")
    accepted = shop.pay_out()
    batch = batch_of(shop, accepted)
    (item,) = batch["items"]
    assert (states(batch), shop.moved("payout"), shop.event_types()) == (("PENDING", ["PENDING"]), ["18.00"], [])
    assert named(cancel(shop, item)) == (400, "BATCH_NOT_COMPLETED")
    shop.control(f"payouts/{item['payout_batch_id']}/process")
    assert (states(batch_of(shop, accepted)), balance(shop)) == (("SUCCESS", ["SUCCESS"]), "0.00")

    shop.control(f"payout-items/{item['payout_item_id']}/move", status="REVERSED")
    assert (ok(shop.get(link(item, "self")))["transaction_status"], shop.moved("payout")) == ("REVERSED", [])
    assert statement(shop) == [("T0300", "S", "18.25"), ("T0001", "V", "-18.00"), ("T1114", "S", "18.00")]
    assert balance(shop) == "18.25"


def test_a_refused_batch_pays_nobody_and_keeps_its_id_free(shop):
    malformed = shop.pay_out({"a@example.com": "1.00", "b@example.com": "1.005"})
    assert (named(malformed), malformed.json()["details"][0]["field"]) == ((400, "VALIDATION_ERROR"), "items[1].amount")
    assert named(shop.pay_out({"nobody": "1.00"})) == named(shop.pay_out({})) == (400, "VALIDATION_ERROR")
    shop.arm("issue", "create_payout", issue="SENDER_RESTRICTED")
    assert named(shop.pay_out()) == (403, "SENDER_RESTRICTED")
    shop.control("accounts", account=shop.account, top_up=False, features={"payouts": False})
    assert named(shop.pay_out()) == (403, "PAYOUT_NOT_AVAILABLE")
    shop.control("accounts", account=shop.account, features={"payouts": True})
    assert named(shop.pay_out()) == (400, "NON_HOLDING_CURRENCY")
    shop.sell(status="PENDING")
    shop.control("deposits", account=shop.account, amount="18.24", currency="USD")
    assert named(shop.pay_out()) == (422, "INSUFFICIENT_FUNDS")
    assert shop.moved("payout") == shop.inspect("effects") == []
    shop.control("deposits", account=shop.account, amount="0.01", currency="USD")
    assert shop.pay_out().status_code == 201
