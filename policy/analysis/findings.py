"""What the analysis finds, as data. `wording` puts it into the reader's language."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum

from policy.evaluator import Item, Spent, Verdict, evaluate
from policy.language import Limit, Policy, Rule

# A Monday that begins a month, so that every calendar window begins on it.
FRESH_START = datetime(2027, 2, 1, tzinfo=UTC)


class Direction(StrEnum):
    LOOSER = "looser"
    MAY_BE_LOOSER = "may_be_looser"
    TIGHTER = "tighter"
    MAY_BE_TIGHTER = "may_be_tighter"


@dataclass(frozen=True, kw_only=True)
class Earlier:
    """A request that was sent `times` times before the example."""

    items: tuple[Item, ...]
    times: int
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Example:
    items: tuple[Item, ...]  # The first shows the difference. Those of a batch may go to other kinds of payee.
    telling: tuple[str, ...]  # The facts that make it an example. The others could be anything.
    earlier: tuple[Earlier, ...] = ()
    now: datetime = FRESH_START

    def judged_by(self, policy: Policy, zone: tzinfo) -> Verdict:
        spent = [
            Spent(amount=item.amount, facts=item.facts, request=str(number), at=earlier.at, times=earlier.times)
            for number, earlier in enumerate(self.earlier)
            for item in earlier.items
        ]
        return evaluate(policy, self.items, spent=spent, now=self.now, zone=zone)


@dataclass(frozen=True, kw_only=True)
class VerdictChange:
    direction: Direction
    example: Example
    before: Verdict
    after: Verdict


@dataclass(frozen=True, kw_only=True)
class SettingChange:
    direction: Direction
    setting: str  # As the YAML names it, such as "execution.release".
    before: bool | timedelta
    after: bool | timedelta
    tool: str = ""  # For "tools_off".


@dataclass(frozen=True, kw_only=True)
class Undecided:
    direction: Direction
    about: Rule | Limit | None  # Of the stricter policy. None where the two are too intricate to compare in full.


@dataclass(frozen=True, kw_only=True)
class Unlisted:
    """The search stopped after the changes that are listed in this direction, and there may be more."""

    direction: Direction


Change = VerdictChange | SettingChange | Undecided | Unlisted


@dataclass(frozen=True, kw_only=True)
class Unreachable:
    rule: Rule
    shadowed_by: tuple[Rule, ...]  # Empty when no request meets its conditions at all.
