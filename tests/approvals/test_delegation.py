"""Approval counts people, whoever stands in for whom."""

from datetime import timedelta

from django.utils import timezone

from approvals.staffing import change_role, remove
from merchants.models import Delegation, Shop
from merchants.roles import Role
from tests.pages.visitor import Visitor, operations
from tests.setup.owners import give_a_second_factor
from tests.workers import work


def policy(approvers="{role: manager}", more=""):
    return f"""
    version: 1
    currencies: [USD]
    {more}
    rules: [{{id: all, when: {{}}, then: needs_approval, approvers: {approvers}}}]
    """


def lends(delegator, delegate, **length):
    until = timezone.now() + timedelta(**(length or {"days": 2}))
    return delegator.post("delegations", {"delegate": delegate.member.user.email, "until": until.isoformat()})


def ends(person, lent):
    return person.call("delete", f"delegations/{lent.json()['id']}")


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_delegate_decides_for_the_delegator_and_gains_nothing_else(candles, capture_id, clock):
    deputy = candles.hire(Role.CLERK, name="Test deputy")
    first, second, third = (candles.clerk.refund(capture_id, amount) for amount in ("60.00", "70.00", "80.00"))
    assert deputy.tries("approve", first).status_code == 403

    assert lends(candles.manager, deputy, hours=2).status_code == 201
    assert operations(Visitor(deputy).card(first)) == ["approve", "reject", "ask", "offer"]
    deputy.does("approve", first)
    deputy.does("reject", second, reason="No")
    assert [deputy.tries("cancel", third).status_code, deputy.post("freeze").status_code] == [403, 403]
    assert refusal(lends(deputy, candles.clerk)) == (403, "delegated_on")
    work()

    page = Visitor(candles.owner).opens(f"actions/{first['id']}").text
    assert "Approved by Test deputy for Test manager" in page
    assert "Test deputy approved it for Test manager." in page
    candles.clerk.refund(capture_id, "55.00")
    assert "Waiting for your approval" in deputy.news()[-1]
    clock.jump(hours=2)
    assert deputy.tries("approve", third).status_code == 403
    assert candles.paypal.refunded() == ["60.00"]


def test_who_may_delegate_to_whom_and_for_how_long(candles, souq):
    unfit = [candles.enlist(), candles.hire(Role.ACCOUNTANT), candles.owner, candles.manager, souq.clerk]
    assert [lends(candles.manager, one).status_code for one in unfit] == [400] * 5
    assert [lends(candles.manager, candles.clerk, days=days).status_code for days in (-1, 61)] == [400, 400]
    far = {"delegate": candles.clerk.member.user.email, "until": "9999-12-31T23:59:59-23:00"}
    assert candles.manager.post("delegations", far).status_code == 400
    assert lends(candles.clerk, candles.hire(Role.CLERK)).status_code == 403

    lent = lends(candles.owner, candles.manager)

    assert refusal(lends(candles.manager, candles.clerk)) == (403, "delegated_on")
    assert refusal(lends(candles.owner, candles.clerk)) == (409, "already_delegated")
    assert [ends(one, lent).status_code for one in (candles.clerk, souq.owner, candles.manager)] == [403, 404, 200]
    assert lends(candles.manager, candles.clerk).status_code == 201
    assert lends(candles.owner, candles.manager).status_code == 400
    assert [len(candles.log(f"delegation.{event}")) for event in ("started", "ended")] == [2, 1]


def test_the_two_are_one_person_even_after_it_ends(candles, capture_id, clock):
    candles.owner.set_policy(policy("{role: manager, count: 2}"))
    deputy, manager = candles.hire(Role.CLERK), candles.manager
    bot = candles.enlist().configure(run_by=manager)
    deputys_bot = candles.enlist("Another").configure(run_by=deputy)
    lends(manager, deputy, hours=1)
    barred = [one.refund(capture_id, "10.00") for one in (manager, deputy, bot, deputys_bot)]
    first, second = (candles.clerk.refund(capture_id, amount) for amount in ("20.00", "30.00"))

    assert {refusal(one.tries("approve", action)) for one in (manager, deputy) for action in barred} == {
        (403, "own_request")
    }
    manager.does("approve", first)
    deputy.does("approve", second)
    assert refusal(deputy.tries("approve", first)) == (409, "already_approved")
    clock.jump(hours=1)
    assert refusal(manager.tries("approve", second)) == (409, "already_approved")
    assert [manager.tries("approve", action).status_code for action in barred] == [403] * 4

    # It was given in time, so it counts although the delegation has run out.
    candles.owner.does("approve", second)
    work()
    assert candles.paypal.refunded() == ["30.00"]


def test_only_an_owners_delegate_gives_an_owners_approval_and_delegating_allows_no_self_approval(candles, capture_id):
    deputy = candles.hire(Role.CLERK)
    candles.owner.set_policy(policy(more="approval: {self_approval: true}"))
    lends(candles.owner, candles.manager)
    own = candles.owner.refund(capture_id, "10.00")
    assert [one.tries("approve", own).status_code for one in (candles.owner, candles.manager)] == [403, 403]

    candles.owner.set_policy(policy("{role: owner}"))
    lends(candles.hire(Role.MANAGER), deputy)
    action = candles.clerk.refund(capture_id, "20.00")
    assert deputy.tries("approve", action).status_code == 403
    candles.manager.does("approve", action)
    work()
    assert candles.paypal.refunded() == ["20.00"]


def test_an_unsent_approval_falls_with_a_delegation_that_is_cut_short(candles, capture_id):
    action, owner = candles.clerk.refund(capture_id, "120.00"), candles.owner.member

    for cut in (
        lambda manager, deputy, lent: ends(manager, lent),
        lambda manager, deputy, lent: change_role(owner=owner, member_id=manager.member.pk, role=Role.CLERK),
        lambda manager, deputy, lent: remove(by=owner, member_id=manager.member.pk),
        lambda manager, deputy, lent: remove(by=owner, member_id=deputy.member.pk),
    ):
        manager, deputy = candles.hire(Role.MANAGER), candles.hire(Role.CLERK)
        lent = lends(manager, deputy)
        assert deputy.does("approve", action)["state"] == "queued"
        with candles.scope():
            cut(manager, deputy, lent)
        assert candles.owner.sees(action)["state"] == "pending_approval"
        assert candles.owner.get("delegations").json()["results"] == []
    assert len(candles.log("delegation.ended")) == 4

    # The executor sees it for itself, should the action have stayed in the queue.
    deputy = candles.hire(Role.CLERK)
    lends(candles.manager, deputy)
    deputy.does("approve", action)
    with candles.scope():
        Delegation.objects.filter(ended_at=None).update(ended_at=timezone.now())
    work()
    assert (candles.owner.sees(action)["state"], candles.paypal.writes()) == ("pending_approval", [])


def test_a_required_second_factor_binds_both_the_delegator_and_the_delegate(candles):
    Shop.objects.update(requires_second_factor=True)
    deputy = Visitor(candles.clerk)
    assert refusal(lends(candles.manager, candles.clerk)) == (403, "second_factor_required")
    assert not deputy.opens("approvals").all(id="second-factor-needed")

    give_a_second_factor(candles.manager.member.user)
    assert lends(candles.manager, candles.clerk).status_code == 201
    assert deputy.opens("approvals").all(id="second-factor-needed")
