from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from merchants.jobs.scheduling import Queue
from merchants.wording import render
from paypal_gateway.models import Dispute, Payment, Refund
from paypal_gateway.simulator.api import reporting
from paypal_gateway.sync import polling
from paypal_gateway.sync.scheduling import resume_all
from tests.paypal_gateway.support import (
    SEARCH,
    ago,
    calls,
    capture,
    poll,
    progress_of,
    reconnect,
    rows,
    start_sync,
    statuses,
)
from tests.workers import run_next, work


def old_sale(cast, days, amount="100.00", **details):
    return cast.paypal.sell(amount, created_at=ago(days=days), notify=False, **details)


def old_refund(cast, capture_id, days, amount):
    return cast.paypal.refund_in_dashboard(capture_id, amount, created_at=ago(days=days), notify=False)


def test_a_new_connection_reads_180_days_newest_first_and_shows_its_progress(candles, monkeypatch):
    monkeypatch.setattr(polling, "_SLICE_SECONDS", 0)
    sales = [old_sale(candles, days) for days in (1, 20, 60, 120, 179)]
    old_sale(candles, 181)
    reconnect(candles)
    seen = [progress_of(candles)]
    while run_next(Queue.EXECUTOR):
        seen.append(progress_of(candles))

    assert list(statuses(candles, Payment)) == sales
    percents = [state.percent for state in seen]
    assert percents == sorted(percents)
    assert (percents[0], percents[-1]) == (0, 100)
    assert len(set(percents)) > 5
    assert all(state.is_done == (state.percent == 100) for state in seen)
    assert timezone.now() - seen[-1].as_of < timedelta(seconds=10)
    assert [call["status"] for call in calls(candles, "search")] == [200] * 7


def test_a_row_gives_the_buyer_the_items_and_the_order_number_with_no_further_call(candles):
    buyer = {"payer_name": "ليلى حداد", "payer_email": "layla@example.com", "payer_phone": "+966501234567"}
    items = [{"name": "Amber jar", "quantity": 2, "unit_amount": "45.00"}]
    sale = old_sale(candles, 40, invoice_id="WC-1042", custom_id="1042", note="A gift", items=items, **buyer)
    start_sync(candles)

    wanted = buyer | {"invoice_id": "WC-1042", "custom_id": "1042", "note": "A gift"}
    wanted["items"] = [{"name": "Amber jar", "quantity": "2"}]
    assert capture(candles, sale)["third_party"] == wanted
    assert not calls(candles, "get_capture")
    found = candles.clerk.post("tools/find_payments", {"query": "Layla 0501234567 #1042"}).json()
    assert ([one["capture_id"] for one in found["results"]], found["is_complete"]) == ([sale], True)
    assert capture(candles, candles.mirror(sale))["third_party"] == wanted


@pytest.mark.parametrize("refunded_days_ago", [99, 2], ids=["read after its sale", "read before its sale"])
def test_past_refunds_give_the_status_and_the_balance_and_alarm_nobody(candles, refunded_days_ago):
    whole, part, untouched = (old_sale(candles, 100) for _ in range(3))
    for sale, amount in [(whole, "60.00"), (whole, "40.00"), (part, "30.00")]:
        old_refund(candles, sale, refunded_days_ago, amount)
    start_sync(candles)

    assert statuses(candles, Payment) == {whole: "REFUNDED", part: "PARTIALLY_REFUNDED", untouched: "COMPLETED"}
    assert [capture(candles, sale)["refundable"] for sale in (whole, part, untouched)] == ["0.00", "70.00", "100.00"]
    assert candles.owner.news() == []


def test_past_disputes_are_in_by_the_time_it_is_done(candles):
    sales = [old_sale(candles, 30) for _ in range(12)]
    for sale in sales:
        candles.paypal.dispute(sale, created_at=ago(days=9), notify=False)
    reconnect(candles)
    while not progress_of(candles).is_done:
        assert run_next(Queue.EXECUTOR)
    assert {row["capture_id"] for row in rows(candles, Dispute)} == set(sales)


def test_a_window_with_too_many_rows_is_split_and_each_part_is_paged(candles, monkeypatch):
    monkeypatch.setattr(reporting, "MAX_ROWS", 5)
    monkeypatch.setattr("paypal_gateway.sync.statement.PAGE_SIZE", 2)
    sales = {old_sale(candles, days / 2) for days in [*range(1, 10), *range(40, 52)]}
    start_sync(candles)

    assert set(statuses(candles, Payment)) == sales
    assert progress_of(candles).is_done
    searches = calls(candles, "search")
    assert any(call["status"] == 400 for call in searches)
    assert any(call["query"]["page"] == "2" for call in searches)


def test_it_goes_on_from_its_page_after_a_worker_dies(candles, clock, network, monkeypatch):
    monkeypatch.setattr("paypal_gateway.sync.statement.PAGE_SIZE", 2)
    sales = {old_sale(candles, 50) for _ in range(6)}

    def die_on_the_third_page(request, fetch):
        if request.url.params["page"] == "3":
            raise SystemExit
        return fetch()

    network.answer(SEARCH, die_on_the_third_page)
    with pytest.raises(SystemExit):
        start_sync(candles)
    assert (len(statuses(candles, Payment)), progress_of(candles).is_done) == (4, False)

    network.restore()
    resume_all()
    poll(clock)
    assert set(statuses(candles, Payment)) == sales
    assert progress_of(candles).is_done
    assert [call["query"]["page"] for call in calls(candles, "search")].count("2") == 1


SPOILED = {
    "unknown currency": {"transaction_amount": {"currency_code": "RUB", "value": "100.00"}},
    "no date": {"transaction_initiation_date": "soon"},
    "no id": {"transaction_id": None},
    "the shop's own purchase": {"transaction_amount": {"currency_code": "USD", "value": "-100.00"}},
    "a bank deposit": {"transaction_event_code": "T0300"},
}


@pytest.mark.parametrize("change", SPOILED.values(), ids=SPOILED)
def test_a_row_that_is_no_readable_sale_does_not_stop_the_rest(candles, network, change):
    first, spoiled, last = (old_sale(candles, days) for days in (52, 51, 50))

    def spoil(page):
        for row in page["transaction_details"]:
            if row["transaction_info"]["transaction_id"] == spoiled:
                row["transaction_info"] |= change
        page["transaction_details"].insert(0, "not a row")

    network.edit(SEARCH, spoil)
    start_sync(candles)
    assert list(statuses(candles, Payment)) == [first, last]
    assert progress_of(candles).is_done


def test_sales_after_paypals_last_refresh_are_read_once_it_catches_up(candles, clock):
    sale = old_sale(candles, 0.5)
    candles.paypal.arm("search", "lag", seconds=20 * 3600, times=None)
    start_sync(candles)
    state = progress_of(candles)
    assert (statuses(candles, Payment), state.is_done, state.problem) == ({}, True, None)
    assert state.as_of < timezone.now() - timedelta(hours=19)

    candles.paypal.recover()
    poll(clock)
    assert list(statuses(candles, Payment)) == [sale]


def test_a_start_after_the_last_refresh_is_no_problem_and_loses_nothing(polled, clock):
    as_of = progress_of(polled).as_of
    polled.paypal.arm("search", "lag", seconds=20 * 3600, times=None)
    sale = polled.paypal.sell(notify=False)
    poll(clock, hours=10)
    assert calls(polled, "search")[-1]["status"] == 404
    assert (progress_of(polled).as_of, progress_of(polled).problem) == (as_of, None)

    polled.paypal.recover()
    poll(clock)
    assert list(statuses(polled, Payment)) == [sale]


def test_an_app_without_transaction_search_is_told_so_until_it_has_it(candles, clock):
    sale = old_sale(candles, 50)
    candles.paypal.configure(features={"transaction_search": False})
    start_sync(candles)
    state = progress_of(candles)
    assert not state.is_done
    assert "Transaction Search is not enabled" in render(state.problem)
    assert "not enabled" in candles.clerk.post("tools/find_payments", {"query": "Layla"}).json()["hint"]

    candles.paypal.configure(features={"transaction_search": True})
    poll(clock)
    state = progress_of(candles)
    assert (list(statuses(candles, Payment)), state.is_done, state.problem) == ([sale], True, None)


def test_an_app_without_disputes_still_finishes(candles):
    candles.paypal.configure(features={"disputes": False})
    start_sync(candles)
    assert progress_of(candles).is_done
    assert not candles.connection.can_read_disputes


def test_passing_faults_only_delay_it(candles, clock):
    sale = old_sale(candles, 90)
    refund = old_refund(candles, sale, 50, "5.00")
    for kind, fault in [("status", {"status": 503}), ("html", {}), ("cut", {}), ("status", {"status": 429})]:
        candles.paypal.arm("search", kind, **fault)
    start_sync(candles)
    assert progress_of(candles).problem
    poll(clock, times=3)
    assert (list(statuses(candles, Refund)), progress_of(candles).is_done) == ([refund], True)


def test_a_long_outage_is_caught_up_in_windows_that_paypal_accepts(polled, clock):
    clock.jump(days=70)
    sales = [old_sale(polled, days) for days in (65, 35, 1)]
    work()
    assert list(statuses(polled, Payment)) == sales
    for call in calls(polled, "search"):
        start, end = (datetime.fromisoformat(call["query"][name]) for name in ("start_date", "end_date"))
        assert end - start <= timedelta(days=31)
