"""Exactly once, whatever PayPal answers. The simulator's ledger is the judge."""

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from approvals.execution.sweeper import sweep
from approvals.selectors import needing_attention
from merchants.jobs.scheduling import Queue
from merchants.models import Job
from paypal_gateway import mirror, wire
from paypal_gateway.sync.scheduling import resume_all
from tests.cast import codes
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
HOLD = "execution: {on_uncertain: hold}"


@pytest.fixture
def capture_id(candles):
    return candles.sale(custom_id="1042")


@pytest.fixture
def refund(candles, capture_id):
    """Queued, and not yet picked up."""
    return candles.clerk.refund(capture_id, "30.00")


def state(cast, action):
    return cast.clerk.sees(action)["state"]


def attention(cast):
    with cast.scope():
        return [str(action.pk) for action in needing_attention()]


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


def test_only_the_app_that_took_a_payment_may_be_able_to_refund_it(candles, clock):
    capture_id = candles.paypal.sell(other_app=True, refundable=False)
    action = candles.clerk.refund(capture_id, "30.00")
    work()

    assert state(candles, action) == "failed"
    assert "Only the app that took this payment" in candles.clerk.sees(action)["notice"]["message"]

    refund_id = candles.paypal.refund_in_dashboard(capture_id, "30.00")
    resume_all()
    clock.jump(hours=4)
    work()

    assert refund_id in candles.clerk.sees(action)["notice"]["message"]
    assert (attention(candles), candles.clerk.news()[-1]) == ([], f"Done outside Tillguard: {action['summary']}")


@pytest.mark.parametrize(
    ("replay", "is_held"),
    [
        ({"kind": "issue", "issue": "REFUND_AMOUNT_EXCEEDED"}, True),
        ({"kind": "status", "status": 403}, True),
        ({"kind": "status", "status": 429}, False),
    ],
)
def test_no_answer_to_a_replay_makes_an_uncertain_action_fail(candles, refund, clock, replay, is_held):
    candles.paypal.arm("refund", "drop")
    candles.paypal.arm("refund", times=None, **replay)

    clock.run(12)

    assert state(candles, refund) == "uncertain"
    assert (len(candles.paypal.writes()) == 2) is is_held
    assert len(candles.owner.news()) == is_held


def test_a_refund_is_not_doubled_even_when_paypal_forgets_the_key_and_hides_the_refund(candles, clock):
    action = candles.clerk.refund(candles.sale(other_app=True), "30.00")
    candles.paypal.arm("refund", "drop", when="after")
    candles.paypal.arm("refund", "forget_keys", times=None)

    clock.run(10)

    assert (state(candles, action), candles.paypal.refunded()) == ("uncertain", ["30.00"])


def test_past_the_safe_window_only_a_person_may_resend(candles, refund, clock):
    candles.paypal.arm("refund", "drop")
    work()
    clock.jump(hours=5)
    clock.run(3)
    assert (candles.clerk.sees(refund)["notice"]["code"], len(candles.paypal.writes())) == ("too_late", 1)

    assert candles.clerk.tries("resend", refund).status_code == 403
    candles.manager.does("resend", refund)
    work()

    assert (state(candles, refund), candles.paypal.refunded()) == ("succeeded", ["30.00"])


def test_people_are_told_when_paypal_stays_silent_past_the_window(candles, refund, clock):
    candles.paypal.arm("refund", "drop")
    work()
    candles.paypal.arm("*", "status", status=503, times=None)
    clock.jump(hours=5)

    clock.run(10)

    assert candles.owner.news() == [f"The outcome is not known, and a person has to look: {refund['summary']}"]


@pytest.mark.parametrize(
    ("fault", "held_as", "operation"),
    [
        ({"kind": "drop"}, "uncertain", "resend"),
        ({"kind": "status", "status": 429}, "awaiting_release", "release"),
        ({"kind": "status", "status": 401}, "awaiting_release", "release"),
    ],
)
def test_under_hold_nothing_is_resent_unless_a_person_says_so(candles, refund, clock, fault, held_as, operation):
    candles.owner.extend_policy(HOLD)
    candles.paypal.arm("refund", **fault)
    clock.run(20)
    assert (state(candles, refund), len(candles.paypal.writes()), attention(candles)) == (held_as, 1, [refund["id"]])

    candles.manager.does(operation, refund)
    clock.run(2)

    assert (state(candles, refund), candles.paypal.refunded()) == ("succeeded", ["30.00"])


def test_a_persons_word_is_good_for_one_resend(candles, refund, clock):
    candles.owner.extend_policy(HOLD)
    candles.paypal.arm("refund", "drop", times=None)
    clock.run(3)

    candles.manager.does("resend", refund)
    clock.run(20)

    assert len(candles.paypal.writes()) == 2


def test_under_hold_paypals_record_still_settles_it(candles, refund, clock):
    candles.owner.extend_policy(HOLD)
    candles.paypal.arm("refund", "drop", when="after")

    clock.run(2)

    assert (state(candles, refund), len(candles.paypal.writes())) == ("succeeded", 1)


def test_a_record_that_does_not_match_the_terms_is_no_success(candles, capture_id, refund, clock, just_before_sending):
    body = {"amount": {"currency_code": "USD", "value": "31.00"}, "invoice_id": refund["id"]}
    just_before_sending(lambda: candles.paypal.as_another_caller(f"/v2/payments/captures/{capture_id}/refund", body))

    clock.run(10)

    seen = candles.clerk.sees(refund)
    assert (seen["state"], seen["notice"]["code"], candles.paypal.refunded()) == ("uncertain", "mismatch", ["31.00"])
    assert candles.manager.tries("resend", refund).status_code == 409
    assert len(candles.log("action.held")) == 1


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
    assert bool(candles.clerk.news()) is (outcome == "fail")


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


def test_a_dispute_that_the_decision_did_not_know_stops_the_refund(candles, capture_id):
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "250.00"))
    candles.paypal.dispute(capture_id, notify=False)
    work()

    assert (state(candles, action), codes(candles.clerk.sees(action))[0]) == ("denied", "dispute")
    assert candles.paypal.writes() == []


def test_a_refund_made_elsewhere_voids_the_approval(candles, capture_id):
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "120.00"))
    candles.paypal.refund_in_dashboard(capture_id, "120.00", notify=False)
    work()
    seen = candles.clerk.sees(action)
    assert (seen["state"], seen["notice"]["code"], candles.paypal.writes()) == (
        "pending_approval",
        "news_at_paypal",
        [],
    )
    assert f"$120.00 of payment {capture_id} was refunded outside Tillguard." in candles.owner.news()

    candles.manager.does("approve", action)
    work()

    assert candles.paypal.refunded() == ["120.00", "120.00"]


def test_a_refund_that_paypal_does_not_list_yet_needs_a_person_to_look(candles):
    capture_id = candles.sale(other_app=True)
    action = candles.clerk.refund(capture_id, "30.00")
    candles.paypal.refund_in_dashboard(capture_id, "30.00")
    work()

    assert (state(candles, action), codes(candles.clerk.sees(action))) == (
        "pending_approval",
        ["unlisted_refund", "refund-repeat"],
    )


def test_where_disputes_cannot_be_read_a_small_refund_needs_approval(candles, refund):
    candles.paypal.configure(features={"disputes": False})
    work()
    seen = candles.clerk.sees(refund)
    assert (seen["state"], codes(seen)[0]) == ("pending_approval", "disputes_unreadable")
    assert "cannot read disputes" in seen["reasons"][0]["message"]

    candles.manager.does("approve", refund)
    work()

    assert candles.paypal.refunded() == ["30.00"]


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


@pytest.mark.parametrize("news", ["refund", "dispute"])
def test_news_since_the_first_send_holds_the_replay_for_a_person(candles, clock, news):
    capture_id = candles.sale("2000.00")
    action = candles.manager.does("approve", candles.clerk.refund(capture_id, "900.00"))
    candles.paypal.arm("refund", "drop")
    work()
    if news == "refund":
        candles.paypal.refund_in_dashboard(capture_id, "900.00", notify=False)
    else:
        candles.paypal.dispute(capture_id, notify=False)

    clock.run(10)
    assert (candles.clerk.sees(action)["notice"]["code"], len(candles.paypal.writes())) == ("news_at_paypal", 1)

    candles.manager.does("resend", action)
    work()
    assert len(candles.paypal.writes()) == 2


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


def test_the_requester_hears_when_a_queued_refund_is_denied_after_all(candles, capture_id, refund):
    candles.paypal.dispute(capture_id, notify=False)
    work()

    assert candles.clerk.news() == [f"Denied: {refund['summary']}"]
