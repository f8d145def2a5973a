from unittest.mock import patch

import pytest
from django.core.cache import cache, caches
from django.core.cache.backends import locmem

from merchants.models import Member
from merchants.roles import Role
from tests.pages.visitor import Visitor, operations, state
from tests.workers import work

PASSWORD = "a long enough secret"


def policy(*, allowed=True, approvers="{role: owner}"):
    return f"""
    version: 1
    currencies: [USD]
    approval: {{self_approval: {allowed}}}
    rules: [{{id: all, when: {{}}, then: needs_approval, approvers: {approvers}}}]
    """


@pytest.fixture
def owner(candles):
    cache.clear()
    candles.owner.member.user.set_password(PASSWORD)
    candles.owner.member.user.save()
    candles.owner.set_policy(policy())
    yield Visitor(candles.owner)
    cache.clear()


def test_an_owner_approves_their_own_request_with_the_password_and_the_log_marks_it(candles, owner, capture_id):
    action = candles.owner.refund(capture_id, "30.00")

    for password, problem in [("", "Give your password"), ("wrong", "not your password")]:
        refused = owner.presses("approve", owner.card(action), password=password)
        assert (refused.status, problem in refused.text) == (403, True)
    assert state(owner.card(action)) == "pending_approval"
    owner.presses("approve", owner.card(action), password=PASSWORD)
    work()

    assert candles.owner.sees(action)["state"] == "succeeded"
    assert candles.log("action.approved")[0].data["self_approved"] is True
    assert [entry.data["code"] for entry in candles.log("request.refused")] == ["password_required", "wrong_password"]
    assert "because the password was wrong" in owner.opens("audit").text
    page = owner.opens(f"actions/{action['id']}").text
    assert "Self-approved by" in page
    assert "approved their own request" in page


def test_guessing_the_password_is_cut_short(candles, owner, capture_id):
    card = owner.card(candles.owner.refund(capture_id, "30.00"))

    statuses = []
    for password in [*"abcde", PASSWORD]:
        # As though each try reached a process of its own, which shares only the database.
        with patch.dict(locmem._caches, clear=True), patch.dict(locmem._expire_info, clear=True):
            del caches["default"]
            statuses.append(owner.presses("approve", card, password=password).status)

    assert statuses == [403] * 5 + [429]


def test_it_needs_the_policys_leave_and_nobody_else_to_ask(candles, capture_id):
    candles.owner.set_policy(policy(allowed=False))
    action, visitor = candles.owner.refund(capture_id, "30.00"), Visitor(candles.owner)
    assert candles.owner.tries("approve", action).status_code == 403
    assert "Owners missing: 1" in visitor.card(action).text

    candles.owner.set_policy(policy())
    assert "your account has none" in visitor.card(action).text
    assert operations(visitor.card(action)) == ["cancel"]

    second = candles.hire(Role.OWNER)
    assert candles.owner.tries("approve", action).status_code == 403
    with candles.scope():
        Member.objects.filter(pk=second.member.pk).update(is_active=False)
    assert candles.owner.does("approve", action)["state"] == "queued"

    candles.owner.set_policy(policy(allowed=False))
    work()
    assert candles.owner.sees(action)["state"] == "pending_approval"


def test_of_two_approvals_the_owner_gives_only_the_last_and_a_manager_never_their_own(candles, capture_id):
    candles.owner.set_policy(policy(approvers="{count: 2}"))
    own, managers = candles.owner.refund(capture_id, "1.00"), candles.manager.refund(capture_id, "2.00")

    assert candles.owner.tries("approve", own).status_code == 403
    candles.manager.does("approve", own)
    assert candles.owner.does("approve", own)["state"] == "queued"
    candles.owner.does("approve", managers)
    assert candles.manager.tries("approve", managers).status_code == 403
