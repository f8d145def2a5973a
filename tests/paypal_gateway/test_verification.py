"""Who is believed at the webhook's address, and what a stranger can make us do."""

import json
from datetime import UTC, datetime

import httpx
import pytest
from django.db import IntegrityError, transaction
from django.test import Client
from django.urls import reverse

from paypal_gateway.models import Connection, Environment, HeldDelivery, Payment
from paypal_gateway.webhooks.certificates import FETCHES_PER_MINUTE, key_in, source_of
from paypal_gateway.webhooks.fallback import MOST_HELD
from paypal_gateway.webhooks.signatures import Signature
from paypal_gateway.webhooks.views import LARGEST_BODY_BYTES
from tests.paypal_gateway.support import calls, event, eventually, poll, received, reconnect, rows, statuses
from tests.shared import shared_path
from tests.workers import as_role, work

WHEN_SIGNED = datetime(2024, 8, 3, tzinfo=UTC)
ODD_BODY = (
    '{ "id":"WH-1",\n\t"event_type" : "X.Y", "resource":{"breakdown":{}, "n":1.0, "note":"شكراً \\u0645"} }'.encode()
)
CERTS = "/v1/notifications/certs/"


def signed_by_paypal():
    folders = sorted(path.parent for path in shared_path("paypal/signed").glob("*/body.json"))
    return [
        (json.loads((one / "meta.json").read_text())["headers"], (one / "body.json").read_bytes()) for one in folders
    ]


def paypals_certificate():
    return shared_path("paypal/signed/live_2024.pem").read_bytes()


def test_deliveries_that_paypal_signed_verify_and_fail_when_altered():
    key = key_in(paypals_certificate(), environment=Environment.LIVE, now=WHEN_SIGNED)
    deliveries = signed_by_paypal()
    assert len(deliveries) == 20
    for headers, body in deliveries:
        signature = Signature.from_headers(headers)
        assert source_of(signature.cert_url, environment=Environment.LIVE) == signature.cert_url
        assert signature.covers(body, webhook_id="WEBHOOK_ID", key=key)
        assert not signature.covers(body + b" ", webhook_id="WEBHOOK_ID", key=key)
        assert not signature.covers(body, webhook_id="8PT597110X687430L", key=key)
        for field in ("transmission_id", "transmission_time"):
            assert not signature.model_copy(update={field: "1"}).covers(body, webhook_id="WEBHOOK_ID", key=key)


@pytest.mark.parametrize(
    ("environment", "year"),
    [(Environment.LIVE, 2023), (Environment.LIVE, 2025), (Environment.SANDBOX, 2024), (Environment.SIMULATOR, 2024)],
)
def test_a_certificate_must_be_in_date_and_the_environments_own(environment, year):
    assert key_in(paypals_certificate(), environment=environment, now=WHEN_SIGNED.replace(year=year)) is None


def test_a_real_connection_refuses_paypals_mock_events(candles, clock, settings, network):
    settings.ALLOW_LIVE = True
    connection = reconnect(candles, Environment.LIVE, sync=False)
    with candles.scope():
        with pytest.raises(IntegrityError), transaction.atomic():
            Connection.objects.update(webhook_id="WEBHOOK_ID")
        Connection.objects.update(webhook_id="8PT597110X687430L")
    clock.jump(days=(WHEN_SIGNED - connection.created_at).days)

    for headers, body in signed_by_paypal():
        served = httpx.Response(200, content=paypals_certificate())
        network.answer(httpx.URL(headers["paypal-cert-url"]).path, lambda request, fetch, served=served: served)
        address = reverse("paypal_webhook", args=[connection.webhook_key])
        response = Client().post(address, body, "application/json", headers=headers)
        assert (response.status_code, response.json()["error"]["code"]) == (400, "bad_signature")
    assert received(candles) == []


@pytest.mark.parametrize(
    ("environment", "url"),
    [
        *((Environment.LIVE, f"{origin}{CERTS}CERT-1") for origin in [
            "http://api.paypal.com", "https://api.paypal.com:8443", "https://api.paypal.com.evil.example",
            "https://evilapi.paypal.com", "https://www.paypal.com", "https://api.paypal.com@evil.example",
            "https://evil.example/api.paypal.com", "https://api.sandbox.paypal.com", "http://127.0.0.1:8001",
        ]),
        *((Environment.LIVE, f"https://api.paypal.com{path}") for path in [
            "/other/CERT-1", f"{CERTS}../../x", f"{CERTS}CERT-1?x=1", f"{CERTS}%2e%2e", CERTS,
        ]),
        (Environment.SANDBOX, f"http://127.0.0.1:8001{CERTS}CERT-1"),
        (Environment.SIMULATOR, f"https://api.paypal.com{CERTS}CERT-1"),
        (Environment.SIMULATOR, f"http://[::{CERTS}CERT-1"),
        (Environment.SIMULATOR, "http://127.0.0.1:8001/_sim/ledger"),
    ],
)  # fmt: skip
def test_a_certificate_comes_only_from_the_exact_hosts(environment, url):
    with pytest.raises(ValueError, match=r"trusts|IPv6"):
        source_of(url, environment=environment)


def test_web_verifies_the_raw_bytes_with_no_paypal_secret_and_through_a_proxy(hooked, postman, network):
    with as_role("web"):
        assert postman.deliver(ODD_BODY, cert_url=f"http://127.0.0.1:1{postman.cert_path}") == 200
    assert [str(request.url) for request in network.to(CERTS)] == [postman.cert_url]
    assert received(hooked) == [{"event_id": "WH-1", "event_type": "X.Y"}]


def test_a_bad_delivery_is_refused_and_leaves_nothing_behind(hooked, postman):
    body = event()
    good = postman.sign(body)
    malformed = [
        b"",
        b"[]",
        b"{}",
        b"\xff",
        b"[" * 100_000,
        body + body,
        body + b', "webhook_id": "x"',
        event(id="a b"),
    ]
    refused = [
        ("bad_signature", body + b" ", good),
        ("bad_signature", body, postman.sign(body, webhook_id="WEBHOOK_ID")),
        ("bad_signature", body, good | {"PayPal-Auth-Algo": "none"}),
        ("bad_signature", body, good | {"PayPal-Transmission-Sig": "A"}),
        *(("bad_signature", body, good | {name: ""}) for name in good if name.startswith("PayPal")),
        ("foreign_certificate", body, good | {"PayPal-Cert-Url": f"https://evil.example{postman.cert_path}"}),
        *(("malformed_event", one, postman.sign(one)) for one in malformed),
    ]
    for code, content, headers in refused:
        response = postman.post(content, headers)
        assert (response.status_code, response.json()["error"]["code"]) == (400, code)
    assert postman.deliver(event(summary="x" * LARGEST_BODY_BYTES)) == 413
    assert (received(hooked), rows(hooked, HeldDelivery)) == ([], [])

    # The forgeries bore its id, and have not made it a duplicate.
    assert postman.post(body, good).status_code == 200
    assert len(received(hooked)) == 1


def test_an_unknown_or_retired_key_is_404(candles):
    retired = candles.connection.webhook_key
    current = reconnect(candles, sync=False).webhook_key
    client = Client(enforce_csrf_checks=True)
    answers = [client.post(f"/webhooks/paypal/{key}").status_code for key in ("unknown", retired, current)]
    assert answers == [404, 404, 400]
    assert client.get(f"/webhooks/paypal/{current}").status_code == 405


def test_one_transmission_carries_one_event(hooked, postman):
    for _ in range(2):
        postman.deliver(event(), transmission_id="same")
    assert len(received(hooked)) == 1


@pytest.mark.parametrize(
    "served",
    [
        {"status_code": 200, "html": "<h1>Down for maintenance</h1>"},
        {"status_code": 200, "content": b"x" * 100_000},
        {"status_code": 302, "headers": {"Location": "/elsewhere"}},
    ],
    ids=["HTML", "too large", "a redirect"],
)
def test_without_a_certificate_the_executor_asks_paypal_about_the_same_bytes(hooked, postman, network, served):
    network.answer(postman.cert_path, lambda request, fetch: httpx.Response(**served))
    forged = event()
    assert [postman.deliver(ODD_BODY), postman.deliver(ODD_BODY)] == [202, 202]
    assert postman.post(forged, postman.sign(b"other")).status_code == 202
    assert received(hooked) == []
    work()

    assert [entry["event_id"] for entry in received(hooked)] == ["WH-1"]
    assert ODD_BODY in network.to("/v1/notifications/verify")[0].content
    assert not any(row["body"] for row in rows(hooked, HeldDelivery))
    assert not network.to("/elsewhere")
    network.restore()
    assert postman.deliver(event()) == 200


def test_a_held_delivery_outlasts_a_fault_of_the_verify_api(hooked, clock):
    hooked.paypal.arm("certificate", "html", times=None)
    hooked.paypal.arm("verify_signature", "status", status=503)
    sale = hooked.paypal.sell()
    eventually(lambda: calls(hooked, "verify_signature"))
    poll(clock, seconds=2)
    assert (len(received(hooked)), list(statuses(hooked, Payment))) == (1, [sale])


def test_a_stranger_can_cause_only_so_many_fetches_rows_and_calls(hooked, postman, clock, network):
    def forge(number):
        return postman.deliver(event(), cert_url=f"{postman.cert_url}-{number}")

    assert postman.deliver(event()) == 200
    assert [forge(number) for number in range(MOST_HELD + 2)] == [202] * MOST_HELD + [503] * 2
    work()
    assert forge(100) == 503
    assert (len(network.to(CERTS)), len(calls(hooked, "verify_signature"))) == (FETCHES_PER_MINUTE, MOST_HELD)
    assert postman.deliver(event()) == 200
    assert len(received(hooked)) == 2

    poll(clock, seconds=61)
    assert rows(hooked, HeldDelivery) == []
