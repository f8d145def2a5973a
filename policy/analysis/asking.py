"""A request as unknowns: how many items it has of each sort, and their sum."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from policy import vocabulary as v
from policy.analysis.demands import Cap
from policy.analysis.findings import Example
from policy.analysis.requests import amount_step, largest_item, possible_amounts, request_in, split
from policy.analysis.solving import Problem, Solution, Term, in_order, times, total, within
from policy.analysis.space import Box, Kind, Space
from policy.evaluator import Item


@dataclass(frozen=True)
class Part:
    """Items that are alike, each for another payee."""

    box: Box
    caps: frozenset[int]  # The positions of the limits that count it.
    is_witness: bool  # The stricter policy objects to it.
    is_own: bool  # It is one item, for the payee or customer whose earlier spending matters.
    items: Term
    minor: Term


class Asking:
    """It has an item in one of `witnesses`. A batch may have others, in `fillers`, that make up its amount."""

    def __init__(self, problem: Problem, space: Space, kind: Kind, caps: Sequence[Cap], *, per_payee: bool) -> None:
        self.problem, self.space, self.kind, self.caps, self.per_payee = problem, space, kind, caps, per_payee
        self.parts: list[Part] = []
        self._minor = problem.unknown()
        self._cells = {name: problem.unknown() for name in space.facts if kind.is_batch and name != v.AMOUNT.name}

    def draw_from(self, *, witnesses: Iterable[Box], fillers: Iterable[Box]) -> None:
        for box in witnesses:
            self._add(box, is_witness=True, is_own=self.per_payee or not self.kind.is_batch)
        for box in fillers if self.kind.is_batch and self.parts else ():
            self._add(box, is_witness=False, is_own=False)
        self.problem.require(in_order(1, total(part.items for part in self.parts if part.is_witness)))
        self.problem.require(in_order(self.items, v.MOST_ITEMS if self.kind.is_batch else 1))
        self.problem.require(in_order(self._minor, self.minor, self._minor))

    @property
    def items(self) -> Term:
        return total(part.items for part in self.parts)

    @property
    def minor(self) -> Term:
        return total(part.minor for part in self.parts)

    def _add(self, whole: Box, *, is_witness: bool, is_own: bool) -> None:
        problem, space = self.problem, self.space
        for box, caps in space.sorted_by(whole, [cap.box for cap in self.caps]):
            amounts, largest = possible_amounts(space, box, self.kind), largest_item(space, box, self.kind)
            if not is_own:
                per_payee = (self.caps[position] for position in caps if self.caps[position].limit.per == "payee")
                largest = min([largest, *(cap.allowed for cap in per_payee if cap.limit.max or not cap.allowed)])
            if not amounts or not largest:
                continue
            minor = problem.multiple_of(amount_step(space, box, self.kind))
            part = Part(box, caps, is_witness, is_own, items=problem.unknown(), minor=minor)
            self.parts.append(part)
            problem.require(in_order(part.items, part.minor, times(largest, part.items)))
            problem.require(within(self._minor, amounts), if_any=part.items)
            if is_own:
                problem.require(in_order(part.items, 1))
            for name in self._shared(part):
                if name in self._cells and space.narrows(box, name):
                    cells = ((cell, cell) for cell in space.cells(box, name))
                    problem.require(within(self._cells[name], cells), if_any=part.items)

    def _shared(self, part: Part) -> list[str]:
        """A batch's items agree on the facts of the whole, and one payee's on all but whether they name an invoice."""
        return [
            name
            for name in self.space.facts
            if name in v.OF_THE_WHOLE_REQUEST or (part.is_own and name != v.HAS_INVOICE_REF.name)
        ]

    def example(self, solution: Solution, *, paid_before: int = 0, refunds_before: int = 0) -> Example | None:
        """The witnesses come first. What came before is of their payee or customer."""
        used = [part for part in self.parts if solution[part.items]]
        minor, own = solution[self._minor], sum(solution[part.minor] for part in used if part.is_own)
        items: list[Item] = []
        telling: list[str] = []
        for part in used:
            agreed = (self.space.only(one.box, {*self._shared(one)} & {*self._shared(part)}) for one in used)
            request = request_in(self.space, reduce(and_, agreed, part.box), (minor, minor))
            if request is None:
                return None
            sizes = split(solution[part.minor], solution[part.items])
            request = request.after(paid=own + paid_before if part.is_own else sizes[0], refunds=refunds_before)
            for size in sizes:
                items.append(request.item(size, {} if part.is_own else {"payee": str(len(items))}))
            telling += request.telling
        return Example(items=tuple(items), telling=tuple(dict.fromkeys(telling)))
