"""Changing who is in a shop, and what it asks of its approvers.

Roles change through `approvals.staffing`, which also withdraws the requests and approvals that no longer stand.
"""

from collections.abc import Iterable

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor
from merchants import invitations, phrases
from merchants.agents import agents, pause_agent
from merchants.delegations import running
from merchants.errors import Conflict, NotFound, invalid_field
from merchants.models import Member, PasswordReset, Shop, Token
from merchants.money import Money
from merchants.notifications import notify
from merchants.proof import has_second_factor, large_amount
from merchants.roles import PERMISSIONS, ROLES_OF_PEOPLE, Permission, Role
from merchants.selectors import members_who_can, owners, people
from merchants.services import current
from merchants.sign_ins import about, end_sign_ins
from merchants.tokens import revoke_tokens


def person(member_id: int) -> Member:
    if (member := people().filter(pk=member_id, is_active=True).first()) is None:
        raise NotFound("not_found", _("This person is not in the shop."))
    return member


def set_role(*, owner: Member, member_id: int, role: Role) -> Member:
    if role not in ROLES_OF_PEOPLE:
        raise invalid_field("role", _("That is not a role for a person."))
    with chain.locked(owner.shop_id):
        current(owner).require(Permission.MANAGE)
        member = person(member_id)
        before = member.role
        if role == before:
            return member
        _require_another_owner(member)
        member.role = role.value
        member.save(update_fields=["role"])
        data = about(member) | {"role": role.value, "before": before}
        chain.record(member.shop_id, "member.role_changed", actor=owner.actor, data=data)
        _end_links(member, actor=owner.actor)
        if PERMISSIONS[before] - PERMISSIONS[role]:
            _cut_off(member, actor=owner.actor)
        if member.pk != owner.pk:
            notify(members=[member], message=phrases.YOUR_ROLE_CHANGED(), path=reverse("shop", args=[member.shop_id]))
    return member


def deactivate(*, by: Member, member_id: int) -> Member:
    """An owner removes anyone, and anyone may leave."""
    is_leaving = by.pk == member_id
    with chain.locked(by.shop_id):
        current(by).require(Permission.READ if is_leaving else Permission.MANAGE)
        member = person(member_id)
        _require_another_owner(member)
        member.is_active = False
        member.save(update_fields=["is_active"])
        data = about(member) | {"role": member.role}
        chain.record(member.shop_id, "member.left" if is_leaving else "member.removed", actor=by.actor, data=data)
        _end_links(member, actor=by.actor)
        _cut_off(member, actor=by.actor)
    return member


def set_safeguards(*, owner: Member, requires_second_factor: bool, large_amounts: Iterable[Money]) -> None:
    with chain.locked(owner.shop_id):
        owner = current(owner)
        owner.require(Permission.MANAGE)
        shop = owner.shop
        if requires_second_factor != shop.requires_second_factor:
            _set_second_factor(shop, owner=owner, is_required=requires_second_factor)
        for amount in large_amounts:
            if amount != large_amount(shop, amount.currency):
                shop.large_amounts[amount.currency] = amount.minor
                data = {"amount": amount.amount, "currency": amount.currency}
                chain.record(shop.pk, "shop.large_amount_set", actor=owner.actor, data=data)
        shop.save(update_fields=["requires_second_factor", "large_amounts"])


def is_the_last_owner(member: Member) -> bool:
    return [owner.pk for owner in owners()] == [member.pk]


def _set_second_factor(shop: Shop, *, owner: Member, is_required: bool) -> None:
    if is_required and not has_second_factor(owner.user):
        raise invalid_field("requires_second_factor", _("Set up your own second factor first, on your Security page."))
    shop.requires_second_factor = is_required
    event = "shop.second_factor_required" if is_required else "shop.second_factor_optional"
    chain.record(shop.pk, event, actor=owner.actor)
    if is_required:
        deciders = {*members_who_can(Permission.APPROVE), *(one.delegate for one in running())}
        lacking = [one for one in deciders if not has_second_factor(one.user)]
        notify(members=lacking, message=phrases.SECOND_FACTOR_REQUIRED(), path=reverse("second_factor"))


def _require_another_owner(member: Member) -> None:
    if is_the_last_owner(member):
        raise Conflict("last_owner", _("A shop needs an owner. Make someone else an owner first."))


def _end_links(member: Member, *, actor: Actor) -> None:
    """Those that they made as an owner, and any that an owner made for them in the role that they had."""
    invitations.revoke(invitations.open_invitations().filter(invited_by=member), actor=actor)
    for_them = Q(user=member.user, made_by__shop=member.shop_id)
    PasswordReset.objects.filter(Q(made_by=member) | for_them).delete()


def _cut_off(member: Member, *, actor: Actor) -> None:
    """For good, so that a later promotion or return brings nothing back."""
    end_sign_ins(member.user)
    revoke_tokens(Token.objects.filter(member=member), shop_id=member.shop_id, actor=actor)
    if not member.can(Permission.ASK):
        for agent in agents().filter(run_by=member, member__is_active=True):
            pause_agent(agent=agent, is_paused=True, actor=actor)
