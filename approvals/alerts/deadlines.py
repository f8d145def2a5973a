"""Reminding a shop of a dispute's deadline, once for each deadline that PayPal sets."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from approvals.alerts.phrases import DISPUTE_IS_DUE
from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Shop
from merchants.notifications import mark_moot, notify, post_to_chats, standing_news
from merchants.roles import Permission
from merchants.selectors import members_who_can
from paypal_gateway.models import Dispute

WATCH = JobType("approvals.alerts.deadlines.watch", Queue.DECIDER, in_background=True)
REMIND_BEFORE = timedelta(days=2)


def follow_deadline(dispute: Dispute) -> None:
    """Call it whenever the dispute changes, holding the lock."""
    if wait := _remind_if_due(dispute):
        schedule(WATCH, shop_id=dispute.shop_id, subject=str(dispute.pk), after=wait)


def watch(shop: Shop, subject: str) -> timedelta | None:
    with chain.locked(shop.pk):
        dispute = Dispute.objects.filter(pk=subject).first()
        return _remind_if_due(dispute) if dispute else None


def _remind_if_due(dispute: Dispute) -> timedelta | None:
    """Returns how long it is until a reminder is."""
    path, now = reverse("record", args=[dispute.shop_id, "disputes", dispute.paypal_id]), timezone.now()
    deadline = dispute.respond_by if dispute.is_open and dispute.connection.is_active else None
    if deadline is None or deadline <= now:
        mark_moot(path=path, news=DISPUTE_IS_DUE)
        return None
    message = DISPUTE_IS_DUE(id=dispute.paypal_id, amount=dispute.amount, time=deadline)
    said = standing_news(path, DISPUTE_IS_DUE).first()
    if said and said.message["values"]["time"] == message["values"]["time"]:
        return None
    mark_moot(path=path, news=DISPUTE_IS_DUE)
    if now < deadline - REMIND_BEFORE:
        return deadline - REMIND_BEFORE - now
    notify(members=members_who_can(Permission.ASK), message=message, path=path)
    post_to_chats(message=message, path=path)
    return None
