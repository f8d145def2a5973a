"""What a compiled policy is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import cached_property

from merchants.money import Money
from policy.vocabulary import Facts, Value


class Decision(StrEnum):
    """From the loosest to the strictest."""

    ALLOW = "allow"
    NEEDS_APPROVAL = "needs_approval"
    DENY = "deny"

    @staticmethod
    def strictest(*decisions: "Decision") -> "Decision":
        return max(decisions, key=_STRICTNESS.__getitem__)


_STRICTNESS = {decision: rank for rank, decision in enumerate(Decision)}


class Comparison(StrEnum):
    OVER = "over"
    AT_LEAST = "at_least"
    UP_TO = "up_to"
    UNDER = "under"

    @property
    def is_lower_bound(self) -> bool:
        return self in _LOWER_BOUNDS

    def cut(self, bound: int) -> int:
        """The least value on the upper side of the bound."""
        return bound + 1 if self in _CUT_ABOVE else bound

    def holds(self, value: int, bound: int) -> bool:
        return (value >= self.cut(bound)) == self.is_lower_bound


_LOWER_BOUNDS = frozenset({Comparison.OVER, Comparison.AT_LEAST})
_CUT_ABOVE = frozenset({Comparison.OVER, Comparison.UP_TO})


@dataclass(frozen=True, slots=True)
class OneOf:
    fact: str
    values: frozenset[str | bool]

    def holds(self, facts: Facts) -> bool:
        return facts.get(self.fact) in self.values


@dataclass(frozen=True, slots=True)
class Threshold:
    fact: str
    comparison: Comparison
    bounds: Mapping[str, Money]  # By currency.

    def holds(self, facts: Facts) -> bool:
        amount = facts.get(self.fact)
        if not isinstance(amount, Money) or amount.currency not in self.bounds:
            return False
        return self.comparison.holds(amount.minor, self.bounds[amount.currency].minor)


@dataclass(frozen=True, slots=True)
class NumberThreshold:
    """On a count, a share or a duration, in that fact's unit."""

    fact: str
    comparison: Comparison
    bound: int

    def holds(self, facts: Facts) -> bool:
        number = facts.get(self.fact)
        return isinstance(number, int) and self.comparison.holds(number, self.bound)


@dataclass(frozen=True, slots=True)
class During:
    fact: str
    spans: tuple[tuple[int, int], ...]  # From one minute of the day until before another, which may be past midnight.

    def holds(self, facts: Facts) -> bool:
        minute = facts.get(self.fact)
        return isinstance(minute, int) and any(
            start <= minute < end if start < end else not end <= minute < start for start, end in self.spans
        )


Condition = OneOf | Threshold | NumberThreshold | During


@dataclass(frozen=True)
class Approvers:
    role: str = "manager"
    count: int = 1

    def and_also(self, other: "Approvers") -> "Approvers":
        if other.role == self.role and other.count <= self.count:
            return self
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
    line: int = field(default=1, compare=False)

    def matches(self, facts: Facts) -> bool:
        return all(condition.holds(facts) for condition in self.when)


@dataclass(frozen=True, kw_only=True)
class Limit(Rule):
    """Applies to the requests that it matches, once they pass `max` or `max_count` within its window."""

    window: Window
    per: str | None
    max: Mapping[str, Money] | None
    max_count: int | None


class RuleIndex:
    """Finds the first rule that matches, without trying those that name another tool, person or other choice.

    A set of rules is an integer, with a bit for each, and the first rule's bit is the lowest.
    """

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self._rules = rules
        self._all = (1 << len(rules)) - 1
        self._silent_on: dict[str, int] = {}
        self._accepting: dict[str, dict[Value | None, int]] = {}
        self._other_conditions = [[one for one in rule.when if not isinstance(one, OneOf)] for rule in rules]
        for position, rule in enumerate(rules):
            choices: dict[str, frozenset[str | bool]] = {}
            for one in rule.when:
                if isinstance(one, OneOf):
                    choices[one.fact] = one.values & choices.get(one.fact, one.values)
            for fact, values in choices.items():
                self._silent_on[fact] = self._silent_on.get(fact, self._all) & ~(1 << position)
                accepting = self._accepting.setdefault(fact, {})
                for value in values:
                    accepting[value] = accepting.get(value, 0) | 1 << position

    def first_match(self, facts: Facts) -> Rule | None:
        left = self._all
        for fact, accepting in self._accepting.items():
            left &= self._silent_on[fact] | accepting.get(facts.get(fact), 0)
        while left:
            position = (left & -left).bit_length() - 1
            for condition in self._other_conditions[position]:
                if not condition.holds(facts):
                    break
            else:
                return self._rules[position]
            left &= left - 1
        return None


@dataclass(frozen=True, kw_only=True)
class Policy:
    currencies: tuple[str, ...]
    rules: tuple[Rule, ...]
    limits: tuple[Limit, ...]
    expires_after: timedelta = timedelta(hours=24)
    manual_release: bool = False
    hold_when_uncertain: bool = False
    tools_off: frozenset[str] = frozenset()
    self_approval: bool = False
    anomaly_signal: bool = False

    @cached_property
    def index(self) -> RuleIndex:
        return RuleIndex(self.rules)


NO_RULES = Policy(currencies=(), rules=(), limits=())  # It denies every write.


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)
