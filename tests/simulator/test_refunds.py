from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.simulator.support import DAY, ago, issue, link, ok, usd


def test_refunds_add_up_to_the_payment(shop):
    sale = shop.sale(custom_id="1042")
    capture_id = sale["capture_id"]
    first = ok(shop.refund(capture_id, "30.00", invoice_id="R-1"))
    assert (first["status"], first["custom_id"]) == ("COMPLETED", "1042")
    assert shop.capture(capture_id)["status"] == "PARTIALLY_REFUNDED"
    assert issue(shop.refund(capture_id, "70.01")) == (422, "REFUND_AMOUNT_EXCEEDED")

    rest = ok(shop.refund(capture_id, None))
    assert rest["amount"] == usd("70.00")
    assert rest["seller_payable_breakdown"]["total_refunded_amount"] == usd("100.00")
    assert shop.capture(capture_id)["status"] == "REFUNDED"
    assert issue(shop.refund(capture_id, "0.01")) == (422, "CAPTURE_FULLY_REFUNDED")

    payments = ok(shop.get(f"/v2/checkout/orders/{sale['order_id']}"))["purchase_units"][0]["payments"]
    assert [refund["id"] for refund in payments["refunds"]] == [first["id"], rest["id"]]
    common = {"currency": "USD", "capture_id": capture_id}
    assert shop.inspect("ledger") == [
        {"kind": "capture", "id": capture_id, "amount": "100.00", **common},
        {"kind": "refund", "id": first["id"], "amount": "30.00", "invoice_id": "R-1", **common},
        {"kind": "refund", "id": rest["id"], "amount": "70.00", "invoice_id": None, **common},
    ]


def test_a_key_pays_once_whatever_the_body_for_45_days(still_time, shop):
    capture_id = shop.sell()
    first = shop.refund(capture_id, "10.00", key="k")
    shop.let_pass(45 * DAY - 1)
    replay = shop.refund(capture_id, "55.00", key="k")
    assert (first.status_code, replay.status_code) == (201, 200)
    assert replay.json() == first.json()
    shop.let_pass(1)
    shop.refund(capture_id, "55.00", key="k")
    assert shop.moved("refund") == ["10.00", "55.00"]


def test_without_a_key_the_same_refund_is_paid_twice(shop):
    capture_id = shop.sell()
    shop.refund(capture_id)
    shop.refund(capture_id)
    assert shop.moved("refund") == ["10.00", "10.00"]


def test_a_refusal_is_not_remembered_under_its_key(shop):
    capture_id = shop.sell()
    assert shop.refund(capture_id, "101.00", key="k").status_code == 422
    assert shop.refund(capture_id, "1.00", key="k").status_code == 201


def test_the_invoice_id_guards_a_forgotten_key(shop):
    capture_id = shop.sell()
    shop.arm("forget_keys", times=None)
    shop.refund(capture_id, key="k", invoice_id="R-1")
    assert issue(shop.refund(capture_id, key="k", invoice_id="R-1")) == (422, "DUPLICATE_INVOICE_ID")
    assert issue(shop.refund(shop.sell(), invoice_id="R-1")) == (422, "DUPLICATE_INVOICE_ID")
    shop.refund(capture_id, "20.00", key="k")
    assert shop.moved("refund") == ["10.00", "20.00"]


def test_simultaneous_refunds_never_pass_the_balance(shop):
    capture_id = shop.sell()
    with ThreadPoolExecutor(8) as pool:
        statuses = Counter(pool.map(lambda n: shop.refund(capture_id, "30.00", key=f"k{n}").status_code, range(16)))
    assert statuses == {201: 3, 422: 13}
    assert shop.moved("refund") == ["30.00"] * 3


@pytest.mark.parametrize(
    ("sale", "fields", "expected"),
    [
        ({"status": "PENDING"}, {}, (422, "PENDING_CAPTURE")),
        ({"status": "DECLINED"}, {}, (422, "REFUND_NOT_ALLOWED")),
        ({"created_at": ago(days=181)}, {}, (422, "REFUND_TIME_LIMIT_EXCEEDED")),
        ({"currency": "EUR"}, {}, (422, "REFUND_CAPTURE_CURRENCY_MISMATCH")),
        ({}, {"amount": usd("-1.00")}, (422, "CANNOT_BE_ZERO_OR_NEGATIVE")),
        ({}, {"amount": usd("1.005")}, (422, "DECIMAL_PRECISION")),
        ({}, {"amount": {"currency_code": "HUF", "value": "10.00"}}, (422, "DECIMALS_NOT_SUPPORTED")),
        ({}, {"amount": {"currency_code": "SAR", "value": "10"}}, (422, "INVALID_CURRENCY_CODE")),
        ({}, {"amount": usd("٥٠")}, (400, "INVALID_PARAMETER_SYNTAX")),
        ({}, {"amount": {"value": "1.00"}}, (400, "MISSING_REQUIRED_PARAMETER")),
        ({}, {"ammount": usd("1.00")}, (400, "INVALID_PARAMETER_SYNTAX")),
        ({}, {"note_to_payer": "two\nlines"}, (400, "INVALID_PARAMETER_SYNTAX")),
        ({}, {"key": "k" * 109}, (400, "INVALID_STRING_LENGTH")),
    ],
)
def test_a_wrong_refund_moves_nothing(shop, sale, fields, expected):
    assert issue(shop.refund(shop.sell(**sale), **fields)) == expected
    assert shop.moved("refund") == []


def test_a_currency_without_decimals_has_none_anywhere(shop):
    capture_id = shop.sell("1500", "JPY")
    ok(shop.refund(capture_id, amount={"currency_code": "JPY", "value": "500"}))
    assert shop.moved("capture") + shop.moved("refund") == ["1500", "500"]


@pytest.mark.parametrize(
    ("outcome", "status", "moved", "event"),
    [
        ("complete", "COMPLETED", ["100.00"], "PAYMENT.CAPTURE.REFUNDED"),
        ("fail", "FAILED", [], "PAYMENT.REFUND.FAILED"),
    ],
)
def test_a_pending_refund_holds_the_balance_until_it_settles(shop, outcome, status, moved, event):
    capture_id = shop.sell(notify=False)
    shop.arm("pending", "refund")
    refund = ok(shop.refund(capture_id, "100.00", key="k"))
    assert (refund["status"], shop.moved("refund")) == ("PENDING", ["100.00"])
    assert issue(shop.refund(capture_id)) == (422, "CAPTURE_FULLY_REFUNDED")

    shop.control(f"refunds/{refund['id']}/settle", outcome=outcome)
    assert ok(shop.refund(capture_id, key="k"))["status"] == status
    assert shop.moved("refund") == moved
    assert shop.event_types() == ["PAYMENT.REFUND.PENDING", event]
    assert shop.refund(capture_id).is_success == (outcome == "fail")
    assert shop.http.post(f"/_sim/refunds/{refund['id']}/settle", json={"outcome": "fail"}).status_code == 400


@pytest.mark.parametrize(
    ("outcome", "status", "moved"), [("complete", "COMPLETED", ["100.00"]), ("fail", "DECLINED", [])]
)
def test_a_pending_capture_settles(shop, outcome, status, moved):
    capture_id = shop.sell(status="PENDING")
    shop.control(f"captures/{capture_id}/settle", outcome=outcome)
    assert (shop.capture(capture_id)["status"], shop.moved("capture")) == (status, moved)
    assert shop.event_types() == ["PAYMENT.CAPTURE.PENDING", f"PAYMENT.CAPTURE.{status}"]


def test_a_reversal_takes_what_is_left(shop):
    capture_id = shop.sell()
    shop.control("refunds", capture_id=capture_id, amount="25.00", notify=False)
    reversal_id = shop.control(f"captures/{capture_id}/reverse")["refund_id"]
    assert shop.moved("refund") == ["25.00", "75.00"]
    assert shop.event_types() == ["PAYMENT.CAPTURE.COMPLETED", "PAYMENT.CAPTURE.REVERSED"]
    assert link(ok(shop.get(f"/v2/payments/refunds/{reversal_id}")), "up").endswith(capture_id)


def test_another_apps_sale_shows_only_its_capture(shop):
    sale = shop.sale(other_app=True)
    assert shop.capture(sale["capture_id"])["amount"] == usd("100.00")
    assert shop.get(f"/v2/checkout/orders/{sale['order_id']}").status_code == 404
    assert shop.event_types() == []
    assert shop.refund(sale["capture_id"]).status_code == 201


def test_a_restricted_sale_is_refunded_only_in_the_dashboard(shop):
    capture_id = shop.sell(other_app=True, refundable=False)
    assert issue(shop.refund(capture_id)) == (422, "REFUND_IS_RESTRICTED")
    shop.control("refunds", capture_id=capture_id, amount="10.00")
    assert shop.capture(capture_id)["status"] == "PARTIALLY_REFUNDED"
    assert shop.event_types() == []
