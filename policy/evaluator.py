"""Judges a request. It is pure: the time and the shop's earlier spending are arguments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import reduce

from merchants.money import Money
from policy.language import Approvers, Decision, Facts, Limit, Policy, Rule


@dataclass(frozen=True, kw_only=True)
class Item:
    """One amount that a request moves. Its facts include the `requester`, `payee` and `customer` that limits go by."""

    amount: Money
    facts: Facts


@dataclass(frozen=True, kw_only=True)
class Spent(Item):
    """An item of an earlier request."""

    request: str
    at: datetime | None  # None while it is reserved but unsent, when it counts in every window.


@dataclass(frozen=True, kw_only=True)
class Excess:
    limit: Limit
    allowed: Money | int
    used: Money | int  # Without this request.
    fits_at: datetime | None  # None when the request alone is too much.


@dataclass(frozen=True, kw_only=True)
class Verdict:
    decision: Decision
    approvers: Approvers
    rules: tuple[Rule | None, ...]  # For each item. None is no match, which denies.
    excesses: tuple[Excess, ...]
    unlisted_currency: str | None


def evaluate(policy: Policy, items: Sequence[Item], *, spent: Sequence[Spent], now: datetime, zone: tzinfo) -> Verdict:
    rules = tuple(next((rule for rule in policy.rules if rule.matches(item.facts)), None) for item in items)
    excesses = tuple(excess for limit in policy.limits for excess in _excesses(limit, items, spent, now, zone))
    applying = [rule for rule in rules if rule] + [excess.limit for excess in excesses]
    decisions = [rule.then for rule in applying]
    approvers = [rule.approvers for rule in applying if rule.then is Decision.NEEDS_APPROVAL]
    if not rules or None in rules:
        decisions.append(Decision.DENY)

    unlisted = [item for item in items if item.amount.currency not in policy.currencies]
    for item in unlisted:
        # No threshold bounds it. Money going back to a buyer is bounded by their payment; a payout is not.
        decisions.append(Decision.DENY if item.facts.get("effect") == "payout" else Decision.NEEDS_APPROVAL)
        approvers.append(Approvers(role="owner"))

    return Verdict(
        decision=Decision.strictest(*decisions),
        approvers=reduce(Approvers.and_also, approvers, Approvers()),
        rules=rules,
        excesses=excesses,
        unlisted_currency=unlisted[0].amount.currency if unlisted else None,
    )


def horizon(policy: Policy, items: Sequence[Item], *, now: datetime, zone: tzinfo) -> datetime | None:
    """How far back `spent` must go for these items. None when no limit concerns them."""
    limits = (limit for limit in policy.limits if any(limit.matches(item.facts) for item in items))
    return min((limit.window.start(now, zone) for limit in limits), default=None)


def _excesses(
    limit: Limit, items: Sequence[Item], spent: Sequence[Spent], now: datetime, zone: tzinfo
) -> Iterator[Excess]:
    def bucket(item: Item) -> tuple[object, str]:
        return item.facts.get(limit.per) if limit.per else None, item.amount.currency if limit.max else ""

    asked: dict[tuple[object, str], int] = {}
    for item in items:
        if limit.matches(item.facts) and (limit.max is None or item.amount.currency in limit.max):
            asked[bucket(item)] = asked.get(bucket(item), 0) + item.amount.minor if limit.max else 1

    for key, wanted in asked.items():
        counted = [earlier for earlier in spent if bucket(earlier) == key and limit.matches(earlier.facts)]
        weights = sorted((end, weight) for end, weight in _weights(limit, counted, now, zone) if end > now)
        currency = key[1]
        allowed = limit.max[currency].minor if limit.max else limit.max_count or 0
        used = sum(weight for _, weight in weights)
        if used + wanted > allowed:
            yield Excess(
                limit=limit,
                allowed=Money(allowed, currency) if limit.max else allowed,
                used=Money(used, currency) if limit.max else used,
                fits_at=_when_freed(used + wanted - allowed, weights),
            )


def _weights(limit: Limit, counted: Sequence[Spent], now: datetime, zone: tzinfo) -> Iterable[tuple[datetime, int]]:
    """What each earlier item adds to the limit, and until when. A count is of requests, however many items each has."""
    if not limit.max:
        counted = list({earlier.request: earlier for earlier in counted}.values())
    return ((limit.window.end_for(item.at or now, zone), item.amount.minor if limit.max else 1) for item in counted)


def _when_freed(needed: int, weights: Sequence[tuple[datetime, int]]) -> datetime | None:
    for end, weight in weights:
        needed -= weight
        if needed <= 0:
            return end
    return None
