from datetime import timedelta

import httpx
import pytest
from django.test import override_settings
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, SealedBox

from audit import chain
from config import keys
from merchants.errors import NotAllowed
from merchants.wording import render
from paypal_gateway import errors
from paypal_gateway.client import PayPal, Request
from paypal_gateway.connections import open_secret
from paypal_gateway.models import Connection, Environment
from tests.cast import Cast
from tests.paypal_gateway.support import calls, reconnect, rows
from tests.settings import ALL_KEYS
from tests.workers import as_role

PATH = "/v1/notifications/webhooks"


@pytest.fixture(autouse=True)
def _as_the_executor(candles):
    with as_role("executor"):
        yield


@pytest.fixture
def paypal(candles):
    return PayPal(candles.connection)


def failure_of(paypal, network, status, **response):
    network.answer(PATH, lambda request, fetch: httpx.Response(status, **response))
    with pytest.raises(errors.PayPalError) as raised:
        paypal.get(PATH)
    return raised.value


def test_a_token_is_kept_for_each_shop_and_renewed_before_it_dies(candles, simulator_url, clock):
    with as_role("web"):
        souq = Cast(simulator_url, "souq")

    def tokens_after_a_call():
        for cast in (candles, souq):
            PayPal(cast.connection).get(PATH)
        return [len(calls(cast, "token")) for cast in (candles, souq)]

    assert tokens_after_a_call() == [1, 1]
    clock.jump(hours=8, minutes=58)
    assert tokens_after_a_call() == [1, 1]
    clock.jump(seconds=70)
    assert tokens_after_a_call() == [2, 2]
    assert {call["status"] for call in candles.paypal.requests()} == {200}


def test_a_dead_token_is_renewed_once_and_the_write_keeps_its_key(candles, paypal):
    path = f"/v2/payments/captures/{candles.paypal.sell()}/refund"
    request = Request(path=path, body={"amount": {"currency_code": "USD", "value": "5.00"}}, request_id="one")
    candles.paypal.arm("refund", "status", status=401)
    paypal.send(request)
    assert [(call["status"], call["request_id"]) for call in calls(candles, "refund")] == [(401, "one"), (201, "one")]

    candles.paypal.arm("refund", "status", status=401, times=None)
    with pytest.raises(errors.BadCredentials):
        paypal.send(request)
    with pytest.raises(errors.NotSignedIn):
        paypal.send(request, renew=False)
    assert (len(calls(candles, "refund")), candles.paypal.refunded()) == (5, ["5.00"])


@pytest.mark.parametrize(
    ("kind", "fault", "error", "hint"),
    [
        ("status", {"status": 400}, errors.Rejected, "refused this with the code INVALID_REQUEST"),
        ("status", {"status": 401}, errors.BadCredentials, "client id and secret"),
        ("status", {"status": 403}, errors.Forbidden, "lacks this feature"),
        ("status", {"status": 404}, errors.Unknown, "does not know this id"),
        ("status", {"status": 429}, errors.TurnedAway, "slow down"),
        *(("status", {"status": status}, errors.Unanswered, "no usable answer") for status in (408, 409, 500)),
        *((kind, {}, errors.Unanswered, "no usable answer") for kind in ("html", "drop", "cut", "unreadable")),
        ("html", {"status": 404}, errors.Unanswered, "no usable answer"),
        ("issue", {"issue": "REFUND_FAILED_INSUFFICIENT_FUNDS"}, errors.Rejected, "balance is too low"),
        ("issue", {"issue": "REFUND_IS_RESTRICTED"}, errors.Rejected, "Only the app that took"),
        ("issue", {"issue": "ORDER_ALREADY_CAPTURED"}, errors.AlreadyDone, "ORDER_ALREADY_CAPTURED"),
        ("issue", {"issue": "DUPLICATE_INVOICE_ID"}, errors.AlreadyDone, "DUPLICATE_INVOICE_ID"),
        ("issue", {"issue": "ORDER_COMPLETION_IN_PROGRESS"}, errors.Unanswered, "no usable answer"),
    ],
)
def test_each_fault_has_its_type_and_its_hint(candles, paypal, kind, fault, error, hint):
    candles.paypal.arm("list_webhooks", kind, times=None, **fault)
    with pytest.raises(errors.PayPalError) as raised:
        paypal.get(PATH)
    assert type(raised.value) is error
    assert hint in render(raised.value.hint)
    assert len(calls(candles, "list_webhooks")) == (2 if error is errors.BadCredentials else 1)


@pytest.mark.parametrize(
    ("status", "error"), [(503, errors.NotSignedIn), (429, errors.TurnedAway), (404, errors.BadCredentials)]
)
def test_a_fault_at_sign_in_is_never_taken_for_the_calls_own(candles, paypal, status, error):
    candles.paypal.arm("token", "status", status=status)
    with pytest.raises(error):
        paypal.get(PATH)
    assert not calls(candles, "list_webhooks")


def test_a_wrong_secret_is_bad_credentials(candles):
    with pytest.raises(errors.BadCredentials) as raised:
        PayPal(reconnect(candles, secret="wrong", sync=False)).get(PATH)
    assert "client id and secret" in render(raised.value.hint)


@pytest.mark.parametrize(
    ("status", "error"), [(403, errors.Forbidden), (404, errors.Unknown), (200, errors.Unanswered)]
)
def test_an_empty_body_is_judged_by_its_status(paypal, network, status, error):
    assert type(failure_of(paypal, network, status)) is error


def test_an_error_keeps_codes_and_no_sentences(paypal, network):
    body = {"name": "USER_BUSINESS_ERROR", "debug_id": "f00d", "details": [{"issue": "Call Layla on 555"}]}
    error = failure_of(paypal, network, 400, json=body)
    assert str(error) == "status 400, issue USER_BUSINESS_ERROR, debug id f00d"


def test_retry_after_is_read_in_both_forms_and_capped(paypal, network):
    def wait(header):
        return failure_of(paypal, network, 429, headers={"Retry-After": header}).retry_after

    assert (wait("7"), wait("86400")) == (timedelta(seconds=7), timedelta(minutes=15))
    assert timedelta(seconds=100) < wait("Tue, 12 Jan 2027 17:02:00 GMT") <= timedelta(seconds=120)
    assert {wait(header) for header in ("", "soon", "-5", "Tue, 12 Jan 2021 17:02:00 GMT")} == {timedelta(0)}


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_is_not_followed(paypal, network, status):
    assert type(failure_of(paypal, network, status, headers={"Location": "/elsewhere"})) is errors.Unanswered
    assert not network.to("/elsewhere")


def test_no_call_is_made_inside_a_transaction(candles, paypal):
    with chain.locked(candles.shop.pk), pytest.raises(RuntimeError, match="inside a transaction"):
        paypal.get(PATH)


def test_live_is_refused_without_the_flag_both_to_connect_and_to_call(candles, network):
    with pytest.raises(NotAllowed):
        reconnect(candles, Environment.LIVE, sync=False)
    with override_settings(ALLOW_LIVE=True):
        connection = reconnect(candles, Environment.LIVE, sync=False)
    with pytest.raises(errors.LiveRefused) as raised:
        PayPal(connection).get(PATH)
    assert "TILLGUARD_ALLOW_LIVE=1" in render(raised.value.hint)
    assert not network.to("/v1/")


def test_web_seals_a_secret_that_only_the_executor_can_open(candles):
    connection = reconnect(candles, secret="a-shops-secret", sync=False)
    assert "a-shops-secret" not in f"{rows(candles, Connection)}{candles.log()}"
    for name in {*keys.ROLE_KEYS["web"], *keys.ROLE_KEYS["planner"]}:
        with pytest.raises(CryptoError):
            SealedBox(PrivateKey(ALL_KEYS[name])).decrypt(bytes.fromhex(connection.sealed_secret))
    assert open_secret(connection) == "a-shops-secret"

    with override_settings(KEYS=keys.generate()), pytest.raises(errors.SecretUnreadable) as raised:
        PayPal(connection).sign_in()
    assert "restore the keys" in render(raised.value.hint)
