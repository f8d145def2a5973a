"""Approving, rejecting, releasing and cancelling."""

import pytest

from approvals.execution.sweeper import sweep
from merchants.models import Member, Shop
from merchants.notifications import unread
from merchants.roles import Role
from tests.cast import codes
from tests.workers import work

TWO_OWNERS = """
version: 1
currencies: [USD]
rules:
  - {id: all, when: {effect: refund}, then: needs_approval, approvers: {role: owner, count: 2}}
"""


@pytest.fixture
def waiting(candles):
    return candles.clerk.refund(candles.sale(), "120.00", reason="the jars arrived broken")


def test_an_approved_refund_is_paid_once(candles, waiting):
    work()
    assert candles.paypal.refunded() == []

    approved = candles.manager.does("approve", waiting, terms_hash=waiting["terms_hash"])
    work()

    done = candles.clerk.sees(waiting)
    (refund,) = candles.paypal.ledger("refund")
    assert (approved["state"], done["state"], done["decision"]) == ("queued", "succeeded", "needs_approval")
    assert (done["paypal_id"], done["result"]["amount"], refund["amount"]) == (refund["id"], "120.00", "120.00")
    events = [entry.type.removeprefix("action.") for entry in candles.log() if entry.subject == waiting["id"]]
    assert " ".join(events) == "proposed decided pending_approval approved decided queued executing sent succeeded"


def test_managers_are_told_and_the_requester_is_not(candles, waiting, mailoutbox):
    work()

    sentence = f"Waiting for your approval: {waiting['summary']}"
    assert (candles.manager.news(), candles.owner.news(), candles.clerk.news()) == ([sentence], [], [])
    assert {mail.to[0] for mail in mailoutbox} == {candles.manager.member.user.email}
    assert f"/s/candles/actions/{waiting['id']}" in mailoutbox[0].body


def test_a_request_that_someone_has_decided_is_no_longer_unread_for_the_others(candles, waiting):
    other = candles.clerk.refund(candles.sale(), "130.00")

    candles.owner.does("approve", waiting)

    with candles.scope():
        assert [one.path for one in unread(candles.manager.member)] == [f"/s/candles/actions/{other['id']}"]


@pytest.mark.parametrize("operation", ["approve", "reject"])
@pytest.mark.parametrize("role", ["clerk", "manager", "owner"])
def test_nobody_decides_their_own_request(candles, role, operation):
    person = getattr(candles, role)
    action = person.refund(candles.sale(), "120.00")

    assert person.tries(operation, action).status_code == 403
    assert person.sees(action)["state"] == "pending_approval"
    (refusal,) = candles.log("request.refused")
    assert (refusal.subject, refusal.data["operation"]) == (action["id"], operation)


def test_an_approval_of_other_terms_is_refused(candles, waiting):
    assert candles.manager.tries("approve", waiting, terms_hash="0" * 64).status_code == 409
    assert candles.clerk.sees(waiting)["state"] == "pending_approval"


@pytest.mark.parametrize(
    ("role", "operation", "state"),
    [("manager", "reject", "rejected"), ("clerk", "cancel", "cancelled"), ("owner", "cancel", "cancelled")],
)
def test_a_request_that_has_ended_cannot_be_approved(candles, waiting, role, operation, state):
    assert getattr(candles, role).does(operation, waiting, reason="No photo")["state"] == state

    assert candles.owner.tries("approve", waiting).status_code == 409
    work()
    assert candles.paypal.writes() == []
    assert candles.log(f"action.{state}")[0].data["reason"] == "No photo"


def test_a_clerk_cannot_cancel_a_colleagues_request(candles, waiting):
    assert candles.hire(Role.CLERK).tries("cancel", waiting).status_code == 403


def test_a_queued_refund_can_be_cancelled_and_a_sent_one_cannot(candles):
    sales = [candles.sale(), candles.sale()]
    stopped, sent = (candles.clerk.refund(sale, amount) for sale, amount in zip(sales, ("10.00", "20.00"), strict=True))
    candles.clerk.does("cancel", stopped)
    work()

    assert candles.clerk.tries("cancel", sent).status_code == 409
    assert candles.paypal.refunded() == ["20.00"]


def test_nobody_can_approve_a_denial(candles):
    denied = candles.clerk.refund(candles.sale("1500.00"), "1200.00")

    assert [candles.owner.tries(name, denied).status_code for name in ("approve", "release")] == [409, 409]


def test_a_request_can_be_approved_until_it_is_24_hours_old(candles, waiting, clock):
    clock.jump(hours=23, minutes=59)
    sweep()

    assert candles.manager.does("approve", waiting)["state"] == "queued"


def test_expiry_is_checked_at_the_click(candles, waiting, clock):
    clock.jump(hours=24, seconds=1)

    assert candles.manager.tries("approve", waiting).status_code == 409
    assert candles.clerk.sees(waiting)["state"] == "expired"
    assert candles.clerk.news() == [f"Expired: {waiting['summary']}"]


def test_the_sweeper_expires_what_nobody_clicks(candles, waiting, clock):
    clock.jump(hours=24, seconds=1)
    sweep()

    assert candles.clerk.sees(waiting)["state"] == "expired"


def test_two_refunds_that_fit_the_cap_only_alone_cannot_both_be_approved(candles):
    sales = [candles.sale("1000.00") for _ in range(3)]
    earlier, first, second = (candles.clerk.refund(sale, "900.00") for sale in sales)
    candles.manager.does("approve", earlier)
    assert second["state"] == "pending_approval"

    outcomes = [candles.manager.does("approve", action) for action in (first, second)]
    work()

    assert [action["state"] for action in outcomes] == ["queued", "denied"]
    assert "There is room again on Wed 13 Jan 12:00" in outcomes[1]["reasons"][-1]["message"]
    assert candles.paypal.refunded() == ["900.00", "900.00"]
    outcomes_heard = [f"Denied: {second['summary']}", f"Done: {earlier['summary']}", f"Done: {first['summary']}"]
    assert sorted(candles.clerk.news()) == sorted(outcomes_heard)


def test_two_refunds_that_fit_the_balance_only_alone_cannot_both_be_approved(candles):
    capture_id = candles.sale("250.00")
    actions = [candles.clerk.refund(capture_id, "150.00") for _ in range(2)]

    assert [candles.manager.does("approve", action)["state"] for action in actions] == ["queued", "denied"]


def test_a_stricter_policy_meets_a_waiting_request_at_the_click(candles, waiting):
    candles.owner.set_policy("{version: 1, currencies: [USD], rules: [{id: none, when: {}, then: deny}]}")

    denied = candles.manager.does("approve", waiting)

    assert (denied["state"], codes(denied), denied["policy_version"]) == ("denied", ["none"], 2)


def test_a_looser_policy_starts_nothing(candles, waiting):
    candles.owner.set_policy("{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: allow}]}")
    sweep()
    work()

    assert candles.clerk.sees(waiting)["state"] == "pending_approval"


def test_approval_counts_people(candles):
    candles.owner.set_policy(TWO_OWNERS)
    action = candles.clerk.refund(candles.sale(), "5.00")

    assert candles.manager.tries("approve", action).status_code == 403
    assert candles.owner.does("approve", action)["state"] == "pending_approval"
    assert candles.owner.tries("approve", action).status_code == 409
    assert candles.hire(Role.OWNER).does("approve", action)["state"] == "queued"


def test_a_first_approval_lapses_when_paypal_shows_something_new(candles):
    candles.owner.set_policy(TWO_OWNERS)
    capture_id = candles.sale()
    action = candles.clerk.refund(capture_id, "5.00")
    candles.owner.does("approve", action)
    candles.paypal.refund_in_dashboard(capture_id, "5.00")
    candles.mirror(capture_id)

    assert candles.hire(Role.OWNER).does("approve", action)["state"] == "pending_approval"
    assert candles.owner.does("approve", action)["state"] == "queued"


def test_under_manual_release_nothing_leaves_until_a_manager_releases_it(candles):
    candles.owner.extend_policy("execution: {release: manual}")
    action = candles.manager.refund(candles.sale(), "120.00")
    assert candles.owner.does("approve", action)["state"] == "awaiting_release"
    work()
    assert candles.paypal.writes() == []

    assert candles.clerk.tries("release", action).status_code == 403
    candles.manager.does("release", action)
    work()

    assert candles.paypal.refunded() == ["120.00"]


def test_a_release_goes_back_for_approval_when_the_approver_has_left(candles):
    candles.owner.extend_policy("execution: {release: manual}")
    action = candles.clerk.refund(candles.sale(), "120.00")
    candles.manager.does("approve", action)
    with candles.scope():
        Member.objects.filter(role=Role.MANAGER).update(is_active=False)

    assert candles.owner.does("release", action)["state"] == "pending_approval"


def test_a_frozen_shop_takes_no_approval_and_keeps_the_request(candles, waiting):
    Shop.objects.update(is_frozen=True)

    assert candles.manager.tries("approve", waiting).status_code == 409
    assert candles.clerk.sees(waiting)["state"] == "pending_approval"
