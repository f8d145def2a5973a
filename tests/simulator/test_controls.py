import pytest

from paypal_gateway.simulator import request_log
from tests.simulator.support import Shop, ago, ok, usd

CAPTURE = "2GG279541U471931P"
GOOD = {
    "accounts": {"account": "new"},
    "sales": {"account": "candles", "amount": "10.00", "currency": "USD"},
    "refunds": {"capture_id": CAPTURE, "amount": "10.00"},
    "disputes": {"capture_id": CAPTURE, "reason": "OTHER", "message": "Hello"},
    "clock": {"seconds": 1},
}
MISTAKES = [
    ("accounts", {"account": "two words"}, 400, "account:"),
    ("accounts", {"features": {"teleport": True}}, 400, "features/teleport"),
    ("sales", {"account": "nobody"}, 404, "no account 'nobody'"),
    ("sales", {"amount": 10.5}, 400, "amount:"),
    ("sales", {"amount": "0"}, 400, "more than zero"),
    ("sales", {"amount": "1,000"}, 400, "amount:"),
    ("sales", {"currency": "SAR"}, 400, "'SAR'"),
    ("sales", {"notify": "no"}, 400, "notify:"),
    ("sales", {"colour": "red"}, 400, "colour:"),
    ("sales", {"capture_id": CAPTURE}, 400, "taken"),
    ("sales", {"invoice_id": "WC-1"}, 400, "invoice_id"),
    ("sales", {"created_at": "2020-01-01T00:00:00"}, 400, "zone"),
    ("sales", {"created_at": "2020-02-31T00:00:00Z"}, 400, "created_at:"),
    ("sales", {"created_at": "2999-01-01T00:00:00Z"}, 400, "future"),
    ("sales", {"payer_phone": "0500000000"}, 400, "country code"),
    ("sales", {"refundable": False}, 400, "other_app"),
    ("sales", {"items": [{"name": "Jar", "quantity": 2, "unit_amount": "5.01"}]}, 400, "10.02 USD"),
    ("refunds", {"capture_id": "UNKNOWN"}, 404, "no capture"),
    ("refunds", {"amount": "100.01"}, 400, "Only 100.00 USD"),
    ("refunds", {"created_at": "2020-01-01T00:00:00Z"}, 400, "before the payment"),
    ("disputes", {"reason": "BORED"}, 400, "UNAUTHORISED"),
    ("clock", {"seconds": -1}, 400, "seconds:"),
]


@pytest.mark.parametrize(("route", "change", "status", "complaint"), MISTAKES)
def test_a_mistake_is_explained_and_changes_nothing(shop, route, change, status, complaint):
    shop.sell(capture_id=CAPTURE, invoice_id="WC-1", notify=False)
    response = shop.http.post(f"/_sim/{route}", json=GOOD[route] | change)
    assert response.status_code == status
    assert complaint in response.json()["error"]["message"]
    assert (len(shop.inspect("ledger")), shop.event_types()) == (1, [])
    assert shop.http.post(f"/_sim/{route}", json=GOOD[route]).status_code == 200


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b'{"account": "\\ud800"}'])
def test_a_body_that_is_not_a_json_object_is_refused(http, body):
    assert http.post("/_sim/accounts", content=body).status_code == 400


def test_a_payment_has_one_open_dispute_at_a_time(shop):
    shop.dispute(shop.sell(capture_id=CAPTURE))
    assert shop.http.post("/_sim/disputes", json=GOOD["disputes"]).json()["error"]["code"] == "ALREADY_DISPUTED"


def test_history_enters_the_ledger_in_order_of_time(shop):
    recent, old = shop.sell(), shop.sell(created_at=ago(days=200))
    refund = shop.control("refunds", capture_id=old, amount="5.00", created_at=ago(days=190))["refund_id"]
    assert [row["id"] for row in shop.inspect("ledger")] == [old, refund, recent]


def test_requests_are_logged_without_credentials(still_time, shop, other_shop):
    capture_id = shop.sell()
    shop.refund(capture_id, key="k")
    token, refund = shop.inspect("requests")
    assert (token["operation"], token["body"]) == ("token", None)
    assert refund == {
        "operation": "refund",
        "method": "POST",
        "path": f"/v2/payments/captures/{capture_id}/refund",
        "query": {},
        "request_id": "k",
        "body": {"amount": usd("10.00")},
        "status": 201,
        "fault": None,
        "time": "2026-03-10T12:00:00.250Z",
    }
    assert other_shop.inspect("requests", operation="refund") == []


def test_the_request_log_keeps_the_latest(http, monkeypatch):
    monkeypatch.setattr(request_log, "REQUESTS_KEPT", 2)
    shop = Shop(http, "candles")
    ok(shop.search())
    ok(shop.create_order())
    assert [request["operation"] for request in shop.inspect("requests")] == ["search", "create_order"]
