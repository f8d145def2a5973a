import hashlib
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from merchants.wording import render
from paypal_gateway import errors, mirror, reads, wire, writes
from paypal_gateway.dispute_words import outcome_in_words, reason_in_words, stage_in_words
from paypal_gateway.models import Dispute, DisputeAction, Refund
from tests.paypal_gateway.support import calls, new_reference, poll, published, start_sync, usd
from tests.workers import work

PDF = b"%PDF-1.4\n%%EOF\n"
RECEIPT = {"name": "إيصال v1.2.PDF", "content_type": "application/pdf", "sha256": hashlib.sha256(PDF).hexdigest()}


@pytest.fixture
def dispute(gateway, candles):
    sale = candles.sale("100.00", payer_name="Layla Haddad")
    return gateway.look_up(Dispute, candles.paypal.dispute(sale, message="أين طلبي؟"))


def act(gateway, request, **options):
    assert not request.has_key
    return gateway.store(mirror.store_dispute, wire.Dispute, request, **options)


def test_a_message_is_found_again_and_the_list_never_erases_the_detail(gateway, candles, dispute, network):
    assert (dispute.stage, dispute.state, dispute.buyer_name) == ("INQUIRY", "REQUIRED_ACTION", "Layla Haddad")
    assert render(reason_in_words(dispute.reason)) == "not received"
    assert render(stage_in_words(dispute.stage)) == "inquiry"
    assert dispute.respond_by > timezone.now()
    assert set(dispute.allowed_actions) == set(DisputeAction.values)
    stale = gateway.paypal.get("/v1/customer/disputes")

    sent_at, text = timezone.now(), "It left\r\non Monday."
    answered = act(gateway, writes.send_dispute_message(dispute_id=dispute.paypal_id, message=text))
    assert [(one["by"], one["text"]) for one in answered.messages] == [("BUYER", "أين طلبي؟"), ("SELLER", text)]
    assert answered.has_message(text, since=sent_at)
    assert not answered.has_message(text, since=sent_at + timedelta(minutes=1))
    assert not answered.has_message("أين طلبي؟", since=sent_at)
    assert gateway.followed() == {f"dispute:{dispute.pk}"}

    network.edit("/v1/customer/disputes", lambda page: page.update(stale))
    reads.read_disputes_of(gateway.paypal, dispute.capture_id)
    after = gateway.row(Dispute, dispute.paypal_id)
    assert (after.status, after.respond_by, after.messages) == ("WAITING_FOR_BUYER_RESPONSE", None, answered.messages)


@pytest.mark.usefixtures("without_events")
def test_a_new_message_is_polled_though_the_status_stays(gateway, candles, dispute, clock):
    start_sync(candles)
    poll(clock, hours=20)
    candles.paypal.reply_to_dispute(dispute.paypal_id, "Hello?", notify=False)
    poll(clock)
    after = gateway.row(Dispute, dispute.paypal_id)
    assert (after.status, after.messages[-1]["text"]) == (dispute.status, "Hello?")


def test_an_accepted_offer_shows_what_was_refunded(gateway, candles, dispute):
    reference = new_reference()
    terms = {"amount": usd("15.00"), "note": "Sorry"}
    offered = act(gateway, writes.make_dispute_offer(dispute_id=dispute.paypal_id, reference=reference, **terms))
    assert offered.events_from_offer(usd("15.00"), skipping=0) == ["PROPOSED"]
    assert not offered.events_from_offer(usd("16.00"), skipping=0)
    assert not offered.events_from_offer(usd("15.00"), skipping=1)
    assert (offered.refunded, offered.ended_with_refund) == (None, False)

    refund_id = candles.paypal.answer_offer(dispute.paypal_id, "accept")
    closed = gateway.look_up(Dispute, dispute.paypal_id)
    assert (closed.status, closed.refunded, closed.allowed_actions) == ("RESOLVED", usd("15.00"), [])
    assert gateway.look_up(Refund, refund_id).invoice_id == reference


def test_an_accepted_claim_is_not_taken_for_a_failure_when_the_next_read_fails(gateway, candles, dispute):
    reference = new_reference()
    request = writes.accept_claim(dispute_id=dispute.paypal_id, note=None, reference=reference)
    candles.paypal.arm("get_dispute", "status", status=429)
    with pytest.raises(errors.Unanswered):
        act(gateway, request)

    closed = reads.read_dispute(gateway.paypal, dispute.paypal_id)
    assert (closed.ended_with_refund, closed.refunded) == (True, usd("100.00"))
    assert render(outcome_in_words(closed.outcome)) == "decided for the buyer"
    with pytest.raises(errors.Rejected) as refused:
        gateway.send(request)
    assert "does not allow that" in render(refused.value.hint)
    assert [(row["amount"], row["invoice_id"]) for row in candles.paypal.ledger("refund")] == [("100.00", reference)]


def test_evidence_goes_only_with_the_very_files_that_it_names(gateway, candles, dispute, network):
    sent_at, kind = timezone.now(), dispute.requested_evidence[0]
    request = writes.provide_dispute_evidence(
        dispute_id=dispute.paypal_id,
        evidence_type=kind,
        notes="سُلّم",
        tracking_number="1Z999",
        carrier="Naqel",
        files=[RECEIPT],
    )
    before = len(network.requests)
    for contents in ({}, {RECEIPT["sha256"]: PDF + b" "}):
        with pytest.raises(errors.WrongFile):
            gateway.send(request, contents=contents)
    assert len(network.requests) == before

    answered = act(gateway, request, contents={RECEIPT["sha256"]: PDF})
    (held,) = (one for one in answered.evidence if one["by"] == Dispute.SHOP)
    assert (held["files"], held["tracking"]) == (["1-v1-2.pdf"], [{"carrier": "Naqel", "number": "1Z999"}])
    assert PDF in network.requests[before].read()
    assert answered.has_evidence(kind, "سُلّم", since=sent_at)
    assert not answered.has_evidence("RETURN_POLICY", "سُلّم", since=sent_at)


def test_a_dispute_found_by_its_payment_is_read_in_full_once(gateway, candles):
    sale = candles.sale()
    dispute_id = candles.paypal.dispute(sale)
    for _ in range(2):
        reads.read_disputes_of(gateway.paypal, sale)
    work()
    assert gateway.row(Dispute, dispute_id).messages
    assert len(calls(candles, "get_dispute")) == 1


def test_paypals_published_disputes_are_readable():
    for name in ("created", "created--ppra214", "resolved", "created--2019-11"):
        dispute = wire.Dispute.read(published(f"events/customer.dispute.{name}.djpaypal")["resource"])
        assert dispute.capture_id
    assert dispute.seller_response_due_date == datetime(2016, 7, 10, 20, 38, 52, tzinfo=UTC)
