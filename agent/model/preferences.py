"""What an owner lets a model do for the shop."""

from django.conf import settings

from agent.models import Mode, Preference
from audit import chain
from merchants.models import Member
from merchants.roles import Permission
from merchants.services import logging_refusals


def chosen_mode() -> Mode:
    preference = Preference.objects.first()
    return Mode(preference.mode) if preference else Mode.MODEL


def mode() -> Mode:
    return chosen_mode() if settings.LLM.model else Mode.BUILT_IN


def set_mode(*, member: Member, mode: Mode) -> None:
    with logging_refusals(member, operation="set_planner"):
        member.require(Permission.SET_POLICY)
    with chain.locked(member.shop_id):
        if mode is not chosen_mode():
            Preference.objects.update_or_create(shop_id=member.shop_id, defaults={"mode": mode})
            chain.record(member.shop_id, f"planner.{mode.value}", actor=member.actor)
