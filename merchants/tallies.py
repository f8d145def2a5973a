"""Counting across processes."""

import time

from django.db import connection

from merchants.models import Tally

PAYPAL_ERRORS = "paypal_error:"
_FOR_EVER = 1e10
_ADD = """
    INSERT INTO merchants_tally AS t ("key", "count", ends_at) VALUES (%s, %s, %s)
    ON CONFLICT ("key") DO UPDATE SET
        "count" = excluded."count" + CASE WHEN t.ends_at > %s THEN t."count" ELSE 0 END,
        ends_at = CASE WHEN t.ends_at > %s THEN t.ends_at ELSE excluded.ends_at END
    RETURNING "count", ends_at
"""


def add(key: str, number: int = 1, *, for_seconds: float = _FOR_EVER) -> tuple[int, float]:
    """Returns the count with this in it, and when the count ends."""
    now = time.time()
    with connection.cursor() as cursor:
        cursor.execute(_ADD, [key, number, now + for_seconds, now, now])
        ((count, ends_at),) = cursor.fetchall()
    return count, ends_at


def forget_ended() -> None:
    Tally.objects.filter(ends_at__lte=time.time()).delete()
