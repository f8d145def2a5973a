"""What becomes of unsent actions when a member is removed, demoted or revoked."""

from django.utils import timezone

from approvals import phrases, states
from approvals.catalogue import WRITE_TOOLS
from approvals.decisions.deciding import expiry
from approvals.people import standing_approvers
from approvals.selectors import actions
from approvals.states import State
from approvals.transitions import move
from audit import chain
from audit.chain import Actor


def withdraw_what_no_longer_stands(*, shop_id: str, actor: Actor) -> None:
    """Call it in the transaction of the change. The executor checks the same again before every send."""
    with chain.locked(shop_id):
        for action in actions().filter(state__in=states.CANCELLABLE).order_by("created_at"):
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
