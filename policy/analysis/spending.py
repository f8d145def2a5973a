"""Earlier spending that one limit counts, as unknowns: how many requests there were of each sort, and their sums."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, pairwise

from policy import vocabulary as v
from policy.analysis.findings import Earlier
from policy.analysis.requests import SOMEONE, amount_step, largest_item, possible_amounts, request_in
from policy.analysis.solving import Problem, Solution, Term, in_order, times, total
from policy.analysis.space import Box, Kind, Range, Space
from policy.evaluator import Item


@dataclass(frozen=True)
class Share:
    """The items of a lot that are alike."""

    box: Box
    caps: frozenset[int]  # The positions of the other limits that count it.
    largest: int
    minor: Term


@dataclass(frozen=True)
class Lot:
    """Requests that the same limits count. Only batches have several shares."""

    space: Space
    kind: Kind
    shares: tuple[Share, ...]
    step: int  # Every amount is a multiple of it.
    requests: Term

    @property
    def minor(self) -> Term:
        return total(share.minor for share in self.shares)


class Spending:
    def __init__(self, problem: Problem, *, counting: frozenset[int], to_one_payee: bool) -> None:
        """`counting` has the positions of the other limits that count requests, and not money."""
        self.problem, self.counting, self.to_one_payee = problem, counting, to_one_payee
        self.lots: list[Lot] = []
        self._seen: set[object] = set()

    def draw_from(self, space: Space, kind: Kind, box: Box, caps: Sequence[Box]) -> None:
        if not kind.is_batch:
            for piece, counted_by in space.sorted_by(box, caps):
                for amounts in possible_amounts(space, piece, kind):
                    self._add(space, kind, [(piece, counted_by)], amounts)
            return
        for region, _ in space.sorted_by(box, [space.only(cap, v.OF_THE_WHOLE_REQUEST) for cap in caps]):
            pieces = [one for one in space.sorted_by(region, caps) if possible_amounts(space, one[0], kind)]
            # A batch is one request to a limit, however many of its items that limit counts.
            mixes: set[frozenset[int]] = set()
            for _, counted_by in pieces:
                space.budget.spend(10 * len(mixes))
                mixes |= {mix | (counted_by & self.counting) for mix in (frozenset[int](), *mixes)}
            for mix in sorted(mixes, key=sorted):
                # It may count for as little as a cent, since its other items may have failed.
                amounts = (1, space.ranges_in(region, v.AMOUNT.name)[-1][1])
                self._add(space, kind, [one for one in pieces if one[1] & self.counting <= mix], amounts)

    def _add(self, space: Space, kind: Kind, pieces: Sequence[tuple[Box, frozenset[int]]], amounts: Range) -> None:
        sorts = {(caps, largest_item(space, box, kind)): box for box, caps in reversed(pieces)}
        step = amount_step(space, pieces[0][0], kind)
        if (key := (space, kind.effect, frozenset(sorts), amounts, step)) in self._seen:
            return
        self._seen.add(key)
        shares = tuple(
            Share(box, caps, largest, self.problem.multiple_of(step)) for (caps, largest), box in sorts.items()
        )
        self.lots.append(lot := Lot(space, kind, shares, step, requests=self.problem.unknown()))
        self.problem.require(in_order(times(amounts[0], lot.requests), lot.minor, times(amounts[1], lot.requests)))
        if kind.is_batch:
            items = [self.problem.unknown() for _ in shares]
            self.problem.require(in_order(total(items), times(v.MOST_ITEMS, lot.requests)))
            for share, count in zip(shares, items, strict=True):
                payees = lot.requests if self.to_one_payee else count
                self.problem.require(in_order(share.minor, times(share.largest, payees)))

    def counted_by(self, cap: int) -> Term:
        if cap in self.counting:
            return total(lot.requests for lot in self.lots if any(cap in share.caps for share in lot.shares))
        return total(share.minor for lot in self.lots for share in lot.shares if cap in share.caps)

    def earlier(self, solution: Solution, *, at: datetime, apart: Mapping[str, str]) -> list[Earlier] | None:
        """`apart` names the allowances that they do not share with the request."""
        found = []
        for lot in self.lots:
            for sizes, count in _requests(lot, solution):
                items: list[Item] = []
                minor = sum(sizes.values())
                if lot.kind.is_batch:
                    wholes = lot.space.ranges_in(lot.shares[0].box, v.AMOUNT.name)
                    minor = next(max(least, minor) for least, most in wholes if most >= minor)
                for share, size in sizes.items():
                    alike = (one for other in self.lots if other.space is lot.space for one in other.shares)
                    so_far = sum(solution[one.minor] for one in alike if one.largest <= share.largest)
                    request = request_in(lot.space, share.box, (minor, minor))
                    if request is None:
                        return None
                    request = request.after(paid=min(so_far if self.to_one_payee else size, share.largest))
                    theirs = {name: who for name, who in apart.items() if request.facts.get(name) == SOMEONE}
                    for start in range(0, size, share.largest):
                        payee = {"payee": f"another.{len(items)}"} if "payee" in theirs else {}
                        items.append(request.item(min(share.largest, size - start), theirs | payee))
                found.append(Earlier(items=tuple(items), times=count, at=at))
        return found


def _requests(lot: Lot, solution: Solution) -> Iterator[tuple[dict[Share, int], int]]:
    """Each share dealt out in turn, a step at a time: what one request holds, and how many are like it."""
    requests, minors = solution[lot.requests], [solution[share.minor] // lot.step for share in lot.shares]
    if not requests:
        return
    firsts = [dealt % requests for dealt in accumulate(minors, initial=0)]
    for start, end in pairwise(sorted({*firsts, requests})):
        sizes = {
            share: minor // requests + ((start - first) % requests < minor % requests)
            for share, minor, first in zip(lot.shares, minors, firsts, strict=False)
        }
        yield {share: size * lot.step for share, size in sizes.items() if size}, end - start
