"""Tracking, balances, a checkout's buyer, and what an idle shop costs."""

from collections import Counter
from datetime import timedelta

import httpx
import pytest
from django.utils import timezone

from merchants.money import Money
from merchants.wording import render
from paypal_gateway import errors, mirror, wire, writes
from paypal_gateway.models import Feed, Shipment
from paypal_gateway.selectors import balances
from paypal_gateway.sync.freshness import feed_state
from paypal_gateway.sync.scheduling import read_now
from tests.paypal_gateway.support import new_reference, poll, progress_of, start_sync, usd
from tests.workers import work

SELDOM = ("/v2/invoicing/invoices", "/v1/catalogs/products", "/v1/billing/plans", "/v1/reporting/balances")


def test_trackers_add_up_and_a_refusal_inside_a_200_is_a_refusal(gateway, candles):
    sale = candles.sale()
    assert gateway.look_up(Shipment, sale) is None
    gateway.send(writes.add_tracker(capture_id=sale, tracking_number="A-1", carrier="أرامكس"))
    assert gateway.look_up(Shipment, sale).trackers == [{"number": "A-1", "carrier": "ARAMEX", "status": "SHIPPED"}]
    second = writes.add_tracker(capture_id=sale, tracking_number="B/2 {x}")
    shipment = gateway.store(mirror.store_shipment, wire.Shipment, second)
    assert [shipment.has_tracker(number) for number in ("A-1", "B/2 {x}", "C")] == [True, True, False]

    with pytest.raises(errors.Rejected) as refused:
        gateway.send(writes.add_tracker(capture_id="NOSUCHCAPTURE0001", tracking_number="1"))
    assert refused.value.status == 200
    assert "does not know this id" in render(refused.value.hint)


def test_balances_are_kept_per_currency_with_their_sign_and_time(gateway, candles, clock, network):
    candles.paypal.deposit("40.00")
    candles.paypal.deposit("500", "JPY")
    start_sync(candles)
    assert [row.available for row in balances(gateway.connection)] == [Money(500, "JPY"), usd("40.00")]

    stale = (timezone.now() - timedelta(hours=2)).replace(microsecond=0)
    owed = [{"total_balance": {"currency_code": code, "value": "-3.00"}} for code in ("RUB", "USD")]
    network.edit(SELDOM[-1], lambda answer: answer.update(balances=owed, last_refresh_time=stale.isoformat()))
    clock.jump(seconds=11)
    read_now(gateway.connection, Feed.BALANCES)
    work()
    shown = [(row.amount, row.as_of) for row in balances(gateway.connection)]
    assert shown == [(Money(0, "JPY"), stale), (Money(-300, "USD"), stale)]
    assert feed_state(gateway.connection, Feed.BALANCES).as_of == stale


def test_an_account_without_these_features_is_seldom_asked_and_works_on(gateway, candles, clock, network):
    for path in SELDOM:
        network.answer(path, lambda *_: httpx.Response(403))
    start_sync(candles)
    poll(clock, times=3, minutes=1)
    asked = Counter(request.url.path for request in network.requests)
    assert [asked[path] for path in SELDOM] == [1, 1, 1, 1]
    assert "lacks this feature" in render(feed_state(gateway.connection, Feed.INVOICES).problem)
    assert (progress_of(candles).is_done, progress_of(candles).problem) == (True, None)


def test_a_checkout_names_its_buyer_and_knows_when_its_link_ends(gateway):
    terms = {"amount": usd("36.00"), "description": "Tapers", "reference": new_reference()}
    request = writes.create_order(**terms, buyer_email="buyer@example.com")
    assert request.body["payment_source"]["paypal"]["email_address"] == "buyer@example.com"
    order = gateway.store(mirror.store_order, wire.Order, request)
    assert order.expires_at - order.created_at == timedelta(hours=3)
