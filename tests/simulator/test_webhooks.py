import base64
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding

from paypal_gateway.simulator import courier
from paypal_gateway.simulator.loopback import is_loopback_url
from paypal_gateway.simulator.signing import Transmission
from tests.shared import shared_path
from tests.simulator.support import HOUR, Receiver, ago, link, ok

EVENTS = "/v1/notifications/webhooks-events"


@pytest.fixture
def webhook(shop, receiver):
    return ok(shop.register(receiver.url))


def assert_nothing_is_due(shop, receiver):
    """A webhook gets its deliveries in the order they fall due, so anything due would come before this sale."""
    marker = shop.sell()
    assert receiver.next().resource_id == marker


def test_a_delivery_verifies_against_the_public_certificate(shop, receiver, webhook):
    shop.sell(custom_id="طلب")
    received = receiver.next()
    headers = received.headers
    certificate = x509.load_pem_x509_certificate(shop.http.get(headers["paypal-cert-url"]).content)
    fields = [headers["paypal-transmission-id"], headers["paypal-transmission-time"], webhook["id"]]
    signed = "|".join([*fields, str(zlib.crc32(received.body))]).encode()

    signature = base64.b64decode(headers["paypal-transmission-sig"])
    certificate.public_key().verify(signature, signed, padding.PKCS1v15(), hashes.SHA256())
    assert "طلب".encode() in received.body
    assert certificate.subject.rfc4514_string() == "CN=messageverificationcerts.simulator.invalid"
    now, margin = datetime.now(UTC), timedelta(days=3650)
    assert certificate.not_valid_before_utc < now - margin < now + margin < certificate.not_valid_after_utc

    shop.arm("html", "certificate", status=200)
    assert shop.http.get(headers["paypal-cert-url"]).headers["Content-Type"] == "text/html"


def test_the_signed_text_is_the_one_in_a_published_paypal_delivery():
    folder = shared_path("paypal/signed/payment_capture_refunded_v2")
    meta = json.loads((folder / "meta.json").read_text())
    headers = meta["headers"]
    sent = Transmission(
        headers["paypal-transmission-id"],
        headers["paypal-transmission-time"],
        meta["webhook_id"],
        (folder / "body.json").read_bytes(),
    )
    key = x509.load_pem_x509_certificate((folder.parent / meta["certificate"]).read_bytes()).public_key()
    signature = base64.b64decode(headers["paypal-transmission-sig"])
    key.verify(signature, sent.signed_text, padding.PKCS1v15(), hashes.SHA256())
    assert sent.signed_text.endswith(f"|{meta['crc32']}".encode())


def test_the_verify_api_accepts_only_the_delivery_as_it_was(shop, other_shop, receiver, webhook):
    shop.sell(custom_id='"webhook_event": {}')
    received = receiver.next()

    def verdict(asker=shop, webhook_id=webhook["id"], **changes):
        request = received.verification(webhook_id, **changes)
        return ok(asker.call("POST", "/v1/notifications/verify-webhook-signature", **request))["verification_status"]

    assert verdict() == "SUCCESS"
    assert verdict(event=received.body.replace(b"100.00", b"900.00")) == "FAILURE"
    assert verdict(event=json.dumps(received.event).encode()) == "FAILURE"
    assert verdict(transmission_time="2020-01-01T00:00:00Z") == "FAILURE"
    assert verdict(transmission_sig="not base64 ✓") == "FAILURE"
    assert verdict(webhook_id="WEBHOOK_ID") == "FAILURE"
    assert verdict(other_shop) == "FAILURE"


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("http://127.0.0.1:8000/hook?a=1", True),
        ("https://localhost/hook", True),
        ("http://[::1]:8000/", True),
        ("https://shop.example/hook", False),
        ("http://localhost.example/", False),
        ("http://localhost@shop.example/", False),
        ("http://user@localhost/", False),
        ("http://192.0.2.1/", False),
        ("http://localhost:99999/", False),
        ("http://localhost/a b", False),
        ("ftp://localhost/", False),
    ],
)
def test_only_plain_loopback_urls_count(url, allowed):
    assert is_loopback_url(url) == allowed


def test_registration_has_paypals_limits_and_stays_on_loopback(shop, receiver, webhook):
    def refusal(response):
        return response.status_code, response.json()["name"]

    elsewhere = [{"op": "replace", "path": "/url", "value": "https://shop.invalid/"}]
    assert refusal(shop.register("https://shop.invalid/")) == (400, "VALIDATION_ERROR")
    assert refusal(shop.call("PATCH", link(webhook, "self"), json=elsewhere)) == (400, "VALIDATION_ERROR")
    assert refusal(shop.register(f"{receiver.url}/new", "PAYMENT.INVENTED")) == (400, "VALIDATION_ERROR")
    assert refusal(shop.register(receiver.url)) == (400, "WEBHOOK_URL_ALREADY_EXISTS")
    assert ok(shop.get("/v1/notifications/webhooks"))["webhooks"] == [webhook]
    for number in range(9):
        ok(shop.register(f"{receiver.url}/{number}"))
    assert refusal(shop.register(f"{receiver.url}/11")) == (400, "WEBHOOK_NUMBER_LIMIT_EXCEEDED")


def test_a_webhook_can_be_changed_and_deleted(shop, receiver, webhook):
    changes = [
        {"op": "replace", "path": "/url", "value": f"{receiver.url}?moved"},
        {"op": "replace", "path": "/event_types", "value": [{"name": "PAYMENT.CAPTURE.REFUNDED"}]},
    ]
    ok(shop.call("PATCH", link(webhook, "self"), json=changes))
    refund = ok(shop.refund(shop.sell()))
    received = receiver.next()
    assert (received.path, received.resource_id) == ("/hook?moved", refund["id"])
    assert shop.call("DELETE", link(webhook, "self")).status_code == 204
    assert ok(shop.get("/v1/notifications/webhooks"))["webhooks"] == []


def test_retries_double_their_wait_and_follow_no_redirect(still_time, shop, receiver, webhook):
    receiver.statuses = [500]
    capture_id = shop.sell()
    receiver.next()
    for wait, status in ((1, 307), (2, 404), (4, 200)):
        shop.control("clock", seconds=wait - 0.5)
        assert_nothing_is_due(shop, receiver)
        receiver.statuses = [status]
        shop.control("clock", seconds=0.5)
        retry = receiver.next()
        assert (retry.path, retry.resource_id) == ("/hook", capture_id)
    shop.let_pass(HOUR)
    assert_nothing_is_due(shop, receiver)


def test_retries_come_to_an_end(shop, receiver, webhook, monkeypatch):
    monkeypatch.setattr(courier, "MAX_RETRIES", 1)
    receiver.statuses = [500, 500]
    capture_id = shop.sell()
    for _ in range(2):
        assert receiver.next().resource_id == capture_id
        shop.let_pass(HOUR)
    assert_nothing_is_due(shop, receiver)


def test_a_stuck_receiver_holds_up_no_other(shop, receiver, webhook):
    receiver.answering.clear()
    with closing(Receiver()) as prompt:
        shop.register(prompt.url)
        sales = [shop.sell() for _ in range(3)]
        assert receiver.next().resource_id == sales[0]
        assert [prompt.next().resource_id for _ in sales] == sales
    assert receiver.received.empty()


def test_twice(shop, receiver, webhook):
    shop.arm("webhook_twice")
    shop.sell()
    assert receiver.next().body == receiver.next().body
    assert_nothing_is_due(shop, receiver)


def test_late(shop, receiver, webhook):
    shop.arm("webhook_late", seconds=HOUR)
    capture_id = shop.sell()
    assert_nothing_is_due(shop, receiver)
    shop.let_pass(HOUR)
    assert receiver.next().resource_id == capture_id


def test_early(shop, receiver, webhook):
    capture_id = shop.sell(notify=False)
    shop.arm("webhook_early", "PAYMENT.CAPTURE.REFUNDED")
    receiver.answering.clear()
    with ThreadPoolExecutor(1) as pool:
        refunding = pool.submit(shop.refund, capture_id)
        refund_id = receiver.next().resource_id
        assert shop.get(f"/v2/payments/refunds/{refund_id}").status_code == 200
        assert not refunding.done()
        receiver.answering.set()
        assert ok(refunding.result())["id"] == refund_id


def test_out_of_order(shop, receiver, webhook):
    shop.arm("webhook_out_of_order", seconds=HOUR, times=2)
    sales = [shop.sell() for _ in range(3)]
    assert [receiver.next().resource_id for _ in sales] == sales[::-1]


def test_an_event_that_is_never_delivered_can_be_found_and_resent(shop, receiver, webhook):
    shop.arm("webhook_never")
    capture_id = shop.sell()
    assert_nothing_is_due(shop, receiver)
    (event,) = ok(shop.get(EVENTS, transaction_id=capture_id))["events"]
    assert shop.call("POST", link(event, "resend")).status_code == 202
    assert receiver.next().event == event


def test_the_event_list_filters_and_pages(shop):
    def resources(page):
        return [event["resource"]["id"] for event in page["events"]]

    old = shop.sell()
    shop.let_pass(2 * HOUR)
    new = shop.sell()
    refund = ok(shop.refund(new))["id"]
    assert resources(ok(shop.get(EVENTS, start_time=ago(hours=-1)))) == [refund, new]
    assert resources(ok(shop.get(EVENTS, end_time=ago(hours=-1)))) == [old]
    first = ok(shop.get(EVENTS, event_type="PAYMENT.CAPTURE.COMPLETED", page_size=1))
    assert resources(first) + resources(ok(shop.get(link(first, "next")))) == [new, old]
