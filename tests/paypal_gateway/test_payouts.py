from datetime import timedelta

import pytest
from django.utils import timezone

from merchants.money import Money
from merchants.wording import render
from paypal_gateway import errors, mirror, reads, wire, writes
from paypal_gateway.models import Payout, PayoutItem
from paypal_gateway.refusals import hint_for
from paypal_gateway.selectors import items_of, made_with
from tests.paypal_gateway.support import calls, new_reference, poll, published, start_sync, usd
from tests.shared import shared_path
from tests.workers import work


def batch(*receivers, reference=None):
    lines = [writes.PayoutLine(receiver=f"{name}@example.com", amount=usd("18.00"), note="شكرًا") for name in receivers]
    return writes.create_payout(lines=lines, reference=reference or new_reference())


def pay(gateway, request):
    return gateway.store(mirror.store_payout, wire.Payout, request)


def stand(cast, **standings):
    for name, standing in standings.items():
        cast.paypal.set_receiver(f"{name}@example.com", standing)


def states(payout):
    return [item.status for item in items_of(payout)]


def test_a_batch_is_read_page_by_page_and_an_unclaimed_item_is_cancelled(gateway, candles, monkeypatch):
    monkeypatch.setattr("paypal_gateway.reads.payouts.PAGE_SIZE", 2)
    stand(candles, nobody="unregistered", broken="failing")
    accepted = pay(gateway, batch("courier", "nobody", "broken"))
    assert (accepted.status, accepted.has_all_items, states(accepted)) == ("PENDING", False, [])

    work()
    payout = reads.read_payout(gateway.paypal, accepted.paypal_id)
    paid, unclaimed, failed = items = items_of(payout)
    assert (payout.status, payout.has_all_items, payout.amount) == ("SUCCESS", True, usd("54.00"))
    assert [(item.position, item.status, item.is_in_flight) for item in items] == [
        (0, "SUCCESS", False),
        (1, "UNCLAIMED", True),
        (2, "FAILED", False),
    ]
    assert (paid.receiver, paid.amount, paid.fee) == ("courier@example.com", usd("18.00"), usd("0.25"))
    assert "returns after 30 days" in render(hint_for(unclaimed.error))
    assert "another address" in render(hint_for(failed.error))
    assert gateway.followed() == {f"payout:{payout.pk}"}

    cancel = writes.cancel_payout_item(payout_item_id=unclaimed.paypal_id)
    answer = wire.PayoutItem.read(gateway.send(cancel))
    assert mirror.store_payout_item(payout, answer, read_at=timezone.now()).status == "RETURNED"
    assert f"payoutitem:{unclaimed.pk}" in gateway.followed()
    assert not cancel.has_key
    with pytest.raises(errors.AlreadyDone):
        gateway.send(cancel)
    with pytest.raises(errors.Rejected) as refused:
        gateway.send(writes.cancel_payout_item(payout_item_id=paid.paypal_id))
    assert "Only an unclaimed item" in render(refused.value.hint)


def test_after_a_lost_answer_a_repeat_gives_the_first_batch_and_pays_once(gateway, candles):
    reference = new_reference()
    request = batch("courier", "designer", reference=reference)
    assert request.replay_window == timedelta(days=29)
    candles.paypal.arm("create_payout", "drop", when="after")
    with pytest.raises(errors.Unanswered):
        gateway.send(request)
    # Neither of these may pass for "nothing was paid".
    for status in (404, 429):
        candles.paypal.arm("get_payout", "status", status=status)
        with pytest.raises(errors.Unanswered):
            gateway.send(request)

    payout = pay(gateway, request)
    assert made_with(Payout, gateway.connection, reference) == payout
    assert (payout.has_all_items, states(payout)) == (True, ["SUCCESS", "SUCCESS"])
    assert [row["amount"] for row in candles.paypal.ledger("payout")] == ["18.00", "18.00"]


def test_an_event_finds_a_batch_whose_answer_was_lost_and_a_later_reversal(gateway, candles, clock):
    start_sync(candles)
    reference = new_reference()
    gateway.send(batch("courier", reference=reference))
    poll(clock)
    payout = made_with(Payout, gateway.connection, reference)
    assert states(payout) == ["SUCCESS"]
    candles.paypal.move_payout_item(items_of(payout)[0].paypal_id, "REVERSED")
    poll(clock)
    assert states(payout) == ["REVERSED"]


@pytest.mark.usefixtures("without_events")
def test_with_no_events_a_batch_is_watched_while_an_item_is_in_flight(gateway, candles, clock):
    start_sync(candles)
    stand(candles, nobody="unregistered", held="on_hold")
    payout = pay(gateway, batch("nobody", "held"))
    poll(clock)
    assert states(payout) == ["UNCLAIMED", "ONHOLD"]
    unclaimed, held = items_of(payout)
    for item in (unclaimed, held):
        candles.paypal.move_payout_item(item.paypal_id, "SUCCESS", notify=False)
        poll(clock, hours=4)
    assert states(payout) == ["SUCCESS", "SUCCESS"]

    before = len(calls(candles, "get_payout"))
    poll(clock, hours=4)
    assert len(calls(candles, "get_payout")) == before

    candles.paypal.move_payout_item(held.paypal_id, "REVERSED", notify=False)
    poll(clock, times=2)
    assert states(payout) == ["SUCCESS", "REVERSED"]
    assert len(calls(candles, "get_payout")) == before + 1


def test_an_item_is_looked_up_with_its_batch(gateway, candles):
    gateway.send(batch("courier"))
    (row,) = candles.paypal.ledger("payout")
    assert gateway.look_up(PayoutItem, row["id"]).payout.paypal_id == row["payout_batch_id"]
    assert gateway.look_up(Payout, "NOSUCHBATCH01") is None


def test_a_batch_that_cannot_be_paid_is_refused_in_plain_words(gateway, candles):
    candles.paypal.arm("create_payout", "issue", issue="INSUFFICIENT_FUNDS")
    with pytest.raises(errors.Rejected) as refused:
        gateway.send(batch("courier"))
    assert "balance is too low" in render(refused.value.hint)
    mixed = [writes.PayoutLine(receiver="a@example.com", amount=Money(100, currency)) for currency in ("USD", "EUR")]
    with pytest.raises(ValueError, match="one currency"):
        writes.create_payout(lines=mixed, reference=new_reference())


def test_paypals_published_items_and_batches_are_readable():
    files = sorted(shared_path("paypal/events").glob("payment.payouts*.json"))
    assert len(files) == 12
    for file in files:
        resource = published(f"events/{file.stem}")["resource"]
        if "batch_header" in resource:
            assert wire.Payout.read(resource).header.id == resource["batch_header"]["payout_batch_id"]
        else:
            assert wire.PayoutItem.read(resource).status == resource["transaction_status"]
