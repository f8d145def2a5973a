"""What gets looser and what gets tighter between two policies. Every example is checked with the evaluator."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, tzinfo
from itertools import product

from merchants.money import EXPONENTS
from policy.analysis.contest import Contest
from policy.analysis.demands import Cap, Demand, Layout, Step, demands
from policy.analysis.findings import Change, Direction, Example, SettingChange, Undecided, Unlisted, VerdictChange
from policy.analysis.requests import request_in
from policy.analysis.space import Box, Budget, Kind, Space, TooIntricate
from policy.language import Policy, Rule
from policy.vocabulary import OF_THE_WHOLE_REQUEST, REQUESTER, Vocabulary

_MOST_LISTED = 25
# By its name in the YAML: the Policy's field, and whether more of it is looser.
_SETTINGS = {
    "approval.expires_after": ("expires_after", True),
    "approval.self_approval": ("self_approval", True),
    "execution.release": ("manual_release", False),
    "execution.on_uncertain": ("hold_when_uncertain", False),
    "signals.anomaly": ("anomaly_signal", False),
}


def compare(old: Policy, new: Policy, vocabulary: Vocabulary, *, zone: tzinfo = UTC) -> list[Change]:
    """The loosenings come first."""
    changes = [*_settings(old, new, vocabulary)]
    changes += _Search(old, new, vocabulary, zone, Direction.LOOSER).run()
    changes += _Search(new, old, vocabulary, zone, Direction.TIGHTER).run()
    return sorted(changes, key=lambda change: list(Direction).index(change.direction))


def is_looser(changes: Iterable[Change]) -> bool:
    """Or may be."""
    return any(change.direction in {Direction.LOOSER, Direction.MAY_BE_LOOSER} for change in changes)


def _settings(old: Policy, new: Policy, vocabulary: Vocabulary) -> Iterator[Change]:
    for setting, (name, more_is_looser) in _SETTINGS.items():
        before, after = getattr(old, name), getattr(new, name)
        if before != after:
            direction = Direction.LOOSER if (after > before) == more_is_looser else Direction.TIGHTER
            yield SettingChange(direction=direction, setting=setting, before=before, after=after)
    # A write tool's switch shows in its verdicts.
    for tool in sorted((old.tools_off ^ new.tools_off) & vocabulary.reads):
        is_off = tool in new.tools_off
        direction = Direction.TIGHTER if is_off else Direction.LOOSER
        yield SettingChange(direction=direction, setting="tools_off", before=not is_off, after=is_off, tool=tool)


class _Search:
    """For requests of which `strict` demands something that `lax` does not: one for each pair of rules, or limit."""

    def __init__(self, strict: Policy, lax: Policy, vocabulary: Vocabulary, zone: tzinfo, direction: Direction) -> None:
        self.strict, self.lax, self.vocabulary, self.zone, self.direction = strict, lax, vocabulary, zone, direction
        self.budget = Budget()
        self.found: dict[tuple[str, ...], VerdictChange] = {}
        self.doubts: dict[str, Rule | None] = {}
        self.limit_boxes: dict[Space, dict[int, Box]] = {}

    def run(self) -> list[Change]:
        try:
            self._search()
        except TooIntricate:
            if self.found:
                return [*self.found.values(), Unlisted(direction=self.direction)]
            self.doubts = {"": None}
        maybe = Direction.MAY_BE_LOOSER if self.direction is Direction.LOOSER else Direction.MAY_BE_TIGHTER
        shown = {key[0] for key in self.found}
        doubts = [Undecided(direction=maybe, about=rule) for name, rule in self.doubts.items() if name not in shown]
        return [*self.found.values(), *doubts]

    def _search(self) -> None:
        listed = dict.fromkeys((*self.strict.currencies, *self.lax.currencies))
        unlisted = [currency for currency in EXPONENTS if currency not in listed][:1]
        layouts = {}
        for currency in (*listed, "", *unlisted):
            space = Space(self.vocabulary, [self.strict, self.lax], currency, self.budget)
            layouts[space] = strict, lax = Layout(self.strict, space), Layout(self.lax, space)
            self.limit_boxes[space] = {id(cap.limit): cap.box for cap in (*strict.caps, *lax.caps)}
        for space, (strict, lax) in layouts.items():
            self._rules(space, strict, lax)
            for cap in strict.caps:
                self._first_real((cap.limit.id,), cap.limit, self._past_a_limit(space, cap, lax))

    def _rules(self, space: Space, strict: Layout, lax: Layout) -> None:
        # Most steps have a twin in the other policy, which rules out most pairs at once.
        self.budget.spend(len(strict.steps) * len(lax.steps) // 2)
        stopped_at = [strict.last_chance(other.box) for other in lax.steps]
        for position, step in enumerate(strict.steps):
            above = [box for box in strict.boxes[:position] if space.is_inhabited(box & step.box)]
            for other, stop in zip(lax.steps[: lax.last_chance(step.box) + 1], stopped_at, strict=False):
                if not space.is_inhabited(step.box & other.box):
                    continue
                if stop >= position and step.demands - other.demands:
                    key = (step.rule.id if step.rule else "", other.rule.id if other.rule else "")
                    self._first_real(key, step.rule, self._past_a_rule(space, step, other, above, lax))
                above.append(other.box)

    def _past_a_rule(
        self, space: Space, step: Step, other: Step, above: list[Box], lax: Layout
    ) -> Iterator[Example | None]:
        """With nothing spent before, when the limits of `lax` are at their loosest."""
        both = step.box & other.box
        for demand, caps in _by_demand(step.demands - other.demands, lax):
            for piece in space.outside(both, [*above, *(cap.too_much for cap in caps)]):
                if (request := request_in(space, piece)) and (items := request.items()):
                    yield Example(items=items, telling=request.telling)
            # A batch may fit where one item is too much, or where its items cannot all be alike.
            for kind in (kind for kind in space.kinds_in(both) if kind.is_batch):
                if witnesses := list(space.outside(both & space.of_kind(kind), above)):
                    fillers = lax.passing(space.only(both & space.of_kind(kind), OF_THE_WHOLE_REQUEST), demand)
                    yield from Contest(space, kind, caps, witnesses, fillers).past_a_rule()

    def _past_a_limit(self, space: Space, target: Cap, lax: Layout) -> Iterator[Example | None]:
        for demand, caps in _by_demand(target.demands, lax):
            self.budget.spend(len(caps))
            if any(self._is_as_strict(cap, target) for cap in caps):
                continue
            for kind, box in _one_kind_each(space, target.box, [target, *caps]):
                if witnesses := lax.passing(box, demand):
                    fillers = lax.passing(space.only(box, OF_THE_WHOLE_REQUEST), demand) if kind.is_batch else []
                    contest = Contest(space, kind, caps, witnesses, fillers)
                    yield from contest.past_a_limit(target, self.limit_boxes, self.zone)

    def _is_as_strict(self, cap: Cap, target: Cap) -> bool:
        """It counts all that the target counts, and allows no more."""
        alike = (cap.limit.window, bool(cap.limit.max)) == (target.limit.window, bool(target.limit.max))
        if not alike or cap.allowed > target.allowed or cap.limit.per not in {None, target.limit.per}:
            return False
        if target.limit.max:
            return not target.box & ~cap.box
        return not any(boxes[id(target.limit)] & ~boxes[id(cap.limit)] for boxes in self.limit_boxes.values())

    def _first_real(self, key: tuple[str, ...], about: Rule | None, candidates: Iterator[Example | None]) -> None:
        for example in [] if key in self.found else candidates:
            self.doubts[key[0]] = about
            if example is None:
                continue
            earlier = sum(len(one.items) for one in example.earlier)
            for policy in (self.strict, self.lax):
                self.budget.spend(3 * (len(example.items) + earlier) * (len(policy.limits) + 3))
                self.budget.spend(3 * len(example.items) * len(policy.rules))
            strict, lax = (example.judged_by(policy, self.zone) for policy in (self.strict, self.lax))
            if demands(strict.decision, strict.approvers) - demands(lax.decision, lax.approvers):
                before, after = (strict, lax) if self.direction is Direction.LOOSER else (lax, strict)
                self.found[key] = VerdictChange(direction=self.direction, example=example, before=before, after=after)
                if len(self.found) == _MOST_LISTED:
                    raise TooIntricate
                return


def _by_demand(asked: frozenset[Demand], lax: Layout) -> Iterator[tuple[Demand, list[Cap]]]:
    """The gravest first, with the limits that make it too. Of two that `lax` cannot tell apart, only one."""
    makers = {step.demands for step in lax.steps} | {cap.demands for cap in lax.caps}
    distinct = {frozenset(made for made in makers if demand in made): demand for demand in sorted(asked)}
    for demand in sorted(distinct.values(), reverse=True):
        yield demand, [cap for cap in lax.caps if demand in cap.demands]


def _one_kind_each(space: Space, box: Box, caps: Sequence[Cap]) -> Iterator[tuple[Kind, Box]]:
    """And one requester each, where a limit goes by them."""
    requesters = [space.everything]
    if any(cap.limit.per == REQUESTER.name for cap in caps):
        requesters = [space.of_word(REQUESTER.name, word) for word in space.words_in(box, REQUESTER.name)]
    for kind, requester in product(space.kinds_in(box), requesters):
        yield kind, box & requester & space.of_kind(kind)
