"""What clues stand for in a shop's index, and the payments that they lead to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import reduce
from operator import or_
from typing import Any, Self

from django.db import connection as database
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from audit.queries import opaque
from paypal_gateway.models import Connection, Payment, SearchTerm
from paypal_gateway.search.clues import Clue
from paypal_gateway.search.days import Period
from paypal_gateway.search.terms import Fit, Term

_KEYS_PER_QUERY = 500  # Within what both databases accept.
# DISTINCT would read every payment's term. This hops along the index from one spelling to the next.
_SPELLINGS = """
WITH RECURSIVE filed (term, spelling) AS (
    SELECT column1, ({first}) FROM (VALUES {keys}) AS wanted
    UNION ALL
    SELECT term, ({following}) FROM filed WHERE spelling IS NOT NULL
)
SELECT term, spelling FROM filed WHERE spelling IS NOT NULL
"""
_LEAST = "SELECT t.spelling FROM paypal_gateway_searchterm t WHERE t.shop_id = %s AND {} ORDER BY t.spelling LIMIT 1"


@dataclass(frozen=True)
class Lead:
    """What a clue stands for in this shop."""

    exact: frozenset[Term]
    close: frozenset[Term]
    periods: tuple[Period, ...]

    def __bool__(self) -> bool:
        return bool(self.terms or self.periods)

    @property
    def terms(self) -> frozenset[Term]:
        return self.exact | self.close

    @property
    def at_best(self) -> Self:
        """What earns its highest score."""
        return replace(self, close=frozenset(), periods=()) if self.exact else self

    def fits(self) -> Q:
        """A test of one payment, which is quick however many others pass it."""
        own = SearchTerm.objects.filter(payment=OuterRef("pk"))
        filed = [Q(Exists(own.filter(opaque(_any_of(self.terms)))))] if self.terms else []
        return reduce(or_, [*map(_within, self.periods), *filed])

    def score(self, worth: int) -> Case:
        exactly = [When(self.at_best.fits(), then=worth + 1)] if self.exact else []
        return Case(*exactly, When(self.fits(), then=worth), default=0)

    def payments(self, connection: Connection, *, at_most: int) -> "list[QuerySet[Any, int]]":
        """Their keys, in parts and in no order. A payment may come twice."""
        days = (Payment.objects.filter(_within(period), connection=connection) for period in self.periods)
        filed = [filed_under(self.terms).values_list("payment", flat=True)] if self.terms else []
        return [keys[:at_most] for keys in (*(rows.values_list("pk", flat=True) for rows in days), *filed)]

    def strands(self, connection: Connection) -> Iterator[QuerySet[Payment]]:
        """Its payments, in parts that an index gives newest first."""
        payments = Payment.objects.filter(connection=connection)
        for period in self.periods:
            yield payments.filter(_within(period)).order_by("-created_at")
        for key, spelling in self.terms:
            filed = payments.filter(terms__shop=connection.shop_id, terms__key=key, terms__spelling=spelling)
            yield filed.order_by("-terms__paid_at")


class Index:
    """The part of the shop's index that these clues could touch."""

    def __init__(self, clues: Iterable[Clue], *, shop_id: str) -> None:
        keys = list({probe.key for clue in clues for reading in (clue, *clue.otherwise) for probe in reading.probes})
        self._spellings: defaultdict[str, list[str]] = defaultdict(list)
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            for key, spelling in _terms_with(keys[start : start + _KEYS_PER_QUERY], shop_id):
                self._spellings[key].append(spelling)

    def lead(self, clue: Clue) -> Lead:
        found: defaultdict[Fit, set[Term]] = defaultdict(set)
        for probe in clue.probes:
            for spelling in self._spellings[probe.key]:
                found[probe.fit(spelling)].add(Term(probe.key, spelling))
        return Lead(frozenset(found[Fit.EXACT]), frozenset(found[Fit.CLOSE]), tuple(clue.periods))

    def leads(self, clue: Clue) -> Iterator[Lead]:
        lead = self.lead(clue)
        yield from [lead] if lead or not clue.otherwise else map(self.lead, clue.otherwise)


def filed_under(terms: Collection[Term]) -> QuerySet[SearchTerm]:
    # Naming the keys again is what makes SQLite use the index.
    return SearchTerm.objects.filter(_any_of(terms), key__in={term.key for term in terms})


def _any_of(terms: Iterable[Term]) -> Q:
    spellings = defaultdict(list)
    for key, spelling in terms:
        spellings[key].append(spelling)
    return reduce(or_, (Q(key=key, spelling__in=some) for key, some in spellings.items()))


def _terms_with(keys: Sequence[str], shop_id: str) -> list[tuple[str, str]]:
    statement = _SPELLINGS.format(
        keys=", ".join(["(%s)"] * len(keys)),
        first=_LEAST.format('t."key" = wanted.column1'),
        following=_LEAST.format('t."key" = filed.term AND t.spelling > filed.spelling'),
    )
    with database.cursor() as cursor:
        cursor.execute(statement, [shop_id, *keys, shop_id])
        return list(cursor.fetchall())


def _within(period: Period) -> Q:
    first, last = period
    return Q(created_at__gte=_midnight(first), created_at__lt=_midnight(last + timedelta(days=1)))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())
