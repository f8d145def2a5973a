import re

import pytest

from tests.simulator.support import HOUR, issue, link, ok, usd

TAPERS = {"name": "Taper", "quantity": "3", "unit_amount": usd("12.00")}


def total(value, **parts):
    return usd(value) | {"breakdown": {part: usd(amount) for part, amount in parts.items()}}


def test_money_moves_at_capture_and_only_once(shop):
    created = shop.create_order()
    order_id = created.json()["id"]
    assert (created.status_code, created.json()["status"]) == (201, "CREATED")
    assert re.fullmatch(r"[A-Z0-9]{17}", order_id)
    assert issue(shop.capture_order(order_id)) == (422, "ORDER_NOT_APPROVED")

    shop.control(f"orders/{order_id}/approve")
    assert shop.inspect("ledger") == []

    first, replay = shop.capture_order(order_id, key="k"), shop.capture_order(order_id, key="k")
    assert (first.status_code, replay.status_code) == (201, 200)
    assert first.json() == replay.json()
    assert issue(shop.capture_order(order_id, key="new")) == (422, "ORDER_ALREADY_CAPTURED")
    assert shop.moved("capture") == ["36.00"]
    assert shop.event_types() == ["CHECKOUT.ORDER.APPROVED", "PAYMENT.CAPTURE.COMPLETED"]


def test_a_payment_source_makes_the_first_answer_200(shop):
    response = shop.create_order(payment_source={"paypal": {"experience_context": {}}})
    assert (response.status_code, response.json()["status"]) == (200, "PAYER_ACTION_REQUIRED")
    assert link(response.json(), "payer-action")
    assert link(response.json(), "approve") is None


def test_without_prefer_the_answer_has_no_amount(shop):
    body = {"intent": "CAPTURE", "purchase_units": [{"amount": usd("5.00")}]}
    order = ok(shop.call("POST", "/v2/checkout/orders", json=body, headers={"Prefer": ""}))
    assert set(order) == {"id", "status", "links"}


def test_a_key_returns_its_order_as_it_is_now_for_six_hours(still_time, shop):
    order_id = shop.approved_order(key="k")
    shop.capture_order(order_id, key="k")
    shop.let_pass(6 * HOUR - 1)
    replay = ok(shop.create_order("99.00", key="k"))
    assert (replay["id"], replay["status"]) == (order_id, "COMPLETED")
    assert replay["purchase_units"][0]["amount"] == usd("36.00")
    shop.let_pass(1)
    assert ok(shop.create_order(key="k"))["id"] != order_id


def test_each_step_has_three_hours(still_time, shop):
    abandoned, approved, paid = (ok(shop.create_order())["id"] for _ in range(3))

    def readable():
        return [each for each in (abandoned, approved, paid) if shop.get(f"/v2/checkout/orders/{each}").is_success]

    shop.let_pass(3 * HOUR - 1)
    shop.control(f"orders/{approved}/approve")
    shop.control(f"orders/{paid}/approve")
    shop.let_pass(1)
    assert readable() == [approved, paid]
    shop.capture_order(paid)
    shop.let_pass(3 * HOUR)
    assert readable() == [paid]
    assert issue(shop.capture_order(approved)) == (404, "INVALID_RESOURCE_ID")


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ({"amount": usd("0")}, (422, "CANNOT_BE_ZERO_OR_NEGATIVE")),
        ({"amount": usd("1.005")}, (422, "DECIMAL_PRECISION")),
        ({"amount": usd("1" * 16)}, (422, "MAX_VALUE_EXCEEDED")),
        ({"amount": usd(36.0)}, (400, "INVALID_PARAMETER_SYNTAX")),
        ({"amount": {"currency_code": "SAR", "value": "50"}}, (422, "INVALID_CURRENCY_CODE")),
        ({"description": "x" * 128}, (400, "INVALID_STRING_LENGTH")),
        ({"items": [TAPERS]}, (422, "ITEM_TOTAL_REQUIRED")),
        ({"items": [TAPERS], "amount": total("35.00", item_total="35.00")}, (422, "ITEM_TOTAL_MISMATCH")),
        ({"items": [TAPERS | {"tax": usd("1")}], "amount": total("36", item_total="36")}, (422, "TAX_TOTAL_REQUIRED")),
        ({"amount": total("40.00", item_total="36.00", discount="4.00")}, (422, "AMOUNT_MISMATCH")),
        ({"items": [TAPERS | {"unit_amount": {"currency_code": "EUR", "value": "1"}}]}, (422, "MULTI_CURRENCY_ORDER")),
    ],
)
def test_a_wrong_order_is_refused(shop, unit, expected):
    assert issue(shop.create_order(unit=unit)) == expected


def test_a_breakdown_that_adds_up_is_kept(shop):
    unit = {"items": [TAPERS], "amount": total("37.00", item_total="36.00", shipping="5.00", discount="4.00")}
    shown = ok(shop.create_order(unit=unit))["purchase_units"][0]
    assert (shown["items"], shown["amount"]) == (unit["items"], unit["amount"])


def test_an_invoice_id_is_paid_once(shop):
    first, second = (shop.approved_order(unit={"invoice_id": "A-1"}) for _ in range(2))
    ok(shop.capture_order(first))
    assert issue(shop.capture_order(second)) == (422, "DUPLICATE_INVOICE_ID")
    assert shop.moved("capture") == ["36.00"]


@pytest.mark.parametrize(("kind", "moved"), [("pending", ["36.00"]), ("declined", [])])
def test_a_completed_order_may_not_be_paid(shop, kind, moved):
    shop.arm(kind, "capture_order")
    order = ok(shop.capture_order(shop.approved_order()))
    assert order["status"] == "COMPLETED"
    assert order["purchase_units"][0]["payments"]["captures"][0]["status"] == kind.upper()
    assert shop.moved("capture") == moved


def test_the_buyers_page_shows_text_as_text_and_approves(shop):
    markup = "<b>{شموع}</b>"
    unit = {"description": markup, "items": [TAPERS | {"name": markup}], "amount": total("36.00", item_total="36.00")}
    order = ok(shop.create_order(unit=unit, application_context={"return_url": 'https://shop.example/?a="b'}))

    page = shop.http.get(link(order, "approve")).text
    assert "36.00 USD" in page
    assert page.count("&lt;b&gt;{شموع}&lt;/b&gt;") == 2
    assert '<form method="post">' in page
    assert ok(shop.get(link(order, "self")))["status"] == "CREATED"

    for _ in range(2):
        page = shop.http.post(link(order, "approve")).text
    assert f'href="https://shop.example/?a=&quot;b&amp;token={order["id"]}' in page
    assert ok(shop.get(link(order, "self")))["status"] == "APPROVED"
    assert shop.event_types() == ["CHECKOUT.ORDER.APPROVED"]


def test_the_buyers_page_links_only_to_the_web(shop):
    order = ok(shop.create_order(application_context={"return_url": "javascript:void(0)"}))
    assert "href" not in shop.http.post(link(order, "approve")).text


def test_the_buyers_page_of_an_unknown_order_says_so(http):
    response = http.get("/checkoutnow", params={"token": "UNKNOWN"})
    assert response.status_code == 404
    assert "expired" in response.text


def test_the_buyer_that_an_order_names_approves_it_unless_another_does(statuses, shop):
    named = {"email_address": "named@example.com"}
    for fields, approval, email in (
        ({"payer": named}, {}, "named@example.com"),
        ({"payment_source": {"paypal": named}}, {}, "named@example.com"),
        ({"payer": named}, {"payer_email": "other@example.com"}, "other@example.com"),
    ):
        order = ok(shop.create_order(**fields))
        assert order["payment_source"] == {"paypal": named}
        shop.control(f"orders/{order['id']}/approve", **approval)
        assert ok(shop.get(link(order, "self")))["payer"]["email_address"] == email
    assert shop.create_order(payer={"email_address": "nobody"}).status_code == 400
