"""Finds a request that could really be made within a box. Facts hang together, so many boxes hold none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import gcd

from merchants.money import Money
from policy import vocabulary as v
from policy.analysis.space import OTHER, Box, Kind, Range, Space
from policy.evaluator import Item
from policy.vocabulary import Facts, Value

ANY_AMOUNT = (1, 10**15)
SOMEONE = "someone@example.com"
HOLDERS = {"payee": "payout", "customer": "refund"}  # The effect whose requests have one.
# Within this many amounts in a row, one is any whole percentage of some payment, and one is between any two.
_AMOUNTS_TO_TRY = 200
_WHOLE = 100 * v.PERCENT
_PLAINEST: dict[str, Value] = {v.ASKED_BY.name: "person", v.PAYEE_LISTED.name: True, v.WEEKDAY.name: "monday"}


@dataclass(frozen=True, kw_only=True)
class Request:
    space: Space
    box: Box
    facts: Facts
    telling: tuple[str, ...]

    @property
    def minor(self) -> int:
        return _minor(self.facts.get(v.AMOUNT.name, 1))

    def items(self) -> tuple[Item, ...]:
        """As few as its running total allows, each for another payee. Empty where that would be too many."""
        count = -(-self.minor // _minor(self.facts.get(v.RUNNING_TOTAL.name, self.minor)))
        sizes = enumerate(split(self.minor, count) if count <= v.MOST_ITEMS else [])
        return tuple(self.item(minor, {"payee": str(number)} if number else {}) for number, minor in sizes)

    def item(self, minor: int, holders: Facts) -> Item:
        amount = Money(minor, self.space.currency) if self.space.currency else None
        return Item(amount=amount, facts={**self.facts, **holders})

    def after(self, *, paid: int, refunds: int = 0) -> "Request":
        """With a running total that holds what its payee is paid, and a count that holds its customer's refunds.

        Buyers whom PayPal does not name share an allowance, so the request stands where the box has no such count.
        """
        name, least = v.RUNNING_TOTAL.name, paid
        if self.facts["effect"] != HOLDERS["payee"]:
            name, least = v.CUSTOMER_REFUNDS.name, max(refunds, _minor(self.facts.get(v.CUSTOMER_REFUNDS.name, 0)))
        fitting = _common(self.space.ranges_in(self.box, name), [(least, ANY_AMOUNT[1])]) if name in self.facts else []
        return replace(self, facts={**self.facts, name: self.space.value(name, fitting[0][0])}) if fitting else self


def request_in(space: Space, box: Box, amounts: Range = ANY_AMOUNT) -> Request | None:
    """The one with the least amount, so that an example stands at its boundary."""
    for kind in space.kinds_in(box):
        space.budget.spend(200 + box.bit_length() // 4)
        facts = _facts(space, box, kind, amounts)
        if facts is None:
            continue
        telling = tuple(name for name in space.facts if name in facts and space.narrows(box, name))
        facts |= {"tool": kind.tool.name, "effect": kind.effect}
        facts |= {name: SOMEONE for name, effect in HOLDERS.items() if effect == kind.effect}
        facts[v.REQUESTER.name] = facts[v.REQUESTER.name] or SOMEONE
        return Request(space=space, box=box, facts=facts, telling=telling)
    return None


def possible_amounts(space: Space, box: Box, kind: Kind) -> list[Range]:
    """Of whole requests, in a box of one kind, at every `amount_step`. One with no amount is taken to be of a cent."""
    if not space.currency:
        return [(1, 1)]
    ranges = space.ranges_in(box, v.AMOUNT.name)
    if kind.gives(v.RUNNING_TOTAL) and not kind.is_batch:
        totals = _possible_totals(space, box, kind)
        ranges = _common(ranges, [(1, most) for _, most in totals[-1:]] if _may_repeat(space, box, kind) else totals)
    step = amount_step(space, box, kind)
    stepped = ((least + -least % step, most - most % step) for least, most in ranges)
    return [one for one in stepped if request_in(space, box, one)]


def amount_step(space: Space, box: Box, kind: Kind) -> int:
    return 1 if _may_repeat(space, box, kind) else _total_step(space, box, kind)


def _total_step(space: Space, box: Box, kind: Kind) -> int:
    """Only a multiple of three is exactly 30% of a payment."""
    shares = space.ranges_in(box, v.REFUNDED_SHARE.name) if kind.gives(v.REFUNDED_SHARE) else []
    return gcd(*(least // gcd(least, _WHOLE) if least == most else 1 for least, most in shares)) or 1


def _possible_totals(space: Space, box: Box, kind: Kind) -> list[Range]:
    """Some small totals cannot be a share of any payment that lies between two close percentages."""
    totals, step = space.ranges_in(box, v.RUNNING_TOTAL.name), _total_step(space, box, kind)
    shares = space.ranges_in(box, v.REFUNDED_SHARE.name) if kind.gives(v.REFUNDED_SHARE) else [(1, _WHOLE)]
    if step == 1 and shares[0][0] > 1 and shares[-1][1] < _WHOLE:
        space.budget.spend(5 * _AMOUNTS_TO_TRY)
        gaps = [0, *(total for total in range(1, _AMOUNTS_TO_TRY) if _share(total, shares) is None), ANY_AMOUNT[1] + 1]
        totals = _common(totals, [(gap + 1, after - 1) for gap, after in pairwise(gaps)])
    return [(least, most - most % step) for least, most in totals if most - most % step >= least]


def largest_item(space: Space, box: Box, kind: Kind) -> int:
    return space.ranges_in(box, v.RUNNING_TOTAL.name)[-1][1] if kind.gives(v.RUNNING_TOTAL) else ANY_AMOUNT[1]


def split(minor: int, count: int) -> list[int]:
    """As evenly as can be, the largest first."""
    share, rest = divmod(minor, count)
    return [share + (number < rest) for number in range(count)]


def _minor(value: Value) -> int:
    return value.minor if isinstance(value, Money) else int(value)


def _may_repeat(space: Space, box: Box, kind: Kind) -> bool:
    """A total above the amount means an earlier refund of this payment, and so of this customer."""
    return (not kind.gives(v.REPEAT) or True in space.words_in(box, v.REPEAT.name)) and (
        not kind.gives(v.CUSTOMER_REFUNDS) or space.ranges_in(box, v.CUSTOMER_REFUNDS.name)[-1][1] > 0
    )


def _facts(space: Space, box: Box, kind: Kind, amounts: Range) -> dict[str, Value] | None:
    given = {name for name, fact in space.facts.items() if kind.gives(fact)}
    words = {name: space.words_in(box, name) for name in given & space.words.keys()}
    ranges = {name: space.ranges_in(box, name) for name in given & space.ranges.keys()}
    facts = {name: _PLAINEST[name] if _PLAINEST.get(name) in some else some[0] for name, some in words.items()}
    facts |= {name: space.value(name, some[0][0]) for name, some in ranges.items()}

    # Only a listed payee has a category or a code.
    described = any(facts.get(fact.name, OTHER) != OTHER for fact in (v.CATEGORY, v.MERCHANT_CATEGORY_CODE))
    if described and facts.get(v.PAYEE_LISTED.name) is False:
        return None
    if v.AMOUNT.name not in ranges:
        return facts
    for amount, total, implied in _amounts(kind, ranges, amounts, may_repeat=_may_repeat(space, box, kind)):
        space.budget.spend(5)
        share = _share(total, ranges.get(v.REFUNDED_SHARE.name, [(1, _WHOLE)]))
        if share is not None:
            numbers = {v.AMOUNT.name: amount, v.RUNNING_TOTAL.name: total, v.REFUNDED_SHARE.name: share}
            chosen = implied | {name: space.value(name, numbers[name]) for name in given & numbers.keys()}
            return facts | {name: value for name, value in chosen.items() if name in given}
    return None


def _amounts(
    kind: Kind, ranges: dict[str, list[Range]], within: Range, *, may_repeat: bool
) -> Iterator[tuple[int, int, dict[str, Value]]]:
    """Amounts, each with a running total and what that implies."""
    amounts, totals = _common(ranges[v.AMOUNT.name], [within]), ranges.get(v.RUNNING_TOTAL.name, [ANY_AMOUNT])
    if not amounts:
        return
    yield from ((amount, amount, {}) for amount in _first_of(_common(amounts, totals)))
    least = amounts[0][0]
    if may_repeat:
        refunds = _common(ranges.get(v.CUSTOMER_REFUNDS.name, [ANY_AMOUNT]), [ANY_AMOUNT])
        implied: dict[str, Value] = {v.REPEAT.name: True, v.CUSTOMER_REFUNDS.name: refunds[0][0]}
        yield from ((least, total, implied) for total in _first_of(_common(totals, [(least, ANY_AMOUNT[1])])))
    if kind.is_batch and totals[-1][1] < least:
        yield least, totals[-1][1], {}


def _share(total: int, shares: Sequence[Range]) -> int | None:
    for least, most in reversed(shares):
        payment = -(-total * _WHOLE // most)
        if (share := v.share_of(Money(total, ""), Money(payment, ""))) >= least:
            return share
    return None


def _common(these: Sequence[Range], those: Sequence[Range]) -> list[Range]:
    overlaps = ((max(this[0], that[0]), min(this[1], that[1])) for this, that in product(these, those))
    return [(start, end) for start, end in overlaps if start <= end]


def _first_of(ranges: Sequence[Range]) -> Iterator[int]:
    return (number for start, end in ranges for number in range(start, min(end + 1, start + _AMOUNTS_TO_TRY)))
