"""What a new shop has yet to do. Each step is read from the shop's records, so it cannot be out of date."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.access import active_policy
from approvals.selectors import every_action
from approvals.states import State
from audit import chain
from audit.selectors import entries
from config.models import Checklist
from merchants.models import Invitation, Member
from merchants.roles import Permission
from merchants.selectors import people
from paypal_gateway.connections import current_connection
from policy.services import active_version


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    title: str
    is_done: bool


def steps(shop_id: str) -> list[Step]:
    logged = entries(shop_id)
    is_invited = Invitation.objects.filter(ended_at=None, expires_at__gt=timezone.now()).exists()
    return [
        Step(
            name="shop",
            title=_("Name, language, time zone and currency"),
            is_done=logged.filter(type="shop.details_saved").exists(),
        ),
        Step(name="connection", title=_("Connect PayPal"), is_done=current_connection() is not None),
        Step(name="policy", title=_("Choose a policy"), is_done=has_chosen_a_policy(shop_id)),
        Step(
            name="people",
            title=_("Invite your staff"),
            is_done=is_invited or people().filter(is_active=True).count() > 1 or active_policy().self_approval,
        ),
        Step(
            name="refund",
            title=_("Try a refund"),
            is_done=every_action().filter(tool="create_refund", state=State.SUCCEEDED).exists(),
        ),
    ]


def has_chosen_a_policy(shop_id: str) -> bool:
    return active_version().number > 1 or entries(shop_id).filter(type="policy.kept").exists()


def next_step(member: Member) -> Step | None:
    """None for anyone whom the checklist does not lead."""
    if not member.can(Permission.MANAGE) or not Checklist.objects.exists():
        return None
    return next((step for step in steps(member.shop_id) if not step.is_done), None)


def keep_the_policy(*, member: Member) -> None:
    member.require(Permission.SET_POLICY)
    with chain.locked(member.shop_id):
        if not has_chosen_a_policy(member.shop_id):
            chain.record(member.shop_id, "policy.kept", actor=member.actor, data={"version": active_version().number})


def dismiss(*, member: Member) -> None:
    member.require(Permission.MANAGE)
    with chain.locked(member.shop_id):
        deleted, _by_model = Checklist.objects.all().delete()
        if deleted:
            chain.record(member.shop_id, "setup.closed", actor=member.actor)
