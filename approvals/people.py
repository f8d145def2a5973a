"""Whose approval counts."""

from approvals.models import Action, Signoff
from merchants.models import Member
from merchants.roles import Permission, Role
from merchants.selectors import members_who_can


def counts_as_approver(member: Member, *, action: Action, role: str) -> bool:
    senior_enough = role != Role.OWNER or member.role == Role.OWNER
    return member.can(Permission.APPROVE) and senior_enough and member.pk != action.requester_id


def possible_approvers(action: Action) -> list[Member]:
    members = members_who_can(Permission.APPROVE)
    return [member for member in members if counts_as_approver(member, action=action, role=action.approver_role)]


def standing_approvers(action: Action) -> list[Member]:
    """Those who approved these terms, and still could."""
    approvals = Signoff.objects.filter(
        action=action, kind=Signoff.Kind.APPROVED, stands=True, terms_hash=action.terms_hash
    )
    members = (approval.member for approval in approvals.select_related("member__user"))
    return [member for member in members if counts_as_approver(member, action=action, role=action.approver_role)]
