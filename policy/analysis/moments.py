"""When to place earlier spending, so that it falls in one limit's window and in as few others as can be."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from policy.analysis.findings import FRESH_START
from policy.language import RollingWindow, Window

_SECOND = timedelta(seconds=1)
_DAYS_TO_TRY = 2 * 366


@dataclass(frozen=True)
class Moment:
    now: datetime
    spent_at: datetime
    escapes: frozenset[Window]


@lru_cache(maxsize=256)
def best_moments(window: Window, others: frozenset[Window], zone: tzinfo) -> tuple[Moment, ...]:
    moments: dict[frozenset[Window], Moment] = {}
    for now, spent_at in _widest(window, zone):
        escapes = frozenset(other for other in others if other.end_for(spent_at, zone) <= now)
        moments.setdefault(escapes, Moment(now, spent_at, escapes))
    return tuple(moment for moment in moments.values() if not any(moment.escapes < other for other in moments))


def _widest(window: Window, zone: tzinfo) -> Iterator[tuple[datetime, datetime]]:
    """A calendar window's length, and what begins inside it, differ with the date and with changes of the clock."""
    first = start = FRESH_START.replace(tzinfo=zone).astimezone(UTC)
    if isinstance(window, RollingWindow):
        yield start, start - window.length + _SECOND
        return
    while (start - first).days < _DAYS_TO_TRY:
        end = window.end_for(start, zone)
        yield end - _SECOND, start
        start = end
