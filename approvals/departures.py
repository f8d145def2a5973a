"""What becomes of delegations and unsent actions when a member is removed, demoted or revoked."""

from django.urls import reverse
from django.utils import timezone

from approvals import phrases, states
from approvals.alerts.waiting import call_approvers
from approvals.catalogue import WRITE_TOOLS
from approvals.decisions.deciding import expiry
from approvals.models import Action, Signoff
from approvals.people import approvals_given, standing_approvers
from approvals.selectors import actions
from approvals.states import State
from approvals.transitions import move
from audit import chain
from audit.chain import Actor, Personal
from merchants.delegations import running
from merchants.models import Delegation
from merchants.notifications import notify


def withdraw_what_no_longer_stands(*, shop_id: str, actor: Actor) -> None:
    """Call it in the transaction of the change. The executor checks the same again before every send."""
    with chain.locked(shop_id):
        for delegation in running():
            if not delegation.is_honoured:
                cut_short(delegation, actor=actor)
        for action in actions().filter(state__in=states.CANCELLABLE).order_by("created_at"):
            _withdraw_lapsed_approvals(action)
            tool = WRITE_TOOLS.get(action.tool)
            is_approved = action.state in {State.AWAITING_RELEASE, State.QUEUED}
            if tool and not action.requester.can(tool.permission):
                move(
                    action,
                    State.CANCELLED,
                    actor=actor,
                    notice={"code": "requester", "message": phrases.REQUESTER_GONE()},
                )
            elif is_approved and len(standing_approvers(action)) < action.approvals_needed:
                notice = {"code": "approver_gone", "message": phrases.APPROVER_GONE()}
                expires_at = expiry(action.policy_version, now=timezone.now())
                move(action, State.PENDING_APPROVAL, actor=actor, notice=notice, expires_at=expires_at)
            else:
                call_approvers(action)


def cut_short(delegation: Delegation, *, actor: Actor) -> None:
    """The caller holds the lock, and then withdraws what no longer stands."""
    delegation.ended_at = timezone.now()
    delegation.save(update_fields=["ended_at"])
    names = {"delegator": Personal(delegation.delegator.name), "delegate": Personal(delegation.delegate.name)}
    chain.record(delegation.shop_id, "delegation.ended", actor=actor, data={"delegation": delegation.pk} | names)
    others = [one for one in (delegation.delegator, delegation.delegate) if one.actor != actor]
    notify(members=others, message=phrases.DELEGATION_ENDED(), path=reverse("delegation", args=[delegation.shop_id]))


def _withdraw_lapsed_approvals(action: Action) -> None:
    """For good, so that a later delegation or promotion does not bring one back."""
    lapsed = [one.member for one in approvals_given(action) if not one.reaches(action.approver_role)]
    if lapsed:
        action.signoffs.filter(kind=Signoff.Kind.APPROVED, member__in=lapsed).update(stands=False)
