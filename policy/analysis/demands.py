"""A verdict as the set of things that it demands. One verdict is looser than another if it lacks any of them."""

from dataclasses import dataclass

from policy.analysis.space import Box, Space
from policy.language import Approvers, Decision, Limit, OneOf, Policy, Rule
from policy.vocabulary import PURCHASE

Demand = int  # A number of approvers, or one of these two.
OWNER, REFUSAL = 11, 12
_ALL = frozenset(range(1, REFUSAL + 1))


def demands(decision: Decision, approvers: Approvers) -> frozenset[Demand]:
    if decision is Decision.NEEDS_APPROVAL:
        return frozenset({*range(1, approvers.count + 1), *([OWNER] if approvers.role == "owner" else [])})
    return _ALL if decision is Decision.DENY else frozenset()


@dataclass(frozen=True)
class Step:
    box: Box
    demands: frozenset[Demand]
    rule: Rule | None  # None for a denial that no rule gives.


@dataclass(frozen=True)
class Cap:
    limit: Limit
    box: Box
    demands: frozenset[Demand]
    allowed: int
    too_much: Box  # Where a request of one item passes it.


class Layout:
    """A policy within a space: its rules as steps, of which the first to hold a request decides, and its limits."""

    def __init__(self, policy: Policy, space: Space) -> None:
        self.space = space
        refused, at_least = [space.box([OneOf("tool", frozenset(policy.tools_off))])], frozenset[Demand]()
        if space.currency and space.currency not in policy.currencies:
            refused.append(space.box([OneOf("effect", frozenset({"payout"}))]))
            refused.append(space.box([OneOf("tool", frozenset({PURCHASE}))]))
            at_least = demands(Decision.NEEDS_APPROVAL, Approvers(role="owner"))
        steps = [
            *(Step(box, _ALL, None) for box in refused),
            *(Step(space.box(rule.when), demands(rule.then, rule.approvers) | at_least, rule) for rule in policy.rules),
            Step(space.everything, _ALL, None),
        ]
        self.steps = [step for step in steps if space.is_inhabited(step.box)]
        self.boxes = [step.box for step in self.steps]
        self.caps = [_cap(limit, space) for limit in policy.limits if not limit.max or space.currency in limit.max]

    def passing(self, box: Box, demand: Demand) -> list[Box]:
        """The pieces of the box of which the rules do not demand this. They may overlap."""
        pieces: list[Box] = []
        above: list[Box] = []
        self.space.budget.spend(len(self.steps))
        for step in self.steps[: self.last_chance(box) + 1]:
            if demand in step.demands:
                above.append(step.box)
            else:
                pieces += self.space.outside(box & step.box, above)
        return pieces

    def last_chance(self, box: Box) -> int:
        """The position of the first step that holds the whole box. No request of the box gets past it."""
        return next(position for position, own in enumerate(self.boxes) if box & own == box)


def _cap(limit: Limit, space: Space) -> Cap:
    box, asks = space.box(limit.when), demands(limit.then, limit.approvers)
    if not limit.max:
        return Cap(limit, box, asks, limit.max_count or 0, too_much=0 if limit.max_count else box)
    most = limit.max[space.currency]
    return Cap(limit, box, asks, most.minor, too_much=box & space.over(most))
