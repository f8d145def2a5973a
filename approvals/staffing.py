"""Changing a person's place in a shop, in one transaction with what that does to unsent actions."""

from approvals.decisions.offers import disarm_offers_of
from approvals.departures import withdraw_what_no_longer_stands
from audit import chain
from merchants import members
from merchants.models import Member
from merchants.roles import Role


def change_role(*, owner: Member, member_id: int, role: Role) -> Member:
    with chain.locked(owner.shop_id):
        member = members.set_role(owner=owner, member_id=member_id, role=role)
        disarm_offers_of(member)
        withdraw_what_no_longer_stands(shop_id=owner.shop_id, actor=owner.actor)
    return member


def remove(*, by: Member, member_id: int) -> Member:
    with chain.locked(by.shop_id):
        member = members.deactivate(by=by, member_id=member_id)
        disarm_offers_of(member)
        withdraw_what_no_longer_stands(shop_id=by.shop_id, actor=by.actor)
    return member
