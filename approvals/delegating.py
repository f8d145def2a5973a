"""Lending the power to decide on requests, for a stated time."""

from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals import phrases
from approvals.alerts.waiting import call_approvers
from approvals.departures import cut_short, withdraw_what_no_longer_stands
from approvals.selectors import actions
from approvals.states import State
from audit import chain
from audit.chain import Personal
from audit.format import timestamp
from merchants.delegations import delegations, held_by, running
from merchants.errors import Conflict, NotAllowed, NotFound, invalid_field
from merchants.models import Delegation, Member
from merchants.notifications import notify
from merchants.proof import require_second_factor
from merchants.roles import Permission, Role
from merchants.selectors import owners, people
from merchants.services import logging_refusals

LONGEST = timedelta(days=60)
# Anyone higher has the power already, and would only lose the right to approve the delegator's requests.
_MAY_STAND_IN_FOR: dict[str, set[str]] = {Role.MANAGER: {Role.CLERK}, Role.OWNER: {Role.CLERK, Role.MANAGER}}


def possible_delegates(member: Member) -> list[Member]:
    busy = {pk for pair in running().values_list("delegator", "delegate") for pk in pair}
    lower = people().filter(role__in=_MAY_STAND_IN_FOR.get(member.role, ())).exclude(pk__in=busy)
    return [one for one in lower if one.can(Permission.ASK)]


def delegate(*, member: Member, to: str, until: datetime) -> Delegation:
    """`to` is the delegate's email address. Nobody is in two delegations at once, so there are no chains."""
    with logging_refusals(member, operation="delegate"), chain.locked(member.shop_id):
        member, now = people().get(pk=member.pk), timezone.now()
        if held_by(member):
            raise NotAllowed("delegated_on", _("You stand in for someone else, and a delegate cannot delegate."))
        member.require(Permission.APPROVE)
        require_second_factor(member)
        if running().filter(delegator=member).exists():
            raise Conflict("already_delegated", _("You have a delegate already. End that delegation first."))
        chosen = next((one for one in possible_delegates(member) if one.user.email == to.strip().lower()), None)
        if chosen is None:
            problem = _("Choose a clerk, or as an owner a manager, who is in no other delegation.")
            raise invalid_field("delegate", problem)
        if not now < until <= now + LONGEST:
            raise invalid_field("until", _("Choose a time within the next 60 days."))
        delegation = Delegation.objects.create(
            shop_id=member.shop_id, delegator=member, delegate=chosen, role=member.role, starts_at=now, ends_at=until
        )
        data = {
            "delegation": delegation.pk,
            "member": str(chosen.pk),
            "delegate": Personal(chosen.name),
            "role": member.role,
            "until": timestamp(until),
        }
        chain.record(member.shop_id, "delegation.started", actor=member.actor, data=data)
        path, others = reverse("delegation", args=[member.shop_id]), [one for one in owners() if one != member]
        notify(members=[chosen], message=phrases.DELEGATED(until=until), path=path)
        notify(members=others, message=phrases.DELEGATED_IN_THE_SHOP(until=until), path=path)
        for action in actions().filter(state=State.PENDING_APPROVAL):
            call_approvers(action)
    return delegation


def may_end(delegation: Delegation, member: Member) -> bool:
    return member.pk in {delegation.delegator_id, delegation.delegate_id} or member.can(Permission.MANAGE)


def end_delegation(*, member: Member, delegation_id: int) -> Delegation:
    """Approvals given under it on requests that are still unsent stop counting. One that is over stays as it is."""
    with logging_refusals(member, operation="end_delegation"), chain.locked(member.shop_id):
        member = people().get(pk=member.pk)
        delegation = delegations().filter(pk=delegation_id).first()
        if delegation is None:
            raise NotFound("not_found", _("There is no such delegation."))
        if not may_end(delegation, member):
            raise NotAllowed("forbidden", _("Only the two people in a delegation, or an owner, may end it."))
        if delegation.ended_at is None and delegation.ends_at > timezone.now():
            cut_short(delegation, actor=member.actor)
            withdraw_what_no_longer_stands(shop_id=member.shop_id, actor=member.actor)
    return delegation
