"""Every kind of answer that the simulator gives, held against PayPal's OpenAPI files."""

from typing import get_args

import pytest

from paypal_gateway.simulator import api
from paypal_gateway.simulator.api.payout_items import ItemStatus
from tests.openapi import check_request, check_response
from tests.simulator.support import DAY, INVOICES, PDF, PLANS, PRODUCTS, TRACKERS, ago, link, ok, usd

ARABIC_SALE = {
    "payer_name": "مشترٍ تجريبي",
    "payer_phone": "+966 50 000 0000",
    "note": "سطر\nوسطر",
    "items": [{"name": "شمعة", "quantity": 2, "unit_amount": "45.00"}],
    "invoice_id": "WC-1042",
    "custom_id": "1042",
}


def play_orders(shop):
    line = {"name": "Taper", "quantity": "3", "unit_amount": usd("10.00"), "tax": usd("2.00")}
    amount = usd("36.00") | {"breakdown": {"item_total": usd("30.00"), "tax_total": usd("6.00")}}
    unit = {"amount": amount, "items": [line], "description": "شموع", "invoice_id": "A-1", "custom_id": "7"}
    order_id = shop.create_order(key="create", unit=unit).json()["id"]
    shop.create_order(key="create")
    shop.create_order(payment_source={"paypal": {"experience_context": {"return_url": "https://shop.example/"}}})
    shop.capture_order(order_id)
    shop.control(f"orders/{order_id}/approve")
    shop.get(f"/v2/checkout/orders/{order_id}")
    order = shop.capture_order(order_id, key="capture").json()
    shop.capture_order(order_id, key="capture")
    shop.capture_order(order_id)
    shop.capture_order(shop.approved_order(unit={"invoice_id": "A-1"}))
    shop.refund(order["purchase_units"][0]["payments"]["captures"][0]["id"])
    shop.get(f"/v2/checkout/orders/{order_id}")
    shop.get(f"/v2/checkout/orders/{shop.sale(**ARABIC_SALE)['order_id']}")
    for kind in ("pending", "declined"):
        shop.arm(kind)
        shop.capture_order(shop.approved_order())
    path = f"/v2/checkout/orders/{shop.approved_order()}/capture"
    shop.call("POST", path, headers={"Prefer": "return=minimal"})
    shop.get("/v2/checkout/orders/UNKNOWN")
    shop.capture_order("UNKNOWN")
    for value in ("0", "1.005", "ten", "9" * 16):
        shop.create_order(value)
    for wrong in (
        {"amount": {"currency_code": "JPY", "value": "1.5"}},
        {"amount": {"currency_code": "SAR", "value": "1"}},
        {"items": [line]},
        {"amount": amount | {"value": "1.00"}},
        {"description": "x" * 128},
    ):
        shop.create_order(unit=wrong)
    shop.create_order(intent="AUTHORIZE")
    shop.create_order(purchase_units=[{"amount": usd("1")}] * 2)
    shop.call("POST", "/v2/checkout/orders", data={"intent": "CAPTURE"})


def play_vault(shop):
    back = {"return_url": "https://shop.example/", "cancel_url": "https://shop.example/"}
    wallet = {"payment_source": {"paypal": {"usage_type": "MERCHANT", "experience_context": back}}}
    setup = ok(shop.call("POST", "/v3/vault/setup-tokens", json=wallet, key="setup"))
    token = {"payment_source": {"token": {"id": setup["id"], "type": "SETUP_TOKEN"}}}
    assert shop.call("POST", "/v3/vault/payment-tokens", json=token, key="early").status_code == 422
    assert "You agreed." in shop.http.post(link(setup, "approve")).text
    assert ok(shop.get(f"/v3/vault/setup-tokens/{setup['id']}"))["status"] == "APPROVED"
    (vault_id,) = {ok(shop.call("POST", "/v3/vault/payment-tokens", json=token, key="token"))["id"] for _ in range(2)}
    saved = {"payment_source": {"paypal": {"vault_id": vault_id}}}
    assert shop.create_order(**saved).status_code == 400
    assert ok(shop.create_order(key="charge", **saved))["status"] == "COMPLETED"
    shop.call("DELETE", f"/v3/vault/payment-tokens/{vault_id}")
    assert shop.create_order(key="deleted", **saved).status_code == 422


def play_refunds(shop):
    capture_id = shop.sell(custom_id="1043")
    refund = shop.refund(capture_id, key="refund", invoice_id="R-1", note_to_payer="نعتذر").json()
    shop.refund(capture_id, key="refund")
    shop.get(link(refund, "self"))
    shop.get(link(refund, "up"))
    shop.arm("pending")
    pending = shop.refund(capture_id).json()
    shop.control(f"refunds/{pending['id']}/settle", outcome="fail")
    shop.get(link(pending, "self"))
    for value in ("0", "1.005", "ten", "91.00", "9" * 16):
        shop.refund(capture_id, value)
    for code, value in (("EUR", "1"), ("SAR", "1"), ("JPY", "1.5")):
        shop.refund(capture_id, amount={"currency_code": code, "value": value})
    shop.refund(capture_id, invoice_id="R-1")
    shop.refund(capture_id, note_to_payer="x" * 256)
    shop.refund(capture_id, amount={})
    shop.dispute(capture_id)
    shop.refund(capture_id)
    shop.call("POST", f"/v2/payments/captures/{capture_id}/refund", headers={"Prefer": "return=minimal"})
    shop.refund(capture_id)
    for details in (
        {"status": "PENDING"},
        {"status": "DECLINED"},
        {"created_at": ago(days=181)},
        {"other_app": True, "refundable": False},
    ):
        capture_id = shop.sell(**details)
        shop.capture(capture_id)
        shop.refund(capture_id)
    shop.refund("UNKNOWN")
    shop.get("/v2/payments/captures/UNKNOWN")
    shop.get("/v2/payments/refunds/UNKNOWN")


def play_disputes(shop):
    shop.get("/v1/customer/disputes", dispute_state="APPEALABLE")
    for chargeback in (False, True):
        capture_id = shop.sell(payer_name="مشترٍ تجريبي")
        dispute_id = shop.dispute(capture_id, chargeback=chargeback, message="لم يصل\nالطلب")
        shop.refund(capture_id)
        shop.get(f"/v1/customer/disputes/{dispute_id}")
        shop.get("/v1/customer/disputes", disputed_transaction_id=capture_id)
        shop.control(f"disputes/{dispute_id}/resolve", outcome="RESOLVED_BUYER_FAVOUR")
        shop.get(f"/v1/customer/disputes/{dispute_id}")
    shop.get(link(shop.get("/v1/customer/disputes", page_size=1).json(), "next"))
    shop.get("/v1/customer/disputes", page_size=51)
    shop.get("/v1/customer/disputes/PP-D-0")
    dispute_id = shop.dispute(shop.sell())
    shop.prove(dispute_id, files={"label.pdf": PDF})
    shop.answer(dispute_id, "send-message", message="نعتذر")
    shop.answer(dispute_id, "make-offer", note="Another?", offer_type="REPLACEMENT_WITHOUT_REFUND")
    shop.get(f"/v1/customer/disputes/{dispute_id}")
    shop.answer(dispute_id, "accept-claim", note="نعتذر")


def play_payouts(shop):
    shop.control("receivers", account=shop.account, receiver="new@example.com", standing="unregistered")
    (item,) = shop.get(link(shop.pay_out({"new@example.com": "5.00"}).json(), "self")).json()["items"]
    shop.call("POST", f"{link(item, 'self')}/cancel")
    for status in get_args(ItemStatus):
        shop.control(f"payout-items/{item['payout_item_id']}/move", status=status)
        shop.get(link(item, "self"))


def play_invoices(shop):
    invoice = shop.draft_invoice(note="سطر\nوسطر", payment_term={"term_type": "DUE_ON_RECEIPT"}).json()
    for action in ("send", "remind", "cancel"):
        shop.call("POST", f"{link(invoice, 'self')}/{action}", json={})
        shop.get(link(invoice, "self"))
    shop.get(INVOICES)
    shop.call("POST", "/v2/invoicing/search-invoices", json={"status": ["CANCELLED"]})


def play_subscriptions(shop):
    subscription = shop.subscribe().json()
    shop.control(f"subscriptions/{subscription['id']}/approve")
    for action in ("suspend", "activate", "cancel"):
        shop.call("POST", f"{link(subscription, 'self')}/{action}", json={"reason": "Asked for."})
        shop.get(link(subscription, "self"), fields="plan")
    shop.get(f"{link(subscription, 'self')}/transactions", start_time=ago(days=1), end_time=ago(days=-1))
    shop.get(link(shop.get(PRODUCTS, total_required="true").json()["products"][0], "self"))
    shop.get(link(shop.get(PLANS).json()["plans"][0], "self"))


def play_tracking(shop):
    capture_id = shop.sell()
    shop.get(link(shop.track(capture_id).json()["tracker_identifiers"][0], "self"))
    shop.get(TRACKERS, transaction_id=capture_id)


def play_reporting(shop):
    shop.search(transaction_currency="CHF")
    capture_id = shop.sell(**ARABIC_SALE | {"invoice_id": "WC-1044"})
    shop.refund(capture_id)
    shop.control(f"captures/{capture_id}/reverse")
    shop.search(fields="all", balance_affecting_records_only="N")
    shop.search(page_size=1)
    shop.search(start_date=ago(days=40))
    shop.search(start_date=ago(hours=-1))
    shop.get("/v1/reporting/balances")
    shop.get("/v1/reporting/balances", as_of_time="today")


def play_webhooks(shop, receiver):
    webhook = shop.register(receiver.url).json()
    shop.register(receiver.url)
    shop.sell()
    received = receiver.next()
    shop.get("/v1/notifications/webhooks")
    shop.get("/v1/notifications/webhooks-event-types")
    shop.get("/v1/notifications/webhooks-events", page_size=100)
    shop.get(link(webhook, "self"))
    shop.get(link(received.event, "self"))
    shop.call("POST", link(received.event, "resend"), json={"webhook_ids": [webhook["id"]]})
    shop.http.get(received.headers["paypal-cert-url"])
    shop.http.get("/v1/notifications/certs/CERT-0")
    for webhook_id in (webhook["id"], "ANOTHER"):
        shop.call("POST", "/v1/notifications/verify-webhook-signature", **received.verification(webhook_id))
    shop.call("PATCH", link(webhook, "self"), json=[{"op": "replace", "path": "/url", "value": f"{receiver.url}/2"}])
    shop.call("DELETE", link(webhook, "self"))
    shop.get(link(webhook, "self"))


def test_every_operation_keeps_to_the_spec(statuses, shop, receiver):
    play_orders(shop)
    play_vault(shop)
    play_refunds(shop)
    play_disputes(shop)
    play_payouts(shop)
    play_invoices(shop)
    play_subscriptions(shop)
    play_tracking(shop)
    play_reporting(shop)
    play_webhooks(shop, receiver)

    assert statuses == {200, 201, 202, 204, 400, 404, 415, 422}
    played = {request["operation"] for request in shop.inspect("requests")}
    assert played == {route.operation.name for route in api.ROUTES}


@pytest.mark.parametrize("status", [401, 403, 409, 429, 500, 503])
def test_status_faults_keep_to_the_spec(statuses, shop, status):
    capture_id, order_id = shop.sell(), shop.approved_order()
    calls = [
        lambda: shop.refund(capture_id),
        lambda: shop.capture_order(order_id),
        lambda: shop.get(f"/v2/payments/captures/{capture_id}"),
        lambda: shop.get("/v1/customer/disputes"),
        lambda: shop.get("/v1/notifications/webhooks"),
        shop.create_order,
        shop.search,
        shop.ask_for_token,
    ]
    for call in calls:
        shop.sign_in()
        shop.arm("status", status=status)
        assert call().status_code == status
    assert status in statuses


def test_refused_credentials_keep_to_the_spec(statuses, shop):
    shop.control("accounts", account=shop.account, features={"disputes": False, "transaction_search": False})
    shop.get("/v1/customer/disputes")
    shop.get("/v1/reporting/balances")
    shop.control("clock", seconds=DAY)
    shop.search()
    assert statuses == {200, 401, 403}


def test_the_resource_in_an_event_keeps_to_the_spec(shop):
    shop.approved_order()
    capture_id = shop.sell()
    shop.refund(capture_id)
    shop.dispute(capture_id)
    shop.pay_out()
    shop.draft_invoice()
    shop.subscribe()
    events = ok(shop.get("/v1/notifications/webhooks-events", page_size=100))["events"]

    assert {event["resource_type"] for event in events} == {
        *("checkout-order", "capture", "refund", "dispute", "payouts", "payouts_item"),
        *("invoices", "product", "plan", "subscription"),
    }
    for event in events:
        resource = event["resource"].get("invoice", event["resource"])
        check_response("GET", link(resource, "self").removeprefix(str(shop.http.base_url)), 200, resource)


REFUND = "/v2/payments/captures/2GG279541U471931P/refund"
ERROR = {"name": "UNPROCESSABLE_ENTITY", "message": "No.", "debug_id": "1"}


@pytest.mark.parametrize(
    ("method", "path", "status", "body", "complaint"),
    [
        ("POST", REFUND, 201, {"status": "DONE"}, "status"),
        ("POST", REFUND, 200, {"amount": {"currency_code": "USD", "value": 1.5}}, "amount.value"),
        ("POST", REFUND, 202, {}, "not declared"),
        ("POST", REFUND, 201, b"<html>", "not JSON"),
        ("POST", REFUND, 422, ERROR | {"details": [{"issue": "INVENTED"}]}, "INVENTED"),
        ("POST", REFUND, 404, ERROR, "name"),
        ("POST", REFUND, 429, ERROR | {"name": "SLOW_DOWN"}, "SLOW_DOWN"),
        ("POST", REFUND, 500, {}, "required"),
        ("GET", REFUND, 200, {}, "no operation"),
        ("GET", "/v1/reporting/transactions", 200, {"start_date": "yesterday, at about noon"}, "start_date"),
        ("DELETE", "/v1/notifications/webhooks/1", 204, {"id": "1"}, "no body"),
        ("POST", "/v1/oauth2/token", 200, {"access_token": "a"}, "required"),
    ],
)
def test_the_checker_rejects_a_wrong_answer(method, path, status, body, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_response(method, path, status, body)


@pytest.mark.parametrize(
    ("method", "path", "query", "headers", "body", "complaint"),
    [
        ("POST", REFUND, {}, {}, {"amount": {"value": "1.00"}}, "currency_code"),
        ("POST", REFUND, {}, {"Content-Type": "text/plain"}, b"{}", "text/plain"),
        ("POST", "/v2/checkout/orders", {}, {}, None, "needs a body"),
        ("POST", "/v2/checkout/orders", {}, {"PayPal-Request-Id": "k" * 109}, {}, "paypal-request-id"),
        ("GET", "/v1/customer/disputes", "page_size=51", {}, None, "maximum"),
        ("GET", "/v1/customer/disputes", {"page": 2}, {}, None, "unknown query"),
        ("GET", "/v1/reporting/transactions", {"end_date": "2026-01-01T00:00:00Z"}, {}, None, "start_date"),
        ("GET", "/v1/reporting/balances", {"as_of_time": "2026-01-01T00:00:00+0000"}, {}, None, "as_of_time"),
        ("POST", "/v1/oauth2/token", {}, {}, b"grant_type=client_credentials", "Basic"),
        ("GET", "/v9/nothing", {}, {}, None, "no PayPal API"),
    ],
)
def test_the_checker_rejects_a_wrong_request(method, path, query, headers, body, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_request(method, path, query, headers, body)
