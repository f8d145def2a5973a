"""The days that folded text names, counting back from today."""

import calendar
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from babel.dates import get_month_names

from merchants.text import fold
from paypal_gateway.search.lexicon import ATTACHED, WORDS, any_of, entries


class Period(NamedTuple):
    first: date
    last: date


Reader = Callable[[re.Match[str], date], list[Period]]

_DAYS = WORDS["days"]
_WEEKDAYS = {word: number for number, line in enumerate(_DAYS["weekdays"]) for word in entries(line)}
_RECENT = {word: days_ago for days_ago, line in enumerate(_DAYS["recent"]) for word in entries(line)}
_MONTHS = {"sept": 9} | {
    fold(name): number
    for locale in _DAYS["month_locales"]
    for names in (get_month_names("wide", locale=locale), get_month_names("abbreviated", locale=locale))
    for number, name in names.items()
}
_LAST = any_of(entries(_DAYS["last"]))
_MONTH = rf"{ATTACHED}(?P<month>{any_of(_MONTHS)})"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>20\d\d))?"


def _ago(today: date, days: int) -> Period:
    return Period(today - timedelta(days), today - timedelta(days))


def _weekday(match: re.Match[str], today: date) -> list[Period]:
    days = (today.weekday() - _WEEKDAYS[match["weekday"]]) % 7
    if days:
        return [_ago(today, days)]
    return [_ago(today, 7)] if match["before"] or match["after"] else [_ago(today, 0), _ago(today, 7)]


def _week(weeks_ago: int) -> Reader:
    def read(match: re.Match[str], today: date) -> list[Period]:
        # Weeks start on Saturday, Sunday or Monday, by country, so this covers all three.
        starts = [today - timedelta((today.weekday() - first) % 7 + 7 * weeks_ago) for first in (5, 6, 0)]
        return [Period(min(starts), max(starts) + timedelta(6))]

    return read


def _date(today: date, year: str | None, month: int, day: int) -> Iterator[Period]:
    """With no year, the latest that is not in the future. Nothing, if there is no such date."""
    for candidate in [2000 + int(year) % 100] if year else [today.year, today.year - 1]:
        with suppress(ValueError):
            found = date(candidate, month, day)
            if year or found <= today:
                yield Period(found, found)
                return


def _named_date(match: re.Match[str], today: date) -> list[Period]:
    return [*_date(today, match["year"], _MONTHS.get(match["month"]) or int(match["month"]), int(match["day"]))]


def _date_in_either_order(match: re.Match[str], today: date) -> list[Period]:
    one, other = int(match["one"]), int(match["other"])
    return [*_date(today, match["year"], one, other), *_date(today, match["year"], other, one)]


def _month(match: re.Match[str], today: date) -> list[Period]:
    return [
        Period(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
        for first, _ in _date(today, match["year"], _MONTHS[match["month"]], 1)
    ]


_PATTERNS: list[tuple[str, Reader]] = [
    (r"(?P<year>20\d\d)[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})", _named_date),
    (r"(?P<one>\d{1,2})[-/.](?P<other>\d{1,2})[-/.](?P<year>20\d\d)", _date_in_either_order),
    (r"(?P<one>\d{1,2})/(?P<other>\d{1,2})(?:/(?P<year>\d\d))?", _date_in_either_order),
    (rf"{_DAY} (?:of |من )?{_MONTH}{_YEAR}", _named_date),
    (rf"{_MONTH}\.? {_DAY}{_YEAR}", _named_date),
    (rf"{_MONTH}{_YEAR}", _month),
    *((pattern, lambda match, today: [_ago(today, int(match[1]))]) for pattern in _DAYS["days_ago"]),
    (rf"{ATTACHED}({any_of(_RECENT)})", lambda match, today: [_ago(today, _RECENT[match[1]])]),
    (ATTACHED + any_of(entries(_DAYS["this_week"])), _week(0)),
    (ATTACHED + any_of(entries(_DAYS["last_week"])), _week(1)),
    (rf"(?P<before>{_LAST} )?{ATTACHED}(?P<weekday>{any_of(_WEEKDAYS)})(?P<after> {_LAST})?", _weekday),
]
_READERS = [(re.compile(rf"{pattern}(?![\w@]|[-./]\w)"), reader) for pattern, reader in _PATTERNS]


def read_days(text: str, position: int, *, today: date) -> tuple[list[Period], int]:
    """The days named at this position, if any, and where their words end."""
    for pattern, reader in _READERS:
        if (match := pattern.match(text, position)) and (periods := reader(match, today)):
            return periods, match.end()
    return [], position
