"""Is there a request that the stricter policy objects to, while the other's limits all have room for it?

That turns on how the request is divided into items and on what was spent before, which is an integer program. Each
function yields examples to check. Nothing at all is a proof that there is none, and None only withholds that proof.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, tzinfo

from policy.analysis.asking import Asking
from policy.analysis.demands import Cap
from policy.analysis.findings import Example
from policy.analysis.moments import Moment, best_moments
from policy.analysis.requests import HOLDERS, largest_item
from policy.analysis.solving import Problem, Term, in_order, total
from policy.analysis.space import OTHER, Box, Kind, Space
from policy.analysis.spending import Spending
from policy.language import Limit, RollingWindow
from policy.vocabulary import REQUESTER

_OF_A_RUNNING_TOTAL = RollingWindow(timedelta(hours=24))


@dataclass(frozen=True)
class Contest:
    space: Space
    kind: Kind
    caps: Sequence[Cap]  # The limits that must have room.
    witnesses: Sequence[Box]  # Items that the stricter policy's rule or limit is about, and the other's rules pass.
    fillers: Sequence[Box]  # All the items that those rules pass.

    def past_a_rule(self) -> Iterator[Example | None]:
        """With nothing spent before, when limits are at their loosest."""
        problem = Problem(self.space.budget)
        asking = self._asking(problem, per_payee=False)
        self._leave_room(asking, None)
        if asking.parts and (solution := problem.solve(least=[asking.items, asking.minor])):
            yield asking.example(solution)

    def past_a_limit(
        self, target: Cap, boxes: Mapping[Space, Mapping[int, Box]], zone: tzinfo
    ) -> Iterator[Example | None]:
        """`boxes` are those of every limit, by its identity, in each space where it counts."""
        per_payee = self._is_per_payee(target.limit)
        windows = frozenset([*(cap.limit.window for cap in self.caps), *[_OF_A_RUNNING_TOTAL] * per_payee])
        self.space.budget.spend(100 * len(windows))
        for moment in best_moments(target.limit.window, windows, zone):
            problem = Problem(self.space.budget)
            asking = self._asking(problem, per_payee=per_payee)
            if not asking.parts:
                return
            spending = self._spending(problem, target.limit, boxes, moment)
            self._leave_room(asking, spending)
            requests, spent = (total(lot.requests for lot in spending.lots), total(lot.minor for lot in spending.lots))
            asked = total(part.minor for part in asking.parts if part.is_witness)
            used = total([asked, spent] if target.limit.max else [1, requests])
            problem.require(in_order(target.allowed + 1, used))
            is_recent = per_payee and _OF_A_RUNNING_TOTAL not in moment.escapes
            paid = problem.unknown(self._keep_running_totals(asking, spending) if is_recent else 0)
            refunds = problem.unknown(requests if target.limit.per == "customer" else 0)
            if solution := problem.solve(least=[asking.items, asking.minor, requests, spent]):
                example = asking.example(solution, paid_before=solution[paid], refunds_before=solution[refunds])
                earlier = spending.earlier(solution, at=moment.spent_at, apart=_apart(target.limit))
                yield None if earlier is None else example and replace(example, earlier=tuple(earlier), now=moment.now)

    def _is_per_payee(self, target: Limit) -> bool:
        return target.per == "payee" and self.kind.effect == HOLDERS["payee"]

    def _asking(self, problem: Problem, *, per_payee: bool) -> Asking:
        asking = Asking(problem, self.space, self.kind, self.caps, per_payee=per_payee)
        asking.draw_from(witnesses=self.witnesses, fillers=self.fillers)
        return asking

    def _spending(
        self, problem: Problem, target: Limit, boxes: Mapping[Space, Mapping[int, Box]], moment: Moment
    ) -> Spending:
        counting = frozenset(position for position, cap in enumerate(self.caps) if not cap.limit.max)
        spending = Spending(problem, counting=counting, to_one_payee=self._is_per_payee(target))
        for space in sorted([self.space] if target.max else boxes, key=lambda space: space is not self.space):
            own = boxes[space][id(target)]
            if target.per == REQUESTER.name:
                own &= space.of_word(REQUESTER.name, self._requester)
            for kind in sorted(space.kinds_in(own), key=lambda kind: kind != self.kind):
                if len({HOLDERS.get(target.per or "") == one.effect for one in (kind, self.kind)}) == 1:
                    caps = [
                        boxes[space][id(cap.limit)] & self._sharing(cap.limit, target, space, kind)
                        if cap.limit.window not in moment.escapes and (space is self.space or not cap.limit.max)
                        else 0
                        for cap in self.caps
                    ]
                    spending.draw_from(space, kind, own & space.of_kind(kind), caps)
        return spending

    def _sharing(self, limit: Limit, target: Limit, space: Space, kind: Kind) -> Box:
        """The earlier requests that share the request's allowance in `limit`, since they do in `target`."""
        if limit.per in {None, target.per}:
            return space.everything
        if limit.per == REQUESTER.name:
            return 0 if self._requester == OTHER else space.of_word(REQUESTER.name, self._requester)
        # All that has no payee, or no customer, shares one.
        return 0 if HOLDERS[str(limit.per)] in {kind.effect, self.kind.effect} else space.everything

    @property
    def _requester(self) -> str:
        return str(self.space.words_in(self.witnesses[0], REQUESTER.name)[0])

    def _leave_room(self, asking: Asking, spending: Spending | None) -> None:
        for position, cap in enumerate(self.caps):
            # An item for any other payee is kept within such a limit by its size.
            parts = [one for one in asking.parts if position in one.caps and (one.is_own or cap.limit.per != "payee")]
            asked = total(part.minor for part in parts) if cap.limit.max else 1
            used = total([asked, spending.counted_by(position) if spending else 0])
            asking.problem.require(in_order(used, cap.allowed), if_any=total(part.items for part in parts))

    def _keep_running_totals(self, asking: Asking, spending: Spending) -> Term:
        """Each payout's running total holds all that the payee was paid before it. Returns the sum of those."""
        for space in dict.fromkeys(lot.space for lot in spending.lots):
            shares = [share for lot in spending.lots if lot.space is space for share in lot.shares]
            for most in sorted({share.largest for share in shares}):
                asking.problem.require(in_order(total(one.minor for one in shares if one.largest <= most), most))
        paid = total(lot.minor for lot in spending.lots if lot.space is self.space)
        own = [part for part in asking.parts if part.is_own]
        for part in own:
            claim = in_order(total([paid, *(one.minor for one in own)]), largest_item(self.space, part.box, self.kind))
            asking.problem.require(claim, if_any=part.items)
        return paid


def _apart(target: Limit) -> dict[str, str]:
    return {per: "another" for per in (*HOLDERS, REQUESTER.name) if per != target.per}
