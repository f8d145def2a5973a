"""What rules can speak of: the facts, and which tool gives which."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from typing import Literal

from merchants.money import Money

Value = Money | bool | str | int
Facts = Mapping[str, Value]

EFFECTS = frozenset({"refund", "payout"})
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MINUTES_A_DAY = 24 * 60
MOST_ITEMS = 1000  # In one request.
PERCENT = 100  # A share is counted in hundredths of a percent.


@dataclass(frozen=True)
class Fact:
    """Something about a request that a rule can name. A duration is in seconds, and a time in minutes from midnight."""

    name: str
    kind: Literal["amount", "flag", "choice", "count", "share", "duration", "time"]
    choices: frozenset[str] | None = None  # None allows any word, which a request gives in lower case.
    may_be_none: bool = False  # A request may have none of the choices.


ROLE = Fact("role", "choice", frozenset({"clerk", "manager", "owner"}))
REQUESTER = Fact("requester", "choice")
ASKED_BY = Fact("asked_by", "choice", frozenset({"person", "agent"}))
HOURS = Fact("hours", "time")
WEEKDAY = Fact("weekday", "choice", frozenset(WEEKDAYS))
OF_EVERY_REQUEST = (ROLE, REQUESTER, ASKED_BY, HOURS, WEEKDAY)

AMOUNT = Fact("amount", "amount")
RUNNING_TOTAL = Fact("running_total", "amount")
REPEAT = Fact("repeat", "flag")
PAYMENT_AGE = Fact("payment_age", "duration")
REFUNDED_SHARE = Fact("refunded_share", "share")
CUSTOMER_REFUNDS = Fact("customer_refunds", "count")
PAYEE_LISTED = Fact("payee_listed", "flag")
HAS_INVOICE_REF = Fact("has_invoice_ref", "flag")
CATEGORY = Fact("category", "choice")
MERCHANT_CATEGORY_CODE = Fact("merchant_category_code", "choice")
LOOKS_LIKE = Fact("looks_like", "choice", frozenset({"gift_card", "subscription", "crypto"}), may_be_none=True)
# A cart of several kinds is an item for each. The one that bears the amount names them all here, with spaces between.
ALL_IT_LOOKS_LIKE = "all_it_looks_like"

PURCHASE = "request_purchase"  # The one tool that spends a budget even when no money leaves the shop.

OF_THE_WHOLE_REQUEST = frozenset(fact.name for fact in (AMOUNT, *OF_EVERY_REQUEST))  # Its items agree on these.


@dataclass(frozen=True)
class ToolProfile:
    """A write tool, as far as a policy can tell."""

    name: str
    facts: frozenset[Fact] = frozenset()  # Besides those of every request.
    effects: frozenset[str] = frozenset({""})  # Each that it can have. With "", no money leaves.
    several_items: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """All that the compiler and the analysis know of the catalogue."""

    writes: tuple[ToolProfile, ...]
    reads: frozenset[str] = frozenset()

    @cached_property
    def tools(self) -> frozenset[str]:
        return frozenset(tool.name for tool in self.writes)

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """Every key that `when` takes."""
        given = sorted({fact for tool in self.writes for fact in tool.facts}, key=lambda fact: fact.name)
        return (Fact("tool", "choice", self.tools), Fact("effect", "choice", EFFECTS), *given, *OF_EVERY_REQUEST)


def clock_facts(moment: datetime, zone: tzinfo) -> dict[str, Value]:
    local = moment.astimezone(zone)
    return {HOURS.name: local.hour * 60 + local.minute, WEEKDAY.name: WEEKDAYS[local.weekday()]}


def clock_text(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def share_of(part: Money, whole: Money) -> int:
    """Rounded so that it equals a whole percent, which is what rules name, only when it is exactly that."""
    share, rest = divmod(part.minor * 100 * PERCENT, max(whole.minor, 1))
    return share + 1 if rest and share % PERCENT == 0 else share
