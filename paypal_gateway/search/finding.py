"""Holding clues against the index, and ranking the payments that fit.

The rarest clue leads, and the others are tested on what it finds. Where even that one is common, its newest payments
are read until enough of them fit, so that a common name takes no longer in a shop with a long past.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce
from operator import add
from typing import TypeVar

from django.db.models import Case, Q, QuerySet, Value
from django.utils import timezone

from audit.queries import opaque
from merchants.text import fold
from paypal_gateway.models import Connection, Payment, SearchTerm
from paypal_gateway.search import names
from paypal_gateway.search.clues import Clue, Kind, read_clues
from paypal_gateway.search.leads import Index, Lead, filed_under
from paypal_gateway.search.lexicon import WordList
from paypal_gateway.search.messages import Worth, weigh
from paypal_gateway.search.terms import address_probe, name_probes

MOST_RESULTS = 20
LONGEST_TEXT = 8000
FEW = 300  # So many payments are quickly ranked, all at once.
_MANY = 3000  # Counting stops here.
_MOST_CLUES = 30  # This keeps a statement within what both databases accept.
_FILLERS = WordList("fillers")

Found = TypeVar("Found")


def find_payments(connection: Connection, query: str, *, on_any_day: bool = False) -> list[Payment]:
    """The payments that fit every word, best first and then newest."""
    read = read_clues(query[:LONGEST_TEXT], today=timezone.localdate())
    typed = [clue for clue in read if not (on_any_day and clue.kind is Kind.DAY)]
    clues = [_as_a_name(clue) if _is_filler(clue) else clue for clue in typed]
    index = Index(clues, shop_id=connection.shop_id)
    needed = {lead for clue in clues if not _is_filler(clue) for lead in index.leads(clue)}
    if not all(needed) or len(needed) > _MOST_CLUES:
        return []
    namesakes = {lead for clue in clues if _is_filler(clue) and (lead := index.lead(clue))}
    return (_fitting_all(connection, needed | namesakes) if namesakes else []) or _fitting_all(connection, needed)


def find_in_text(connection: Connection, text: str) -> list[Payment]:
    """The payments that a customer's message may be about, best first and then newest."""
    weighed = list(weigh(list(read_clues(text[:LONGEST_TEXT], today=timezone.localdate()))))
    index = Index((clue for clue, _ in weighed), shop_id=connection.shop_id)
    worths: dict[Lead, Worth] = {}
    for clue, worth in sorted(weighed, key=lambda pair: -pair[1]):
        for lead in filter(None, index.leads(clue)):
            if len(worths) < _MOST_CLUES:
                worths.setdefault(lead, worth)
    best = max(worths.values(), default=Worth.SUPPORTING)
    telling = {term for lead, worth in worths.items() if worth == best for term in lead.terms}
    if best == Worth.SUPPORTING or not telling:
        return []
    candidates = Payment.objects.filter(pk__in=filed_under(telling).values("payment"), connection=connection)
    return list(_ranked(candidates, [lead.score(worth) for lead, worth in worths.items()]))


def buyers_among(addresses: Iterable[str], *, environment: str, since: datetime) -> set[str]:
    """Those whose mailbox has paid the shop, however its address was written then."""
    keys = {address: address_probe(fold(address)).key for address in addresses}
    filed = SearchTerm.objects.filter(key__in=keys.values(), paid_at__gte=since)
    found = set(filed.filter(payment__connection__environment=environment).values_list("key", flat=True))
    return {address for address, key in keys.items() if key in found}


def _is_filler(clue: Clue) -> bool:
    return clue.kind == Kind.WORD and clue.text in _FILLERS


def _as_a_name(filler: Clue) -> Clue:
    """A filler may be a buyer's name, as على is Ali's. By sound alone, too many would be."""
    return replace(filler, probes=name_probes(filler.text, by_sound=names.is_listed(names.bare(filler.text))))


def _fitting_all(connection: Connection, leads: set[Lead]) -> list[Payment]:
    if not leads:
        return []
    leader = _rarest(connection, leads)
    others, keys = leads - {leader}, [key for part in leader.payments(connection, at_most=FEW + 1) for key in part]
    if len(keys) > FEW:
        keys = list(_best_of_each_strand(connection, leader, others))
    candidates = Payment.objects.filter(_fit(others), pk__in=keys, connection=connection)
    return list(_ranked(candidates, _scores(leads)))


def _rarest(connection: Connection, leads: set[Lead]) -> Lead:
    """Among common ones a stretch of days is best, since any other would have to be read back as far as those days."""

    def rank(lead: Lead) -> tuple[int, bool]:
        return min(_MANY, sum(part.count() for part in lead.payments(connection, at_most=_MANY))), not lead.periods

    return min(leads, key=rank) if len(leads) > 1 else next(iter(leads))


def _best_of_each_strand(connection: Connection, leader: Lead, others: set[Lead]) -> Iterator[int]:
    scores = _scores(others)
    for strand in leader.strands(connection):
        keys = strand.values_list("pk", flat=True)
        best = list(keys.filter(_fit(lead.at_best for lead in others))[:MOST_RESULTS])
        is_enough = len(best) == MOST_RESULTS or not scores
        yield from best if is_enough else _ranked(keys.filter(_fit(others)), scores)


def _fit(leads: Iterable[Lead]) -> Q:
    return opaque(Q(*(lead.fits() for lead in leads)))


def _scores(leads: set[Lead]) -> list[Case]:
    return [lead.score(1) for lead in leads if lead.at_best != lead]


def _ranked(candidates: "QuerySet[Payment, Found]", scores: Sequence[Case]) -> "QuerySet[Payment, Found]":
    best_first = [reduce(add, scores, Value(0)).desc()] if scores else []
    return candidates.order_by(*best_first, "-created_at", "-paypal_id")[:MOST_RESULTS]
