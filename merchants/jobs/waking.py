"""Waking a queue's clusters when it gets a task, on PostgreSQL. A wake-up is only a hint: they poll as well."""

import time
from weakref import WeakSet

from django.db import connection, transaction

_listening: WeakSet[object] = WeakSet()


def wake(queue: str) -> None:
    """After the commit and not in it, where NOTIFY would make every shop's commits wait for one another."""

    def notify() -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"NOTIFY {_channel(queue)}")

    if connection.vendor == "postgresql":
        transaction.on_commit(notify, robust=True)


def wait_until_woken(queue: str, *, at_most: float) -> None:
    """It may return early, so the caller looks at the queue and waits again. A thread waits for one queue only."""
    if connection.vendor != "postgresql":
        time.sleep(at_most)
    elif connection.connection not in _listening:
        with connection.cursor() as cursor:
            cursor.execute(f"LISTEN {_channel(queue)}")
        _listening.add(connection.connection)
    else:
        with connection.wrap_database_errors:
            list(connection.connection.notifies(timeout=at_most, stop_after=1))


def _channel(queue: str) -> str:
    return connection.ops.quote_name(f"tillguard_{queue}")
