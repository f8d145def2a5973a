"""With no mail server, the owners have to fetch their own checkpoints. This reminds them, seldom."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from approvals.daily import phrases
from audit import chain, checkpoints
from merchants.models import Member, Notification, Shop
from merchants.notifications import notify
from merchants.selectors import owners

EVERY = timedelta(days=7)


def nudge_owners(shop: Shop, *, now: datetime) -> None:
    """Not those who took one this week, were reminded this week, or have yet to read the last reminder."""
    with chain.locked(shop.pk):
        for owner in owners():
            taken_at = checkpoints.last_taken_at(shop_id=shop.pk, actor=owner.actor)
            is_reminded = _reminders(owner).filter(Q(read_at=None) | Q(created_at__gt=now - EVERY)).exists()
            if not is_reminded and (taken_at is None or taken_at <= now - EVERY):
                notify(members=[owner], message=phrases.KEEP_A_CHECKPOINT(), path=reverse("audit", args=[shop.pk]))


def download_checkpoint(member: Member) -> dict[str, Any]:
    with chain.locked(member.shop_id):
        _reminders(member).filter(read_at=None).update(read_at=timezone.now())
        return checkpoints.hand_out(shop_id=member.shop_id, actor=member.actor)


def _reminders(member: Member) -> QuerySet[Notification]:
    return Notification.objects.filter(member=member, message__phrase=phrases.KEEP_A_CHECKPOINT.key)
