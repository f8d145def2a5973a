"""Finds a request that could really be made within a box. Facts hang together, so many boxes hold none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from merchants.money import Money
from policy import vocabulary as v
from policy.analysis.space import OTHER, Box, Kind, Range, Space
from policy.evaluator import Item
from policy.vocabulary import Value

ANY_AMOUNT = (1, 10**15)
SOMEONE = "someone@example.com"
_MOST_ITEMS = 1000
# Within this many amounts in a row, one is any whole percentage of some payment, and one is between any two.
_AMOUNTS_TO_TRY = 200
_PLAINEST: dict[str, Value] = {v.ASKED_BY.name: "person", v.PAYEE_LISTED.name: True, v.WEEKDAY.name: "monday"}


@dataclass(frozen=True)
class Request:
    facts: dict[str, Value]
    telling: tuple[str, ...]
    several_items: bool

    @property
    def minor(self) -> int:
        amount = self.facts.get(v.AMOUNT.name)
        return amount.minor if isinstance(amount, Money) else 0

    def items(self, *, each_at_most: int = ANY_AMOUNT[1]) -> tuple[Item, ...]:
        """As few as it can have, each for another payee. None at all where that would be too many."""
        whole, total = self.facts.get(v.AMOUNT.name), self.facts.get(v.RUNNING_TOTAL.name)
        if not isinstance(whole, Money):
            return (Item(amount=None, facts=self.facts),)
        largest = max(min(each_at_most, total.minor if isinstance(total, Money) else whole.minor), 1)
        count = -(-whole.minor // largest) if self.several_items else 1
        share, rest = divmod(whole.minor, count)
        return tuple(
            Item(
                amount=Money(share + (number < rest), whole.currency),
                facts=self.facts | ({"payee": str(number)} if number else {}),
            )
            for number in range(count if count <= _MOST_ITEMS else 0)
        )


def request_in(space: Space, box: Box, amounts: Range = ANY_AMOUNT) -> Request | None:
    """The one with the least amount, so that an example stands at its boundary."""
    for kind in space.kinds_in(box):
        space.budget.spend(200 + box.bit_length() // 4)
        facts = _facts(space, box, kind, amounts)
        if facts is not None:
            telling = tuple(name for name in space.facts if name in facts and space.narrows(box, name))
            facts[v.REQUESTER.name] = facts.get(v.REQUESTER.name) or SOMEONE
            return Request(facts | {"tool": kind.tool.name, "effect": kind.effect}, telling, kind.tool.several_items)
    return None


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
    for amount, total, implied in _amounts(kind, words, ranges, amounts):
        space.budget.spend(5)
        share = _share(total, ranges.get(v.REFUNDED_SHARE.name, [(1, 100 * v.PERCENT)]))
        if share is not None:
            numbers = {v.AMOUNT.name: amount, v.RUNNING_TOTAL.name: total, v.REFUNDED_SHARE.name: share}
            chosen = implied | {name: space.value(name, numbers[name]) for name in given & numbers.keys()}
            return facts | {name: value for name, value in chosen.items() if name in given}
    return None


def _amounts(
    kind: Kind, words: dict[str, list[Value]], ranges: dict[str, list[Range]], within: Range
) -> Iterator[tuple[int, int, dict[str, Value]]]:
    """Amounts, each with a running total and what that implies."""
    amounts, totals = _common(ranges[v.AMOUNT.name], [within]), ranges.get(v.RUNNING_TOTAL.name, [ANY_AMOUNT])
    if not amounts:
        return
    yield from ((amount, amount, {}) for amount in _first_of(_common(amounts, totals)))
    # A total above the amount means an earlier refund of this payment, and so of this customer.
    least = amounts[0][0]
    refunds = _common(ranges.get(v.CUSTOMER_REFUNDS.name, [ANY_AMOUNT]), [ANY_AMOUNT])
    if refunds and True in words.get(v.REPEAT.name, [True]):
        implied: dict[str, Value] = {v.REPEAT.name: True, v.CUSTOMER_REFUNDS.name: refunds[0][0]}
        yield from ((least, total, implied) for total in _first_of(_common(totals, [(least, ANY_AMOUNT[1])])))
    if kind.tool.several_items and totals[-1][1] < least:
        yield least, totals[-1][1], {}


def _share(total: int, shares: Sequence[Range]) -> int | None:
    for least, most in reversed(shares):
        payment = -(-total * 100 * v.PERCENT // most)
        if (share := v.share_of(Money(total, ""), Money(payment, ""))) >= least:
            return share
    return None


def _common(these: Sequence[Range], those: Sequence[Range]) -> list[Range]:
    overlaps = ((max(this[0], that[0]), min(this[1], that[1])) for this, that in product(these, those))
    return [(start, end) for start, end in overlaps if start <= end]


def _first_of(ranges: Sequence[Range]) -> Iterator[int]:
    return (number for start, end in ranges for number in range(start, min(end + 1, start + _AMOUNTS_TO_TRY)))
