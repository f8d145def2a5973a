"""What a compiled policy is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import Literal

from merchants.money import Money

Facts = Mapping[str, Money | bool | str]
EFFECTS = frozenset({"refund", "payout"})


class Decision(StrEnum):
    """From the loosest to the strictest."""

    ALLOW = "allow"
    NEEDS_APPROVAL = "needs_approval"
    DENY = "deny"

    @staticmethod
    def strictest(*decisions: "Decision") -> "Decision":
        return next(decision for decision in reversed(Decision) if decision in decisions)


@dataclass(frozen=True)
class Fact:
    """Something about a request that a rule can name."""

    name: str
    kind: Literal["amount", "flag", "choice"]
    choices: frozenset[str] | None = None  # None allows any word.


@dataclass(frozen=True)
class Vocabulary:
    """All that the compiler knows of the catalogue."""

    tools: frozenset[str]
    facts: frozenset[Fact]


@dataclass(frozen=True, slots=True)
class OneOf:
    fact: str
    values: frozenset[str | bool]

    def holds(self, facts: Facts) -> bool:
        return facts.get(self.fact) in self.values


@dataclass(frozen=True, slots=True)
class Threshold:
    fact: str
    over: bool  # Otherwise up to, and including, the bound.
    bounds: Mapping[str, Money]  # By currency.

    def holds(self, facts: Facts) -> bool:
        amount = facts.get(self.fact)
        if not isinstance(amount, Money) or amount.currency not in self.bounds:
            return False
        return (amount.minor > self.bounds[amount.currency].minor) == self.over


Condition = OneOf | Threshold


@dataclass(frozen=True)
class Approvers:
    role: str = "manager"
    count: int = 1

    def and_also(self, other: "Approvers") -> "Approvers":
        role = "owner" if "owner" in {self.role, other.role} else "manager"
        return Approvers(role, max(self.count, other.count))


@dataclass(frozen=True)
class RollingWindow:
    length: timedelta

    def start(self, now: datetime, zone: tzinfo) -> datetime:
        return now - self.length

    def end_for(self, moment: datetime, zone: tzinfo) -> datetime:
        """When something that happened at `moment` stops counting."""
        return moment + self.length


@dataclass(frozen=True)
class CalendarWindow:
    unit: str  # "day", "week" (from Monday) or "month"

    def start(self, now: datetime, zone: tzinfo) -> datetime:
        return _midnight(self._first_day(now.astimezone(zone).date()), zone)

    def end_for(self, moment: datetime, zone: tzinfo) -> datetime:
        longest = timedelta(days={"day": 1, "week": 7, "month": 31}[self.unit])
        return _midnight(self._first_day(self._first_day(moment.astimezone(zone).date()) + longest), zone)

    def _first_day(self, day: date) -> date:
        return day - timedelta(days={"day": 0, "week": day.weekday(), "month": day.day - 1}[self.unit])


Window = RollingWindow | CalendarWindow


@dataclass(frozen=True, kw_only=True)
class Rule:
    id: str
    when: tuple[Condition, ...]
    then: Decision
    approvers: Approvers

    def matches(self, facts: Facts) -> bool:
        return all(condition.holds(facts) for condition in self.when)


@dataclass(frozen=True, kw_only=True)
class Limit(Rule):
    """Applies to the requests that it matches, once they pass `max` or `max_count` within its window."""

    window: Window
    per: str | None
    max: Mapping[str, Money] | None
    max_count: int | None


@dataclass(frozen=True, kw_only=True)
class Policy:
    currencies: tuple[str, ...]
    rules: tuple[Rule, ...]
    limits: tuple[Limit, ...]
    expires_after: timedelta
    manual_release: bool
    hold_when_uncertain: bool


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)
