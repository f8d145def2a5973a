from paypal_gateway.models import Dispute, Payout, Refund
from tests.back_office.billing import answer, done, read, usd
from tests.back_office.disputes import hear_of
from tests.paypal_gateway.support import poll, start_sync
from tests.workers import work

THIS_WEEK = {"start_date": "2027-01-11"}


def totals(cast, kind, **period):
    result = read(cast, "get_totals", kind=kind, **period or THIS_WEEK)
    return {name: result[name] for name in ("completed", "pending", "unconfirmed") if result[name]}


def test_sales_and_refunds_are_summed_by_currency_and_the_shops_day_whoever_made_them(candles, clock):
    paypal = candles.paypal
    old = paypal.sell("200.00", created_at="2027-01-05T12:00:00Z")
    paypal.refund_in_dashboard(old, "1.00", created_at="2027-01-11T04:59:00Z")  # Still Sunday in New York.
    paypal.refund_in_dashboard(old, "2.00", created_at="2027-01-11T05:00:00Z")
    paypal.refund_in_dashboard(paypal.sell("60.00", "EUR"), "7.00")
    first, second = paypal.sell("80.00"), paypal.sell("40.00")
    assert "has not given all of its records" in answer(candles, "get_totals", kind="refunds")
    start_sync(candles)
    done(candles, "create_refund", capture_id=first, amount="10.00", currency="USD")
    paypal.arm("refund", "pending")
    done(candles, "create_refund", capture_id=second, amount="4.00", currency="USD", ends="submitted")
    poll(clock, 2)

    assert answer(candles, "get_totals", kind="refunds", **THIS_WEEK).startswith(
        "Refunded from 11 January 2027 to 12 January 2027: €7.00 and $12.00. "
        "Still pending, and not in that sum: $4.00. "
        "PayPal's records are read up to Tue 12 Jan 12:00"
    )
    assert totals(candles, "refunds", end_date="2027-01-10") == {"completed": [usd("1.00")]}
    assert totals(candles, "sales") == {"completed": [{"amount": "60.00", "currency": "EUR"}, usd("120.00")]}
    assert answer(candles, "get_totals", kind="sales", start_date="2025-01-01").endswith("may be missing.")
    backwards = {"kind": "sales", "start_date": "2027-01-12", "end_date": "2027-01-11"}
    assert candles.clerk.post("tools/get_totals", backwards).status_code == 400


def test_a_refund_counts_once_from_its_sending_until_paypal_lists_it(candles, clock):
    dispute_id = candles.paypal.dispute(candles.sale("25.00"))
    done(candles, "accept_dispute_claim", dispute_id=dispute_id)
    assert totals(candles, "refunds") == {"completed": [usd("25.00")]}

    ruled = candles.paypal.dispute(candles.sale("100.00"))
    candles.paypal.post(f"disputes/{ruled}/resolve", outcome="RESOLVED_BUYER_FAVOUR")
    hear_of(candles, ruled)
    assert totals(candles, "refunds") == {"completed": [usd("125.00")]}

    candles.paypal.arm("refund", "drop", when="after")
    candles.clerk.refund(candles.sale(), "9.00")
    work()
    assert totals(candles, "refunds") == {"completed": [usd("125.00")], "unconfirmed": [usd("9.00")]}

    start_sync(candles)
    poll(clock, 2)
    assert len(read(candles, "list_transactions")["results"]) == 6
    assert totals(candles, "refunds") == {"completed": [usd("134.00")]}


def test_payouts_count_item_by_item(candles, clock):
    candles.paypal.set_receiver("designer@example.com", "unregistered")
    candles.paypal.set_receiver("tools@example.com", "failing")
    amounts = {"courier@example.com": "18.00", "designer@example.com": "30.00", "tools@example.com": "5.00"}
    items = [{"recipient": recipient, "amount": amount} for recipient, amount in amounts.items()]
    done(candles, "create_payout", currency="USD", items=items, ends="submitted")
    clock.run(3)

    assert totals(candles, "payouts") == {"completed": [usd("18.00")], "pending": [usd("30.00")]}


def test_the_balance_says_how_old_it_is_or_why_it_is_missing(candles, clock):
    candles.paypal.configure(features={"transaction_search": False})
    candles.paypal.deposit("75.00")
    candles.paypal.deposit("20.00", "EUR")
    start_sync(candles)
    assert answer(candles, "get_balance").startswith("PayPal has not given the balance yet. ")
    assert "enable" in read(candles, "get_balance")["hint"]

    candles.paypal.configure(features={"transaction_search": True})
    clock.jump(seconds=11)
    read(candles, "get_balance")
    work()
    assert answer(candles, "get_balance") == (
        "The PayPal balance is €20.00 and $75.00. "
        "This is PayPal's figure for Tue 12 Jan 12:00; it can be up to 3 hours behind."
    )


def test_a_balance_can_be_negative(candles):
    candles.paypal.refund_in_dashboard(candles.paypal.sell("100.00"), "100.00")
    start_sync(candles)

    (total,) = read(candles, "get_balance")["total"]
    assert total["amount"].startswith("-")
    assert f"is minus ${total['amount'][1:]}." in answer(candles, "get_balance")


def test_a_disputes_refund_is_not_guessed_where_paypal_lists_it(candles):
    dispute_id = candles.paypal.dispute(candles.sale("80.00"))
    terms = {"dispute_id": dispute_id, "amount": "30", "currency": "USD", "note": "Sorry."}
    done(candles, "make_dispute_offer", **terms, ends="submitted")
    hear_of(candles, candles.paypal.answer_offer(dispute_id, "accept"), Refund)
    hear_of(candles, dispute_id)

    with candles.scope():
        Dispute.objects.update(refunded_minor=None)  # PayPal need not say how much.
        assert totals(candles, "refunds") == {"completed": [usd("30.00")]}
        Dispute.objects.update(refunded_minor=3000)
        Refund.objects.update(status="FAILED")
        assert totals(candles, "refunds") == {}


def test_a_batch_counts_from_its_acceptance_until_paypal_denies_it(candles, clock):
    candles.paypal.arm("create_payout", "pending")
    candles.paypal.arm("get_payout", "status", status=503, times=None)
    items = [{"recipient": "courier@example.com", "amount": "18.00"}]
    done(candles, "create_payout", currency="USD", items=items, ends="submitted")
    assert totals(candles, "payouts") == {"unconfirmed": [usd("18.00")]}

    candles.paypal.recover()
    clock.run(5)
    assert totals(candles, "payouts") == {"pending": [usd("18.00")]}
    with candles.scope():
        Payout.objects.update(status="DENIED")
    assert totals(candles, "payouts") == {}
