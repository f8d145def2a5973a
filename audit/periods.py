"""A stretch of a shop's days, as a query's `from` and `to` give it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from django.utils.translation import gettext as _

_YEARS = range(1970, 9000)


class BadPeriod(ValueError):
    """Its text is for the person who asked."""


@dataclass(frozen=True, kw_only=True)
class Period:
    """Both days are inside it. None leaves that end open."""

    zone: tzinfo
    first: date | None = None
    last: date | None = None

    @property
    def start(self) -> datetime | None:
        return datetime.combine(self.first, time(), self.zone) if self.first else None

    @property
    def end(self) -> datetime | None:
        """The first moment after it."""
        return datetime.combine(self.last + timedelta(days=1), time(), self.zone) if self.last else None

    @property
    def days(self) -> dict[str, str]:
        """As a query or a log entry has it."""
        return {name: day.isoformat() for name, day in (("from", self.first), ("to", self.last)) if day}

    @property
    def suffix(self) -> str:
        """For the name of a file."""
        return "".join(f"-{name}-{day}" for name, day in self.days.items())

    def __contains__(self, moment: datetime) -> bool:
        return (self.first or date.min) <= moment.astimezone(self.zone).date() <= (self.last or date.max)

    def lookups(self, field: str) -> dict[str, datetime]:
        """For `filter(**period.lookups("created_at"))`."""
        return {f"{field}__{test}": moment for test, moment in (("gte", self.start), ("lt", self.end)) if moment}


def read_period(query: Mapping[str, Any], *, zone: tzinfo) -> Period:
    first, last = _day(query.get("from", "")), _day(query.get("to", ""))
    if first and last and last < first:
        raise BadPeriod(_("The period ends before it starts."))
    return Period(zone=zone, first=first, last=last)


def _day(text: str) -> date | None:
    if not text.strip():
        return None
    try:
        year, month, day = map(int, text.split("-"))
        if year in _YEARS:
            return date(year, month, day)
    except (ValueError, OverflowError):
        pass
    raise BadPeriod(_("Write a day as year, month and day, such as 2026-03-31."))
