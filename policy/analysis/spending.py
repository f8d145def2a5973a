"""Can a request pass one limit of the stricter policy, while the other policy's limits all have room for it?

That depends on what was spent before. An example shows that it can, and an upper bound that it cannot.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import combinations

from policy.analysis.demands import Cap, takes_whole_requests
from policy.analysis.findings import Earlier, Example
from policy.analysis.moments import Moment, best_moments
from policy.analysis.requests import ANY_AMOUNT, SOMEONE, Request, request_in
from policy.analysis.space import OTHER, Box, Range, Space
from policy.evaluator import Item
from policy.language import Limit
from policy.vocabulary import AMOUNT, REQUESTER

_WITHOUT = {"payee": "refund", "customer": "payout"}  # The effect whose requests all share one allowance.
_LARGEST_COVER = 3


@dataclass(frozen=True)
class _Source:
    """Earlier requests that count towards the limit, and towards the same ones of the others."""

    space: Space
    box: Box
    amounts: Range
    counts_in: frozenset[int]


@dataclass(frozen=True)
class Contest:
    """`box` has one kind of request, all of which `target` and each of `others` count."""

    space: Space
    box: Box
    target: Cap
    others: Sequence[Cap]
    boxes: Mapping[Space, Mapping[int, Box]]  # Of every limit, by its identity, in each space where it counts.
    zone: tzinfo

    def examples(self) -> Iterator[Example | None]:
        """Candidates to check. Nothing at all is a proof that there is none, and None only withholds that proof."""
        windows = frozenset(cap.limit.window for cap in self.others)
        self.space.budget.spend(100 * len(windows))
        for moment in best_moments(self.target.limit.window, windows, self.zone):
            sources = sorted(self._sources(moment), key=lambda source: len(source.counts_in))
            for amounts in _amount_ranges(self.space, self.box):
                if self._most_possible(sources, amounts) > self.target.allowed:
                    yield None
                    yield from (self._filled(one, sources, moment) for one in self._requests(amounts))

    def _sources(self, moment: Moment) -> Iterator[_Source]:
        for space in [self.space] if self.target.limit.max else self.boxes:
            own = self.boxes[space][id(self.target.limit)]
            if self.target.limit.per == REQUESTER.name:
                own &= space.of_word(REQUESTER.name, self._requester)
            others = [self._counted(cap.limit, space, moment) for cap in self.others]
            for box, counts_in in space.sorted_by(own, others):
                for amounts in _amount_ranges(space, box):
                    yield _Source(space, box, amounts, counts_in)

    def _counted(self, limit: Limit, space: Space, moment: Moment) -> Box:
        """The earlier requests that cannot stay out of this limit by their time, their currency or whose they are."""
        if limit.window in moment.escapes or (limit.max and space is not self.space):
            return 0
        box = self.boxes[space][id(limit)]
        if limit.per is None or limit.per == self.target.limit.per:
            return box
        if limit.per == REQUESTER.name:
            return 0 if self._requester == OTHER else box & space.of_word(REQUESTER.name, self._requester)
        (kind,) = self.space.kinds_in(self.box)
        return box & space.of_kinds(one.effect == kind.effect == _WITHOUT[limit.per] for one in space.kinds)

    @property
    def _requester(self) -> str:
        return str(self.space.words_in(self.box, REQUESTER.name)[0])

    def _most_possible(self, sources: Sequence[_Source], amounts: Range) -> float:
        """Some of the other limits may together count every source. Then no more fits than fits in those."""
        asked = _Source(self.space, self.box, amounts, frozenset(range(len(self.others))))
        reach = [
            self._reach(cap, [asked, *(source for source in sources if position in source.counts_in)])
            for position, cap in enumerate(self.others)
        ]
        counted_again = self._least(asked) if self.target.limit.max else 1
        most = float("inf")
        for size in range(1, _LARGEST_COVER + 1):
            for cover in combinations(range(len(reach)), size):
                self.space.budget.spend(len(sources) + 1)
                if not any(source.counts_in.isdisjoint(cover) for source in sources):
                    most = min(most, sum(reach[position] for position in cover) - (size - 1) * counted_again)
        return most

    def _reach(self, cap: Cap, sources: Sequence[_Source]) -> int:
        """The most that fits in `cap`, as the target measures it."""
        self.space.budget.spend(10 * len(sources))
        least, most = min(map(self._least, sources)), max(source.amounts[1] for source in sources)
        requests = cap.allowed // max(least, 1) if cap.limit.max else cap.allowed
        if not self.target.limit.max:
            return requests
        return min(cap.allowed, requests * most) if cap.limit.max else requests * most

    def _least(self, source: _Source) -> int:
        """What one request adds to a sum, which may count a single cent of a request with several items."""
        divisible = any(kind.tool.several_items for kind in source.space.kinds_in(source.box))
        by_item = not all(takes_whole_requests(cap.limit) for cap in (self.target, *self.others))
        return 1 if divisible and by_item else source.amounts[0]

    def _requests(self, amounts: Range) -> Iterator[Request]:
        """The least amount, an equal part of what passes the limit, and the greatest."""
        least, most = amounts
        passing = self.target.allowed + 1
        part = -(-passing // -(-passing // max(most, 1)))
        for amount in dict.fromkeys([least, max(least, part), most]):
            if request := request_in(self.space, self.box, (amount, most)):
                yield request

    def _filled(self, request: Request, sources: Sequence[_Source], moment: Moment) -> Example | None:
        """Spends just enough before the request, from the sources that the fewest other limits count."""
        room = [cap.allowed - (request.minor if cap.limit.max else 1) for cap in self.others]
        needed = self.target.allowed + 1 - (request.minor if self.target.limit.max else 1)
        earlier = []
        for source in sources:
            count, total = self._take(source, needed, room)
            if count <= 0:
                continue
            amount, larger = divmod(total, count)
            for minor, times in ((amount, count - larger), (amount + 1, larger)):
                if times and (one := request_in(source.space, source.box, (minor, minor))):
                    earlier.append(Earlier(items=self._items(one, request), times=times, at=moment.spent_at))
            needed -= total if self.target.limit.max else count
            for position in source.counts_in:
                room[position] -= total if self.others[position].limit.max else count
        if needed > 0:
            return None
        return Example(items=request.items(), telling=request.telling, earlier=tuple(earlier), now=moment.now)

    def _take(self, source: _Source, needed: int, room: Sequence[int]) -> tuple[int, int]:
        """How many requests to take from a source, and their sum."""
        least, most = source.amounts
        limited = [(room[position], self.others[position].limit.max) for position in source.counts_in]
        money = min((left for left, is_sum in limited if is_sum), default=ANY_AMOUNT[1])
        fitting = min([money // max(least, 1), *(left for left, is_sum in limited if not is_sum)])
        if not self.target.limit.max:
            return min(needed, fitting), min(needed, fitting) * least
        count = min(-(-min(needed, money) // most), fitting)
        return count, max(min(needed, money, count * most), count * least)

    def _items(self, earlier: Request, request: Request) -> tuple[Item, ...]:
        """They share the request's allowance in the target, and no other that they can help."""
        effects = {earlier.facts["effect"], request.facts["effect"]}
        apart = {per: "another" for per, effect in _WITHOUT.items() if effects != {effect}}
        if earlier.facts[REQUESTER.name] == SOMEONE:
            apart[REQUESTER.name] = "another@example.com"
        apart.pop(self.target.limit.per or "", None)
        return tuple(Item(amount=item.amount, facts={**item.facts, **apart}) for item in earlier.items())


def _amount_ranges(space: Space, box: Box) -> list[Range]:
    """Each begins at an amount that a request can really have."""
    ranges = space.ranges_in(box, AMOUNT.name) if space.currency else [(0, 0)]
    return [(request.minor, amounts[1]) for amounts in ranges if (request := request_in(space, box, amounts))]
