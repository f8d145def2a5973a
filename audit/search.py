"""Finding entries, newest first, in a time that does not grow with the log.

No index serves every mix of filters. So the rarest filter leads, through its own index, and the others are tested on
what it finds. One page looks at `REACH` entries of each of its strands at most, and says where the next takes over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from audit.models import Entry, Head
from audit.periods import Period
from audit.queries import opaque

REACH = 10_000
_MOST_SUBJECTS = 20

Strands = list[Q]  # An entry passes a filter by matching one of them. An index gives each in the log's order.


@dataclass(frozen=True, kw_only=True)
class Wanted:
    period: Period
    person: str = ""
    types: Sequence[str] = ()
    decision: str = ""
    least: Decimal | None = None
    most: Decimal | None = None
    paypal_id: str = ""


@dataclass(frozen=True)
class Found:
    numbers: list[int]
    older: int = 0  # Where the next page starts, if there may be one.


def find(shop_id: str, wanted: Wanted, *, start: int | None, count: int) -> Found:
    log = Entry.objects.filter(shop_id=shop_id)
    first, last = _ends(log, wanted.period, size=Head.objects.get(shop_id=shop_id).size)
    last = last if start is None else min(start, last)
    filters, tests = _filters(log, wanted), Q(**wanted.period.lookups("at"))
    if wanted.least is not None or wanted.most is not None:
        amounts = _amounts(wanted)
        tests &= amounts
        # A range is not in the log's order, so it can lead only when it is small enough to sort.
        in_range = log.filter(amounts).order_by("hundredths").values("seq")
        if wanted.least == wanted.most:
            filters.append([Q(hundredths=int((wanted.least or 0) * 100))])
        elif not in_range[REACH:].exists():
            rest = log.filter(amounts, opaque(Q(seq__range=(first, last)) & tests & _all_of(filters)))
            return _page(sorted(rest.values_list("seq", flat=True), reverse=True), count=count)

    def reach(strands: Strands) -> int:
        numbers = (_newest(log.filter(strand), first, last)[REACH - 1 : REACH] for strand in strands)
        return max((number for found in numbers for number in found), default=first)

    choices = filters or [[Q()]]
    floor, leader = (
        min(((reach(strands), strands) for strands in choices), key=lambda pair: pair[0])
        if tests or len(filters) > 1
        else (first, choices[0])
    )
    tests &= _all_of([strands for strands in filters if strands is not leader])
    numbers = {n for strand in leader for n in _newest(log.filter(strand, opaque(tests)), floor, last)[: count + 1]}
    return _page(sorted(numbers, reverse=True), count=count, unread=floor - 1 if floor > first else 0)


def _page(numbers: list[int], *, count: int, unread: int = 0) -> Found:
    return Found(numbers[:count], numbers[count] if len(numbers) > count else unread)


def _ends(log: QuerySet[Entry], period: Period, *, size: int) -> tuple[int, int]:
    numbers = log.order_by("at", "seq").values_list("seq", flat=True)
    first = numbers.filter(at__gte=period.start).first() if period.start else 1
    last = numbers.filter(at__lt=period.end).last() if period.end else size
    return first or size + 1, last or 0


def _filters(log: QuerySet[Entry], wanted: Wanted) -> list[Strands]:
    filters = [
        [Q(person=wanted.person)] if wanted.person else [],
        [Q(decision=wanted.decision)] if wanted.decision else [],
        [Q(type=name) for name in wanted.types],
        _mentions(log, wanted.paypal_id) if wanted.paypal_id else [],
    ]
    return [strands for strands in filters if strands]


def _mentions(log: QuerySet[Entry], paypal_id: str) -> Strands:
    """Also the whole of the action that made it, whose first entries were written before the id was known."""
    subjects = log.filter(paypal_id=paypal_id).order_by("seq").values_list("subject", flat=True)[:_MOST_SUBJECTS]
    return [Q(paypal_id=paypal_id), Q(target_id=paypal_id), *(Q(subject=one) for one in {paypal_id, *subjects} - {""})]


def _amounts(wanted: Wanted) -> Q:
    ends = {"hundredths__gte": wanted.least, "hundredths__lte": wanted.most}
    return Q(**{lookup: int(amount * 100) for lookup, amount in ends.items() if amount is not None})


def _all_of(filters: list[Strands]) -> Q:
    return Q(*(reduce(or_, strands) for strands in filters))


def _newest(rows: QuerySet[Entry], first: int, last: int) -> "QuerySet[Entry, int]":
    return rows.filter(seq__range=(first, last)).order_by("-seq").values_list("seq", flat=True)
