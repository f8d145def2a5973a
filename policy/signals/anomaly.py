"""Whether a request is far from its requester's own habits. The same history always gives the same answer."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from statistics import median_high

from merchants.money import Money

LOOKS_BACK = timedelta(days=90)
MOST_HISTORY = 200
PACE_WINDOW = timedelta(hours=1)

_ENOUGH_REQUESTS = 10
_TIMES_THE_USUAL = 5
_LEAST_BURST = 5
_ENOUGH_FOR_HOURS, _ENOUGH_DAYS = 20, 5
_NEARBY_MINUTES = 120


@dataclass(frozen=True)
class Asked:
    at: datetime
    amount: Money | None


@dataclass(frozen=True)
class UnusualAmount:
    times: int
    usual: Money


@dataclass(frozen=True)
class UnusualPace:
    count: int  # In the last hour, with this request.
    busiest: int


@dataclass(frozen=True)
class UnusualHour:
    time: str


Anomaly = UnusualAmount | UnusualPace | UnusualHour


def anomalies(request: Asked, *, history: Sequence[Asked], in_last_hour: int, zone: tzinfo) -> list[Anomaly]:
    """`history` holds what went through before the last hour, so neither refusals nor a burst can teach a habit."""
    if len(history) < _ENOUGH_REQUESTS:
        return []
    found = (_amount(request, history), _pace(in_last_hour + 1, history), _hour(request, history, zone))
    return [anomaly for anomaly in found if anomaly]


def _amount(request: Asked, history: Sequence[Asked]) -> UnusualAmount | None:
    if request.amount is None:
        return None
    currency = request.amount.currency
    amounts = sorted(past.amount.minor for past in history if past.amount and past.amount.currency == currency)
    if len(amounts) < _ENOUGH_REQUESTS:
        return None
    usual, large = median_high(amounts), amounts[(len(amounts) - 1) * 9 // 10]
    times = request.amount.minor // max(usual, 1)
    # Someone whose amounts vary widely is measured by their large ones too.
    is_far = times >= _TIMES_THE_USUAL and request.amount.minor > 2 * large
    return UnusualAmount(times, Money(usual, currency)) if is_far else None


def _pace(count: int, history: Sequence[Asked]) -> UnusualPace | None:
    times = sorted(past.at for past in history)
    busiest = max(bisect_left(times, at + PACE_WINDOW) - index for index, at in enumerate(times))
    return UnusualPace(count, busiest) if count >= _LEAST_BURST and count > 2 * busiest else None


def _hour(request: Asked, history: Sequence[Asked], zone: tzinfo) -> UnusualHour | None:
    now, earlier = request.at.astimezone(zone), [past.at.astimezone(zone) for past in history]
    if len(earlier) < _ENOUGH_FOR_HOURS or len({at.date() for at in earlier}) < _ENOUGH_DAYS:
        return None
    gaps = (abs((at.hour - now.hour) * 60 + at.minute - now.minute) for at in earlier)
    is_far = all(min(gap, 24 * 60 - gap) > _NEARBY_MINUTES for gap in gaps)
    return UnusualHour(f"{now:%H:%M}") if is_far else None
