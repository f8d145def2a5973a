"""A shop with no public address."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from merchants.models import Job
from paypal_gateway.models import Dispute, Order, Payment, Refund
from paypal_gateway.sync.scheduling import resume_all
from tests.cast import codes
from tests.paypal_gateway.support import SEARCH, ago, calls, capture, order, poll, reconnect, rows, start_sync, statuses
from tests.workers import work


@pytest.mark.usefixtures("without_events")
def test_an_approved_order_is_captured_with_nobody_present(polled, clock):
    order_id = order(polled)
    poll(clock)
    polled.paypal.approve(order_id)
    poll(clock, times=3)
    assert [row["amount"] for row in polled.paypal.ledger("capture")] == ["30.00"]
    assert statuses(polled, Order) == {order_id: "COMPLETED"}
    assert not calls(polled, "create_webhook")


@pytest.mark.usefixtures("without_events")
def test_an_abandoned_order_is_read_ever_less_often_until_it_expires(polled, clock):
    order_id = order(polled)
    poll(clock, hours=2)
    before = len(calls(polled, "get_order"))
    poll(clock, times=5, minutes=1)
    assert len(calls(polled, "get_order")) == before

    poll(clock, hours=2)
    shown = polled.clerk.post("tools/get_order", {"order_id": order_id}).json()
    assert (shown["status"], shown["approval_url"]) == ("EXPIRED", None)
    poll(clock, hours=2)
    assert len(calls(polled, "get_order")) == before + 1


def test_the_event_list_brings_a_sale_that_search_does_not_show_yet(polled, clock):
    polled.paypal.arm("search", "lag", seconds=3 * 3600, times=None)
    sale = polled.paypal.sell(payer_name="Layla Haddad")
    poll(clock, times=3)
    assert capture(polled, sale)["third_party"]["payer_name"] == "Layla Haddad"
    assert len(calls(polled, "get_capture")) == 1


@pytest.mark.parametrize("was_read_directly", [True, False])
def test_a_dashboard_refund_with_no_event_counts_and_the_owners_are_told_once(candles, clock, was_read_directly):
    sale = candles.paypal.sell("100.00", created_at=ago(days=60), notify=False)
    if was_read_directly:
        candles.mirror(sale)
    start_sync(candles)
    candles.paypal.refund_in_dashboard(sale, "70.00", notify=False)
    poll(clock, times=3)

    shown = capture(candles, sale)
    assert (shown["status"], shown["refundable"]) == ("PARTIALLY_REFUNDED", "30.00")
    assert "balance" in codes(candles.clerk.refund(sale, "31.00"))
    assert candles.owner.news() == [f"$70.00 of payment {sale} was refunded outside Tillguard."]


def test_our_own_refund_in_search_is_not_counted_again(polled, clock):
    sale = polled.sale("100.00")
    polled.clerk.refund(sale, "20.00")
    work()
    poll(clock, times=2)
    assert (capture(polled, sale)["refundable"], polled.paypal.refunded()) == ("80.00", ["20.00"])
    assert polled.owner.news() == []


def test_another_apps_sale_arrives_late_and_its_refund_made_there_is_matched(polled, clock):
    sale = polled.paypal.sell("100.00", payer_name="Omar Saleh", other_app=True, refundable=False)
    poll(clock, hours=2)
    assert statuses(polled, Payment) == {}
    poll(clock, hours=2)
    action = polled.clerk.refund(sale, "20.00")
    work()
    assert polled.clerk.sees(action)["state"] == "failed"
    assert "Only the app that took this payment" in polled.clerk.get(f"actions/{action['id']}").text

    polled.paypal.refund_in_dashboard(sale, "20.00")
    poll(clock, times=2, hours=2)
    shown = capture(polled, sale)
    assert (shown["status"], shown["refundable"]) == ("PARTIALLY_REFUNDED", "80.00")
    assert shown["third_party"]["payer_name"] == "Omar Saleh"
    assert sum("outside Tillguard" in news for news in polled.owner.news()) == 1


@pytest.mark.parametrize("letter", ["P", "D", "V"])
def test_a_stale_row_never_overrules_a_direct_read_and_causes_one_more(polled, clock, network, letter):
    sale = polled.sale(notify=False)

    def make_stale(page):
        for row in page["transaction_details"]:
            row["transaction_info"]["transaction_status"] = letter

    network.edit(SEARCH, make_stale)
    poll(clock, times=3)
    assert statuses(polled, Payment) == {sale: "COMPLETED"}
    assert len(calls(polled, "get_capture")) == 2


@pytest.mark.parametrize(("outcome", "status"), [("complete", "COMPLETED"), ("fail", "DECLINED")])
def test_an_old_pending_capture_is_read_until_it_settles(candles, clock, outcome, status):
    sale = candles.paypal.sell(status="PENDING", created_at=ago(days=10), notify=False)
    start_sync(candles)
    poll(clock)
    assert statuses(candles, Payment) == {sale: "PENDING"}
    candles.paypal.post(f"captures/{sale}/settle", outcome=outcome, notify=False)
    poll(clock, hours=4)
    assert statuses(candles, Payment) == {sale: status}


def test_a_pending_refund_that_fails_with_no_event_frees_the_amount(polled, clock):
    sale = polled.sale("100.00")
    polled.paypal.arm("refund", "pending")
    action = polled.clerk.refund(sale, "20.00")
    poll(clock)
    assert capture(polled, sale)["refundable"] == "80.00"
    refund_id = polled.clerk.sees(action)["paypal_id"]
    polled.paypal.post(f"refunds/{refund_id}/settle", outcome="fail", notify=False)
    poll(clock, times=2)
    assert statuses(polled, Refund) == {refund_id: "FAILED"}
    assert (capture(polled, sale)["refundable"], polled.clerk.sees(action)["state"]) == ("100.00", "failed")


def test_a_dispute_with_no_event_stops_refunds_until_it_closes(polled, clock):
    sale = polled.sale()
    polled.paypal.arm("list_disputes", "lag", seconds=300, times=None)
    dispute = polled.paypal.dispute(sale, notify=False)
    poll(clock, times=2, minutes=3)
    assert "dispute" in codes(polled.clerk.refund(sale, "5.00"))

    polled.paypal.post(f"disputes/{dispute}/resolve", outcome="RESOLVED_SELLER_FAVOUR", notify=False)
    poll(clock)
    assert statuses(polled, Dispute) == {dispute: "RESOLVED"}


def test_a_reversal_with_no_event_leaves_nothing_to_refund(candles, clock):
    sale = candles.paypal.sell(created_at=ago(days=60), notify=False)
    start_sync(candles)
    candles.paypal.post(f"captures/{sale}/reverse", notify=False)
    poll(clock)
    assert capture(candles, sale)["refundable"] == "0.00"


def test_an_object_that_we_cannot_read_is_given_up(polled, clock, network):
    sale = polled.paypal.sell()
    network.edit(f"/v2/payments/captures/{sale}", lambda answer: answer["amount"].update(currency_code="RUB"))
    poll(clock, times=3, minutes=2)
    assert len(calls(polled, "get_capture")) == 1


def test_a_poll_that_finds_nothing_new_writes_only_its_own_place(polled, clock):
    polled.paypal.refund_in_dashboard(polled.paypal.sell(payer_phone="+15550100123", note="x" * 200), "5.00")
    polled.paypal.refund_in_dashboard(polled.paypal.sell(notify=False), "5.00", notify=False)
    polled.paypal.sell(notify=False)
    polled.paypal.dispute(polled.paypal.sell())
    polled.paypal.sell(status="PENDING")
    order(polled)
    poll(clock, times=2)

    with CaptureQueriesContext(connection) as queries:
        poll(clock, times=2)
    writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert {sql.split('"')[1] for sql in writes} == {"paypal_gateway_cursor", "merchants_job", "django_q_ormq"}


def test_polling_stops_when_the_connection_is_replaced(polled, clock):
    order(polled)
    poll(clock)
    reconnect(polled, sync=False)
    before = len(polled.paypal.requests())
    poll(clock, hours=2)
    assert (len(polled.paypal.requests()), rows(polled, Job)) == (before, [])


def test_resuming_starts_every_shop_and_can_be_repeated(candles, souq):
    sales = [cast.paypal.sell(notify=False, created_at=ago(days=30)) for cast in (candles, souq)]
    for _ in range(2):
        resume_all()
        work()
    assert [list(statuses(cast, Payment)) for cast in (candles, souq)] == [[sale] for sale in sales]
    assert len(calls(candles, "search")) == 8
