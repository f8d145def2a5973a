"""The days that "this week" or "the last 30 days" stand for, in the shop's time zone. A week begins on Monday."""

from datetime import date, timedelta

from agent.parser import Command

_DAY = timedelta(days=1)
_LONGEST = 3660


def days_of(command: Command, today: date) -> tuple[date, date] | None:
    """The first day and the last."""
    if command.days:
        return today - (min(command.days, _LONGEST) - 1) * _DAY, today
    monday, first = today - today.weekday() * _DAY, today.replace(day=1)
    periods = {
        "today": (today, today),
        "yesterday": (today - _DAY, today - _DAY),
        "this_week": (monday, today),
        "last_week": (monday - 7 * _DAY, monday - _DAY),
        "this_month": (first, today),
        "last_month": ((first - _DAY).replace(day=1), first - _DAY),
        "this_year": (first.replace(month=1), today),
    }
    return periods[command.period] if command.period else None
