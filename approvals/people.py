"""Whose approval counts."""

from dataclasses import dataclass

from approvals.access import active_policy
from approvals.models import Action, Signoff
from merchants.models import Member
from merchants.roles import Permission, Role
from merchants.selectors import members_who_can


@dataclass(frozen=True)
class Bench:
    """Who can approve in the shop, and whether an owner may stand in for a missing person."""

    members: list[Member]
    allows_self_approval: bool


def read_bench() -> Bench:
    return Bench(members_who_can(Permission.APPROVE), active_policy().self_approval)


def counts_as_approver(member: Member, *, action: Action, role: str) -> bool:
    if member.pk == action.requester_id:
        return member.role == Role.OWNER and member.can(Permission.APPROVE) and _needs_its_requester(action)
    if member.pk == action.stands_for_id:
        return False
    return member.can(Permission.APPROVE) and (role != Role.OWNER or member.role == Role.OWNER)


def possible_approvers(action: Action) -> list[Member]:
    """Besides the requester."""
    members = action.bench.members if action.bench else members_who_can(Permission.APPROVE)
    others = (member for member in members if member.pk != action.requester_id)
    return [member for member in others if counts_as_approver(member, action=action, role=action.approver_role)]


def standing_approvers(action: Action) -> list[Member]:
    """Those who approved these terms, and still could."""
    approvals = Signoff.objects.filter(
        action=action, kind=Signoff.Kind.APPROVED, stands=True, terms_hash=action.terms_hash
    )
    members = (approval.member for approval in approvals.select_related("member__user"))
    return [member for member in members if counts_as_approver(member, action=action, role=action.approver_role)]


def approvers_lacking(action: Action) -> int:
    """How many more people the shop would need, if everyone who could approve did."""
    lacking = max(action.approvals_needed - len(possible_approvers(action)), 0)
    return 0 if lacking == 1 and counts_as_approver(action.requester, action=action, role=Role.OWNER) else lacking


def _needs_its_requester(action: Action) -> bool:
    return (action.bench or read_bench()).allows_self_approval and len(
        possible_approvers(action)
    ) + 1 == action.approvals_needed
