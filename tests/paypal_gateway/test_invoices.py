import uuid
from datetime import date

import httpx
import pytest
from django.utils import timezone

from merchants.wording import render
from paypal_gateway import errors, mirror, reads, wire, writes
from paypal_gateway.invoice_numbers import number_for, reference_of
from paypal_gateway.models import Invoice, Payment
from paypal_gateway.selectors import made_with
from tests.paypal_gateway.support import calls, new_reference, poll, start_sync, statuses, usd

DUE = date(2027, 6, 1)


def draft(reference=None):
    terms = {"amount": usd("80.00"), "description": "شموع", "recipient": "buyer@example.com", "due_date": DUE}
    return writes.create_invoice(**terms, reference=reference or new_reference())


def write(gateway, request):
    return gateway.store(mirror.store_invoice, wire.Invoice, request)


def test_a_number_fits_paypal_and_gives_its_reference_back():
    for value in (0, 2**128 - 1, 0x9F1C2B7A5D3E4F608A7B6C5D4E3F2A1B):
        reference = str(uuid.UUID(int=value))
        assert (len(number_for(reference)), reference_of(number_for(reference))) == (25, reference)
    assert {reference_of(number) for number in ("", "0001", "Z" * 25, "٠" * 25)} == {""}


def test_an_invoice_is_sent_reminded_of_and_paid_in_parts(gateway, candles, clock):
    start_sync(candles)
    made = write(gateway, draft())
    invoice_id = made.paypal_id
    assert (made.status, made.amount, made.due_date, made.description) == ("DRAFT", usd("80.00"), DUE, "شموع")
    assert not made.is_overdue(date(2027, 6, 2))

    sent_at = timezone.now()
    sent = write(gateway, writes.send_invoice(invoice_id=invoice_id, note="Thank you"))
    assert (sent.status, sent.recipient) == ("SENT", "buyer@example.com")
    assert invoice_id in sent.payer_url
    assert (sent.is_overdue(DUE), sent.is_overdue(date(2027, 6, 2))) == (False, True)
    assert not sent.was_reminded(since=sent_at)

    clock.jump(minutes=1)
    reminded_at, reminder = timezone.now(), writes.remind_of_invoice(invoice_id=invoice_id)
    assert not reminder.has_key
    assert write(gateway, reminder).was_reminded(since=reminded_at)
    clock.jump(minutes=1)
    later = timezone.now()
    assert not gateway.row(Invoice, invoice_id).was_reminded(since=later)
    mirror.note_reminder(gateway.connection, invoice_id, sent_at=later)
    assert gateway.row(Invoice, invoice_id).was_reminded(since=later)

    capture_id = candles.paypal.pay_invoice(invoice_id, amount="30.00")
    poll(clock)
    part = gateway.row(Invoice, invoice_id)
    assert (part.status, part.paid, part.due) == ("PARTIALLY_PAID", usd("30.00"), usd("50.00"))
    assert gateway.row(Payment, part.capture_ids[0]).paypal_id == capture_id
    with pytest.raises(errors.Rejected) as refused:
        gateway.send(writes.cancel_invoice(invoice_id=invoice_id))
    assert "has been paid" in render(refused.value.hint)


def test_after_a_lost_answer_the_invoice_is_found_by_its_number_and_not_made_twice(gateway, candles):
    reference = new_reference()
    assert reads.find_invoice(gateway.paypal, reference) is None
    candles.paypal.arm("create_invoice", "drop", when="after")
    with pytest.raises(errors.Unanswered):
        gateway.send(draft(reference))
    with pytest.raises(errors.AlreadyDone):
        gateway.send(draft(reference))
    found = reads.find_invoice(gateway.paypal, reference)
    assert found.amount == usd("80.00")
    assert made_with(Invoice, gateway.connection, reference) == found
    assert len(candles.paypal.effects("create_invoice")) == 1


def test_a_link_a_202_and_a_204_each_give_the_invoice(gateway, network):
    def without_prefer(request, fetch):
        del request.headers["Prefer"]
        return fetch()

    def accepted(request, fetch):
        fetch().read()
        return httpx.Response(202)

    network.answer("/v2/invoicing/invoices", without_prefer)
    invoice_id = write(gateway, draft()).paypal_id
    network.answer(f"/v2/invoicing/invoices/{invoice_id}/send", accepted)
    assert write(gateway, writes.send_invoice(invoice_id=invoice_id)).status == "SENT"
    cancelled = write(gateway, writes.cancel_invoice(invoice_id=invoice_id))
    assert (cancelled.status, cancelled.due) == ("CANCELLED", usd("0"))


@pytest.mark.usefixtures("without_events")
def test_with_no_events_the_list_finds_invoices_and_their_late_payment(gateway, candles, clock, network):
    unpaid, deleted = (gateway.send(draft())["id"] for _ in range(2))
    gateway.send(writes.send_invoice(invoice_id=unpaid))
    start_sync(candles)
    network.answer(f"/v2/invoicing/invoices/{deleted}", lambda *_: httpx.Response(404, json={}))
    poll(clock, minutes=2)
    assert statuses(candles, Invoice) == {unpaid: "SENT", deleted: "DELETED"}

    network.restore()
    poll(clock, days=8)
    before = len(calls(candles, "get_invoice"))
    poll(clock, hours=7)
    assert len(calls(candles, "get_invoice")) == before
    candles.paypal.pay_invoice(unpaid, notify=False)
    poll(clock, minutes=6)
    assert statuses(candles, Invoice)[unpaid] == "PAID"
