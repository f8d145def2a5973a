"""Reading an object on a hint, and again, ever less often, for as long as it is open."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule, scheduled_subjects
from merchants.models import Shop
from paypal_gateway import mirror, reads
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Connection, Mirrored
from paypal_gateway.sync.scheduling import poll_interval

WATCH = JobType("paypal_gateway.sync.watching.watch", Queue.EXECUTOR, in_background=True)

_READS_PER_AGE = 20


def read_soon(connection: Connection, model: type[Mirrored], paypal_id: str) -> None:
    """Unlike a look-up, nobody is waiting for it, so any number of these cannot hold up a payment."""
    schedule(WATCH, shop_id=connection.shop_id, subject=reads.subject_for(connection, model, paypal_id))


def watch_what_is_open(shop: Shop, subject: str) -> timedelta | None:
    connection = Connection.objects.get(pk=subject)
    if not connection.is_active:
        return None
    watched = scheduled_subjects(WATCH)
    for model in reads.KINDS:
        for paypal_id in list(_open(model, connection).values_list("paypal_id", flat=True).distinct()):
            if reads.subject_for(connection, model, paypal_id) not in watched:
                read_soon(connection, model, paypal_id)
    return poll_interval(connection)


def watch(shop: Shop, subject: str) -> timedelta | None:
    connection, model, paypal_id = reads.named_by(subject)
    if not connection.is_active:
        return None
    now, rule = timezone.now(), reads.KINDS[model].watch
    try:
        reads.read_if_possible(PayPal(connection), model, paypal_id)
    except Unknown:
        _note_vanished(connection, model, paypal_id, read_at=now)
    row = _open(model, connection).filter(paypal_id=paypal_id).first()
    if rule is None or row is None:
        return None
    return max(poll_interval(connection), min((now - row.created_at) / _READS_PER_AGE, rule.longest_wait))


def _open(model: type[Mirrored], connection: Connection) -> QuerySet[Mirrored]:
    rule = reads.KINDS[model].watch
    if rule is None:
        return model.objects.none()
    return model.objects.filter(rule.is_open, connection=connection, created_at__gt=timezone.now() - rule.longest_life)


def _note_vanished(connection: Connection, model: type[Mirrored], paypal_id: str, *, read_at: datetime) -> None:
    if rule := reads.KINDS[model].vanishing:
        with chain.locked(connection.shop_id):
            rows = model.objects.filter(rule.when, connection=connection, created_at__lte=read_at - rule.after)
            if row := rows.filter(paypal_id=paypal_id).first():
                mirror.upsert(
                    model,
                    connection,
                    paypal_id,
                    status=rule.status,
                    created_at=row.created_at,
                    read_at=read_at,
                    current={rule.clears: ""},
                )
