"""Exactly once, whatever PayPal answers. The simulator's ledger is the judge."""

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from approvals.execution.sweeper import sweep
from merchants.jobs.scheduling import Queue
from merchants.models import Job
from paypal_gateway import mirror, wire
from tests.approvals.looking import attention, state
from tests.workers import work

PASSING_FAULTS = [
    {"kind": "status", "status": 500},
    {"kind": "status", "status": 503},
    {"kind": "status", "status": 409},
    {"kind": "status", "status": 408},
    {"kind": "drop"},
    {"kind": "html"},
    {"kind": "html", "status": 200},
    {"kind": "html", "status": 403},
    {"kind": "cut"},
    {"kind": "unreadable"},
]


def test_the_request_takes_its_keys_from_the_action_and_keeps_the_stores_reference(candles, capture_id, refund):
    second = candles.manager.does("approve", candles.clerk.refund(capture_id, "30.00"))
    work()

    sent = {call["request_id"]: call["body"] for call in candles.paypal.writes()}
    assert sent == {
        action["id"]: {
            "amount": {"currency_code": "USD", "value": "30.00"},
            "invoice_id": action["id"],
            "custom_id": "1042",
        }
        for action in (refund, second)
    }
    assert candles.paypal.refunded() == ["30.00", "30.00"]


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("fault", PASSING_FAULTS, ids=lambda fault: "-".join(map(str, fault.values())))
def test_a_spoiled_answer_is_uncertain_and_ends_in_one_refund(candles, refund, clock, fault, when):
    candles.paypal.arm("refund", when=when, **fault)
    work()
    assert state(candles, refund) == "uncertain"

    clock.run(2)

    assert (state(candles, refund), candles.paypal.refunded()) == ("succeeded", ["30.00"])
    assert {call["request_id"] for call in candles.paypal.writes()} == {refund["id"]}


@pytest.mark.parametrize("operation", ["*", "refund", "get_capture", "list_disputes"])
def test_an_action_ends_within_ten_seconds_of_paypal_recovering(candles, refund, clock, operation):
    candles.paypal.arm(operation, "status", status=503, times=None)
    clock.run(50)
    assert candles.paypal.refunded() == []
    assert len([call for call in candles.paypal.requests() if call["status"] == 503]) < 12

    candles.paypal.recover()
    clock.run(10)

    assert (state(candles, refund), candles.paypal.refunded()) == ("succeeded", ["30.00"])


def test_retry_after_is_respected_and_a_429_is_not_uncertain(candles, refund, clock):
    candles.paypal.arm("refund", "status", status=429, retry_after=30)
    clock.run(20)
    sweep()
    work()
    assert (state(candles, refund), len(candles.paypal.writes())) == ("queued", 1)

    clock.run(11)

    assert candles.paypal.refunded() == ["30.00"]


def test_a_dead_token_is_renewed(candles, refund):
    candles.paypal.arm("refund", "status", status=401)
    work()

    assert (state(candles, refund), candles.paypal.refunded()) == ("succeeded", ["30.00"])


def test_a_refusal_is_a_failure_with_a_hint_and_is_not_repeated(candles, refund, clock):
    candles.paypal.arm("refund", "issue", issue="REFUND_FAILED_INSUFFICIENT_FUNDS")
    clock.run(10)

    failed = candles.clerk.sees(refund)
    assert (failed["state"], failed["notice"]["code"]) == ("failed", "REFUND_FAILED_INSUFFICIENT_FUNDS")
    assert "added funds" in failed["notice"]["message"]
    assert (len(candles.paypal.writes()), attention(candles)) == (1, [refund["id"]])
    assert candles.clerk.news() == [f"Failed: {refund['summary']}"]

    candles.manager.does("dismiss", refund)
    assert attention(candles) == []


def test_wrong_credentials_fail_before_anything_is_sent(candles, refund, clock):
    candles.paypal.configure(client_secret="rotated-elsewhere")
    candles.paypal.arm("get_capture", "status", status=401)
    work()

    assert "client id and secret" in candles.clerk.sees(refund)["notice"]["message"]
    assert (state(candles, refund), candles.paypal.writes()) == ("failed", [])


@pytest.mark.parametrize(
    ("outcome", "ends_as", "left"), [("complete", "succeeded", "220.00"), ("fail", "failed", "250.00")]
)
def test_a_pending_refund_stays_reserved_and_is_polled(candles, capture_id, refund, clock, outcome, ends_as, left):
    def refundable():
        return candles.clerk.post("tools/get_capture", {"capture_id": capture_id}).json()["refundable"]

    candles.paypal.arm("refund", "pending")
    work()
    clock.jump(days=2)
    work()
    assert (state(candles, refund), refundable(), attention(candles)) == ("submitted", "220.00", [refund["id"]])

    candles.paypal.post(f"refunds/{candles.clerk.sees(refund)['paypal_id']}/settle", outcome=outcome, notify=False)
    clock.jump(minutes=15)
    work()

    assert (state(candles, refund), refundable()) == (ends_as, left)
    assert [news.split(":")[0] for news in candles.clerk.news()] == ["Failed" if outcome == "fail" else "Done"]


def test_a_completed_refund_that_paypal_later_shows_as_failed_is_reversed(candles, capture_id, refund):
    work()
    refund_id = candles.clerk.sees(refund)["paypal_id"]
    # The simulator never takes back a completed refund, so this is PayPal's answer as the mirror would be given it.
    answer = {"id": refund_id, "status": "FAILED", "amount": {"currency_code": "USD", "value": "30.00"}}

    with candles.scope():
        mirror.store_refund(candles.connection, wire.Refund.read(answer), read_at=timezone.now())
    work(Queue.DECIDER)

    assert (state(candles, refund), attention(candles)) == ("reversed", [refund["id"]])
    assert candles.clerk.post("tools/get_capture", {"capture_id": capture_id}).json()["refundable"] == "250.00"
    assert candles.owner.news() == [f"Reversed at PayPal: {refund['summary']}"]


def test_the_sweeper_rebuilds_lost_work_from_the_action_rows(candles, refund):
    checking = candles.clerk.refund(candles.paypal.sell(), "5.00")
    OrmQ.objects.all().delete()
    with candles.scope():
        Job.objects.all().delete()
    work()
    assert candles.paypal.refunded() == []

    sweep()
    work()

    assert [state(candles, action) for action in (refund, checking)] == ["succeeded", "succeeded"]


def test_an_outage_before_the_first_send_is_logged_once_and_can_be_cancelled(candles, refund, clock):
    candles.paypal.arm("*", "status", status=503, times=None)
    before = len(candles.log())

    clock.run(40)

    assert [entry.type for entry in candles.log()[before:]] == ["action.delayed"]
    assert candles.clerk.does("cancel", refund)["state"] == "cancelled"


def test_replays_slow_down_when_writes_have_failed_for_ten_minutes(candles, refund, clock):
    candles.paypal.arm("refund", "status", status=503, times=None)
    work()
    clock.jump(minutes=11)

    clock.run(60)

    assert len(candles.paypal.writes()) == 2
