"""SQLite keeps old bytes in its free space and its write-ahead log, where anyone with the file could read them."""

from django.db import connection

from merchants.jobs.scheduling import JobType, Queue, TryLater, schedule
from merchants.models import Shop

REWRITE = JobType("config.erasure.sweeping.rewrite_the_file", Queue.DECIDER, in_background=True)
EMPTY_JOURNAL = JobType("config.erasure.sweeping.empty_the_journal", Queue.DECIDER, in_background=True)


def sweep_soon(*, shop_id: str) -> None:
    if connection.vendor == "sqlite":
        schedule(REWRITE, shop_id=shop_id)


def rewrite_the_file(shop: Shop, subject: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    schedule(EMPTY_JOURNAL, shop_id=shop.pk)


def empty_the_journal(shop: Shop, subject: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_busy, *_pages = cursor.fetchone()
    if is_busy:
        raise TryLater
