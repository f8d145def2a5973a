"""Stopping all money from leaving a shop, and letting it leave again."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals import phrases
from approvals.catalogue import is_readable, moves_money_out
from approvals.decisions.deciding import expiry
from approvals.execution.settling import hold
from approvals.recovery.gaps import open_restore
from approvals.selectors import every_action
from approvals.states import State
from approvals.transitions import move
from audit import chain
from audit.chain import Actor, Personal
from merchants.errors import Conflict
from merchants.models import Member, Shop
from merchants.notifications import notify
from merchants.roles import Permission
from merchants.selectors import people
from merchants.services import logging_refusals


def freeze(*, member: Member, reason: str = "") -> None:
    _set_as(member, needs=Permission.APPROVE, frozen=True, reason=reason)


def lift_freeze(*, member: Member, reason: str = "") -> None:
    _set_as(member, needs=Permission.MANAGE, frozen=False, reason=reason)


def set_frozen(*, shop_id: str, frozen: bool, actor: Actor, reason: str = "") -> None:
    """Asks for no permission, so that the system can call it. It needs the shop's scope, and no key."""
    with chain.locked(shop_id):
        has_changed = Shop.objects.filter(pk=shop_id, is_frozen=not frozen).update(is_frozen=frozen)
        if has_changed:
            data = {"reason": Personal(reason.strip())} if reason.strip() else {}
            chain.record(shop_id, "shop.frozen" if frozen else "shop.unfrozen", actor=actor, data=data)
            news = phrases.SHOP_FROZEN if frozen else phrases.FREEZE_LIFTED
            notify(members=people(), message=news(), path=reverse("freeze", args=[shop_id]))
        # On lifting too: a send that PayPal turned away during the freeze is back in the queue.
        if frozen or has_changed:
            _stop_what_is_under_way(actor)


def _set_as(member: Member, *, needs: Permission, frozen: bool, reason: str) -> None:
    with logging_refusals(member, operation="freeze" if frozen else "lift_freeze"), chain.locked(member.shop_id):
        Member.objects.select_related("user").get(pk=member.pk).require(needs)
        if not frozen and open_restore():
            problem = _("The shop was restored from a backup. An owner lifts this freeze on the restore's page.")
            raise Conflict("restore_not_reviewed", problem)
        set_frozen(shop_id=member.shop_id, frozen=frozen, actor=member.actor, reason=reason)


def _stop_what_is_under_way(actor: Actor) -> None:
    under_way = every_action().filter(state__in=[State.QUEUED, State.UNCERTAIN], paypal_id="")
    for action in under_way.order_by("created_at"):
        if not (is_readable(action) and moves_money_out(action)):
            continue
        if action.state == State.QUEUED:
            notice = {"code": "frozen", "message": phrases.HELD_BY_A_FREEZE()}
            expires_at = expiry(action.policy_version, now=timezone.now())
            move(action, State.AWAITING_RELEASE, actor=actor, notice=notice, expires_at=expires_at)
        elif not action.waits_for_a_person:
            hold(action, notice={"code": "frozen", "message": phrases.SEND_MET_A_FREEZE()})
