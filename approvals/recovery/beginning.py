"""What a restore does to each shop, before anything can run."""

from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from approvals import jobs, states
from approvals.decisions.deciding import expiry
from approvals.departures import cut_short, withdraw_what_no_longer_stands
from approvals.execution.settling import hold
from approvals.freezing import set_frozen
from approvals.models import Action, Dispatch, Holdover, Restore
from approvals.recovery import phrases
from approvals.recovery.gaps import open_restore
from approvals.selectors import every_action
from approvals.states import State
from approvals.transitions import amend, move
from audit import chain
from audit.chain import Actor
from audit.restores import record_restore
from merchants.agents import pause_agent
from merchants.delegations import running
from merchants.jobs.scheduling import schedule
from merchants.models import Agent, Invitation, Shop, Token
from merchants.notifications import notify
from merchants.selectors import owners
from merchants.tokens import set_powers


def begin_recovery(*, shop: Shop, backup_at: datetime, actor: Actor) -> None:
    """In the shop's scope."""
    with chain.locked(shop.pk):
        record_restore(shop_id=shop.pk, backup_at=backup_at, actor=actor)
        # A backup that was taken before an earlier restore had been reviewed widens that one's gap.
        restore = open_restore() or Restore(shop=shop, backup_at=backup_at)
        restore.restored_at = timezone.now()
        restore.save()
        for action in every_action().filter(state__in=states.OPEN).order_by("created_at"):
            _stop(action, since=backup_at, actor=actor)
        set_frozen(shop_id=shop.pk, frozen=True, actor=actor)
        _end_what_was_lent(shop, actor)
        notify(members=owners(), message=phrases.RESTORED(), path=reverse("restore", args=[shop.pk]))


def _stop(action: Action, *, since: datetime, actor: Actor) -> None:
    if action.state == State.EXECUTING:
        move(action, State.UNCERTAIN if Dispatch.objects.filter(action=action).exists() else State.QUEUED, actor=actor)
    if action.state in states.IN_FLIGHT:
        if not action.paypal_id:
            hold(action, notice={"code": "restored", "message": phrases.ONLY_READ()})
        return
    Holdover.objects.get_or_create(action=action, defaults={"shop_id": action.shop_id, "since": since})
    notice = {"code": "restored", "message": phrases.NEEDS_A_NEW_RELEASE()}
    expires_at = expiry(action.policy_version, now=timezone.now())
    if action.state == State.QUEUED:
        move(action, State.AWAITING_RELEASE, actor=actor, notice=notice, expires_at=expires_at)
    else:
        amend(action, notice=notice, expires_at=expires_at)
    schedule(jobs.RECOVER, shop_id=action.shop_id, subject=str(action.pk))


def _end_what_was_lent(shop: Shop, actor: Actor) -> None:
    """Any of these may have been taken back in the gap, and each is easily given again."""
    now = timezone.now()
    for agent in Agent.objects.filter(member__is_active=True, is_paused=False).select_related("member__user"):
        pause_agent(agent=agent, is_paused=True, actor=actor)
    for token in Token.objects.filter(revoked_at=None, is_limited=True, full_until__gt=now):
        set_powers(token=token, full_until=None, actor=actor)
    for delegation in running():
        cut_short(delegation, actor=actor)
    Invitation.objects.filter(ended_at=None).update(ended_at=now)
    withdraw_what_no_longer_stands(shop_id=shop.pk, actor=actor)
