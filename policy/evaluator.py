"""Judges a request. It is pure: the time and the shop's earlier spending are arguments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import NamedTuple

from merchants.money import Money
from policy.language import Approvers, Decision, Limit, Policy, Rule
from policy.vocabulary import ALL_IT_LOOKS_LIKE, LOOKS_LIKE, PURCHASE, Facts

Bucket = tuple[str, str]  # Whose allowance, for a limit with `per`; and the currency, for a limit on a sum.
Weight = tuple[datetime, int]  # Until when something counts, and for how much.

_ONE_MANAGER, _THE_OWNER = Approvers(), Approvers(role="owner")


@dataclass(frozen=True, kw_only=True)
class Item:
    """One amount that a request moves. Its facts include the `requester`, `payee` and `customer` that limits go by."""

    amount: Money | None  # None for a request that has no amount, such as a change of payee.
    facts: Facts
    guesses: tuple[Facts, ...] = ()  # What its lost facts may have been. A limit counts it if any guess fits.


@dataclass(frozen=True, kw_only=True)
class Spent(Item):
    """An item of an earlier request."""

    request: str
    at: datetime | None  # None while it is reserved but unsent, when it counts in every window.
    times: int = 1  # It stands for this many requests that are alike.


@dataclass(frozen=True, kw_only=True)
class Excess:
    limit: Limit
    allowed: Money | int
    used: Money | int  # Without this request.
    fits_at: datetime | None  # None when the request alone is too much.


class Verdict(NamedTuple):
    decision: Decision
    approvers: Approvers
    rules: tuple[Rule | None, ...]  # For each item. None is no match, which denies.
    excesses: tuple[Excess, ...]
    unlisted_currency: str | None
    tool_off: bool
    unusual: bool  # The anomaly signal is on, and was raised.


def evaluate(
    policy: Policy, items: Sequence[Item], *, spent: Sequence[Spent], now: datetime, zone: tzinfo, unusual: bool = False
) -> Verdict:
    rules: list[Rule | None] = []
    decisions: list[Decision] = []
    approvers, tool_off, unlisted = _ONE_MANAGER, False, None
    for item in items:
        rules.append(policy.index.first_match(item.facts))
        tool_off = tool_off or item.facts.get("tool") in policy.tools_off
        if item.amount and item.amount.currency not in policy.currencies:
            unlisted, approvers = item.amount.currency, _THE_OWNER
            # No threshold bounds it. Money going back to a buyer is bounded by their payment; spending is not.
            is_spending = item.facts.get("effect") == "payout" or item.facts.get("tool") == PURCHASE
            decisions.append(Decision.DENY if is_spending else Decision.NEEDS_APPROVAL)

    applying = rules.copy()
    excesses: list[Excess] = []
    for limit in policy.limits:
        for excess in _excesses(limit, items, spent, now, zone):
            excesses.append(excess)
            applying.append(limit)
    for rule in applying:
        decisions.append(rule.then if rule else Decision.DENY)
        if rule and rule.then is Decision.NEEDS_APPROVAL:
            approvers = approvers.and_also(rule.approvers)
    if tool_off or not rules:
        decisions.append(Decision.DENY)
    if unusual := unusual and policy.anomaly_signal:
        decisions.append(Decision.NEEDS_APPROVAL)

    return Verdict(
        Decision.strictest(*decisions), approvers, tuple(rules), tuple(excesses), unlisted, tool_off, unusual
    )


def horizon(policy: Policy, items: Sequence[Item], *, now: datetime, zone: tzinfo) -> datetime | None:
    """How far back `spent` must go for these items. None when no limit concerns them."""
    limits = (limit for limit in policy.limits if any(limit.matches(item.facts) for item in items))
    return min((limit.window.start(now, zone) for limit in limits), default=None)


def usage(limit: Limit, spent: Iterable[Spent], *, now: datetime, zone: tzinfo) -> dict[Bucket, list[Weight]]:
    """What each earlier item adds to the limit now, soonest to end first. A count is of requests, not of items."""
    start, counted = limit.window.start(now, zone), set()
    weights: dict[Bucket, list[Weight]] = {}
    for item in spent:
        if (item.at and item.at < start) or not _counts(limit, item):
            continue
        bucket, end = _bucket(limit, item), limit.window.end_for(item.at or now, zone)
        if end > now and (limit.max or (bucket, item.request) not in counted):
            counted.add((bucket, item.request))
            weights.setdefault(bucket, []).append((end, _weight(limit, item) * item.times))
    return {bucket: sorted(found) for bucket, found in weights.items()}


def _counts(limit: Limit, item: Item) -> bool:
    in_its_currency = not limit.max or (item.amount is not None and item.amount.currency in limit.max)
    # A cart counts once, and in full, towards a limit on any kind that it shows.
    kinds = str(item.facts.get(ALL_IT_LOOKS_LIKE, "")).split()
    others = (*({LOOKS_LIKE.name: kind} for kind in kinds), *item.guesses)
    readings = (item.facts, *({**item.facts, **other} for other in others))
    return in_its_currency and any(map(limit.matches, readings))


def _bucket(limit: Limit, item: Item) -> Bucket:
    holder = str(item.facts.get(limit.per, "")) if limit.per else ""
    return holder, item.amount.currency if limit.max and item.amount else ""


def _weight(limit: Limit, item: Item) -> int:
    return item.amount.minor if limit.max and item.amount else 1


def _excesses(
    limit: Limit, items: Sequence[Item], spent: Sequence[Spent], now: datetime, zone: tzinfo
) -> Iterator[Excess]:
    asked: dict[Bucket, int] = {}
    for item in items:
        if _counts(limit, item):
            bucket = _bucket(limit, item)
            asked[bucket] = asked.get(bucket, 0) + _weight(limit, item) if limit.max else 1

    earlier = usage(limit, spent, now=now, zone=zone) if asked else {}
    for bucket, wanted in asked.items():
        weights, currency = earlier.get(bucket, []), bucket[1]
        allowed = limit.max[currency].minor if limit.max else limit.max_count or 0
        used = sum(weight for _, weight in weights)
        if used + wanted > allowed:
            yield Excess(
                limit=limit,
                allowed=Money(allowed, currency) if limit.max else allowed,
                used=Money(used, currency) if limit.max else used,
                fits_at=_when_freed(used + wanted - allowed, weights),
            )


def _when_freed(needed: int, weights: Sequence[Weight]) -> datetime | None:
    for end, weight in weights:
        needed -= weight
        if needed <= 0:
            return end
    return None
