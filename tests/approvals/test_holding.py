"""When sending again would be a risk, the executor only reads, and people decide."""

import pytest

from tests.approvals.looking import attention, state
from tests.workers import work

HOLD = "execution: {on_uncertain: hold}"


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
