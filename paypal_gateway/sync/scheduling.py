"""The jobs that keep a connection in step. Each comes round by itself, and ends when its connection is inactive."""

from datetime import datetime, timedelta

from django.utils import timezone
from django_scopes import scopes_disabled

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.tenancy import in_shop
from paypal_gateway.models import Connection, Cursor, Environment, Feed

HISTORY = timedelta(days=180)  # As long as PayPal allows a refund.
# The first poll starts this far back and the history ends there, so that it never meets PayPal's late rows.
RECENT = timedelta(days=7)
POLLS_AN_HOUR = 30  # On PayPal. The simulator is polled faster, so its hour is shorter.

READ_FEED = JobType("paypal_gateway.sync.polling.read_feed", Queue.EXECUTOR, in_background=True)
WATCH_OPEN = JobType("paypal_gateway.sync.watching.watch_what_is_open", Queue.EXECUTOR, in_background=True)
REGISTER = JobType("paypal_gateway.webhooks.registration.register", Queue.EXECUTOR, in_background=True)


def start(connection: Connection) -> None:
    """Safe to repeat: reading goes on from where it stopped."""
    connected_at = connection.created_at.replace(microsecond=0)
    starts = {
        Feed.TRANSACTIONS: connected_at - RECENT,
        Feed.HISTORY: connected_at - RECENT,
        Feed.DISPUTES: history_start(connection),
    }
    starts |= {feed: connected_at for feed in Feed if feed not in starts}
    shop_id = connection.shop_id
    with chain.locked(shop_id):
        schedule(REGISTER, shop_id=shop_id, subject=str(connection.pk))
        for feed, read_to in starts.items():
            defaults = {"shop_id": shop_id, "read_to": read_to, "pass_began_at": connected_at}
            cursor, _ = Cursor.objects.get_or_create(connection=connection, feed=feed, defaults=defaults)
            schedule(READ_FEED, shop_id=shop_id, subject=str(cursor.pk))
        schedule(WATCH_OPEN, shop_id=shop_id, subject=str(connection.pk))


def read_now(connection: Connection, feed: Feed) -> None:
    """For a list that is read seldom, when someone asks about it. PayPal is asked once a poll at most."""
    cursor = Cursor.objects.filter(connection=connection, feed=feed).first()
    if cursor and timezone.now() - cursor.pass_began_at >= poll_interval(connection):
        schedule(READ_FEED, shop_id=connection.shop_id, subject=str(cursor.pk))


def resume_all() -> None:
    """For an executor that starts, perhaps under a new public address."""
    with scopes_disabled():
        connections = list(Connection.objects.filter(is_active=True).select_related("shop"))
    for connection in connections:
        with in_shop(connection.shop):
            start(connection)


def history_start(connection: Connection) -> datetime:
    return connection.created_at.replace(microsecond=0) - HISTORY


def poll_interval(connection: Connection) -> timedelta:
    return timedelta(seconds=10) if connection.environment == Environment.SIMULATOR else timedelta(minutes=2)
