"""Holding clues against the index, and ranking the payments that fit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import reduce
from operator import add, or_

from django.db.models import Case, Q, QuerySet, Value, When
from django.utils import timezone

from paypal_gateway.models import Connection, Payment, SearchTerm
from paypal_gateway.search import names
from paypal_gateway.search.clues import Clue, Kind, read_clues
from paypal_gateway.search.days import Period
from paypal_gateway.search.lexicon import WordList
from paypal_gateway.search.messages import Worth, weigh
from paypal_gateway.search.terms import Fit, Term, name_probes

MOST_RESULTS = 20
LONGEST_TEXT = 8000
# These keep a statement within what both databases accept.
_MOST_CLUES = 30
_KEYS_PER_QUERY = 500
_FILLERS = WordList("fillers")


@dataclass(frozen=True)
class _Lead:
    """What a clue stands for in this shop."""

    exact: frozenset[Term]
    close: frozenset[Term]
    periods: tuple[Period, ...]

    def __bool__(self) -> bool:
        return bool(self.exact or self.close or self.periods)

    def fits(self) -> Q:
        days = (
            Q(created_at__gte=_midnight(first), created_at__lt=_midnight(last + timedelta(days=1)))
            for first, last in self.periods
        )
        return reduce(or_, days, _filed_under(self.exact | self.close))

    def score(self, worth: int) -> Case:
        exactly = [When(_filed_under(self.exact), then=worth + 1)] if self.exact else []
        return Case(*exactly, When(self.fits(), then=worth), default=0)


def find_payments(connection: Connection, query: str, *, on_any_day: bool = False) -> list[Payment]:
    """The payments that fit every word, best first and then newest."""
    read = read_clues(query[:LONGEST_TEXT], today=timezone.localdate())
    typed = [clue for clue in read if not (on_any_day and clue.kind is Kind.DAY)]
    clues = [_as_a_name(clue) if _is_filler(clue) else clue for clue in typed]
    index = _Index(clues)
    needed = {lead for clue in clues if not _is_filler(clue) for lead in index.leads(clue)}
    if not all(needed) or len(needed) > _MOST_CLUES:
        return []
    namesakes = {lead for clue in clues if _is_filler(clue) and (lead := index.lead(clue))}
    return (_fitting_all(connection, needed | namesakes) if namesakes else []) or _fitting_all(connection, needed)


def find_in_text(connection: Connection, text: str) -> list[Payment]:
    """The payments that a customer's message may be about, best first and then newest."""
    weighed = list(weigh(list(read_clues(text[:LONGEST_TEXT], today=timezone.localdate()))))
    index = _Index(clue for clue, _ in weighed)
    worths: dict[_Lead, Worth] = {}
    for clue, worth in sorted(weighed, key=lambda pair: -pair[1]):
        for lead in filter(None, index.leads(clue)):
            if len(worths) < _MOST_CLUES:
                worths.setdefault(lead, worth)
    best = max(worths.values(), default=Worth.SUPPORTING)
    if best == Worth.SUPPORTING:
        return []
    telling = {term for lead, worth in worths.items() if worth == best for term in lead.exact | lead.close}
    candidates = Payment.objects.filter(_filed_under(telling), connection=connection)
    return _ranked(candidates, [lead.score(worth) for lead, worth in worths.items()])


class _Index:
    """The part of the shop's index that these clues could touch."""

    def __init__(self, clues: Iterable[Clue]) -> None:
        keys = list({probe.key for clue in clues for reading in (clue, *clue.otherwise) for probe in reading.probes})
        self._spellings: defaultdict[str, list[str]] = defaultdict(list)
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            filed = SearchTerm.objects.filter(key__in=keys[start : start + _KEYS_PER_QUERY])
            for key, spelling in filed.values_list("key", "spelling").distinct():
                self._spellings[key].append(spelling)

    def lead(self, clue: Clue) -> _Lead:
        found: defaultdict[Fit, set[Term]] = defaultdict(set)
        for probe in clue.probes:
            for spelling in self._spellings[probe.key]:
                found[probe.fit(spelling)].add(Term(probe.key, spelling))
        return _Lead(frozenset(found[Fit.EXACT]), frozenset(found[Fit.CLOSE]), tuple(clue.periods))

    def leads(self, clue: Clue) -> Iterator[_Lead]:
        lead = self.lead(clue)
        yield from [lead] if lead or not clue.otherwise else map(self.lead, clue.otherwise)


def _is_filler(clue: Clue) -> bool:
    return clue.kind == Kind.WORD and clue.text in _FILLERS


def _as_a_name(filler: Clue) -> Clue:
    """A filler may be a buyer's name, as على is Ali's. By sound alone, too many would be."""
    return replace(filler, probes=name_probes(filler.text, by_sound=names.is_listed(names.bare(filler.text))))


def _fitting_all(connection: Connection, leads: set[_Lead]) -> list[Payment]:
    if not leads:
        return []
    candidates = Payment.objects.filter(*(lead.fits() for lead in leads), connection=connection)
    return _ranked(candidates, [lead.score(1) for lead in leads if lead.exact and (lead.close or lead.periods)])


def _ranked(candidates: QuerySet[Payment], scores: Sequence[Case]) -> list[Payment]:
    best_first = [reduce(add, scores, Value(0)).desc()] if scores else []
    return list(candidates.order_by(*best_first, "-created_at", "-paypal_id")[:MOST_RESULTS])


def _filed_under(terms: Iterable[Term]) -> Q:
    spellings = defaultdict(list)
    for key, spelling in terms:
        spellings[key].append(spelling)
    if not spellings:
        return Q()
    any_term = reduce(or_, (Q(key=key, spelling__in=some) for key, some in spellings.items()))
    # Naming the keys again is what makes SQLite use the index.
    return Q(pk__in=SearchTerm.objects.filter(any_term, key__in=list(spellings)).values("payment"))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())
