"""Reading an object on a hint, and again, ever less often, for as long as it is open."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from merchants.jobs.scheduling import JobType, Queue, schedule, scheduled_subjects
from merchants.models import Shop
from paypal_gateway import mirror, reads
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Connection, Dispute, Mirrored, Order, Payment, Refund
from paypal_gateway.sync.scheduling import poll_interval

WATCH = JobType("paypal_gateway.sync.watching.watch", Queue.EXECUTOR, in_background=True)

_SHORTEST_LIFE_OF_AN_ORDER = timedelta(hours=3)
_READS_PER_AGE = 20


@dataclass(frozen=True)
class _Watch:
    is_open: Q
    longest_wait: timedelta
    longest_life: timedelta


_WATCHES: dict[type[Mirrored], _Watch] = {
    # An approved order must be captured within 3 hours.
    Order: _Watch(Q(status__in=Order.OPEN), timedelta(minutes=10), timedelta(days=7)),
    Payment: _Watch(Q(status="PENDING"), timedelta(hours=3), timedelta(days=180)),
    Refund: _Watch(Q(status="PENDING"), timedelta(hours=3), timedelta(days=180)),
    Dispute: _Watch(~Q(status=Dispute.CLOSED), timedelta(hours=3), timedelta(days=730)),
}


def read_soon(connection: Connection, model: type[Mirrored], paypal_id: str) -> None:
    """Unlike a look-up, nobody is waiting for it, so any number of these cannot hold up a payment."""
    schedule(WATCH, shop_id=connection.shop_id, subject=reads.subject_for(connection, model, paypal_id))


def watch_what_is_open(shop: Shop, subject: str) -> timedelta | None:
    connection = Connection.objects.get(pk=subject)
    if not connection.is_active:
        return None
    watched = scheduled_subjects(WATCH)
    for model in _WATCHES:
        for paypal_id in list(_open(model, connection).values_list("paypal_id", flat=True)):
            if reads.subject_for(connection, model, paypal_id) not in watched:
                read_soon(connection, model, paypal_id)
    return poll_interval(connection)


def watch(shop: Shop, subject: str) -> timedelta | None:
    connection, model, paypal_id = reads.named_by(subject)
    if not connection.is_active:
        return None
    now, still_open = timezone.now(), _open(model, connection).filter(paypal_id=paypal_id)
    try:
        reads.read_if_possible(PayPal(connection), model, paypal_id)
    except Unknown:
        if isinstance(order := still_open.first(), Order) and now - order.created_at >= _SHORTEST_LIFE_OF_AN_ORDER:
            mirror.expire_order(order, read_at=now)
    row = still_open.first()
    if row is None:
        return None
    return max(poll_interval(connection), min((now - row.created_at) / _READS_PER_AGE, _WATCHES[model].longest_wait))


def _open(model: type[Mirrored], connection: Connection) -> QuerySet[Mirrored]:
    rule = _WATCHES[model]
    return model.objects.filter(rule.is_open, connection=connection, created_at__gt=timezone.now() - rule.longest_life)
