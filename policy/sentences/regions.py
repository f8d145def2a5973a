"""How the requests that match one `when` lie against those that match another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from policy.language import Comparison, Condition, During, NumberThreshold, OneOf, Threshold
from policy.sentences.phrases import OPPOSITES
from policy.vocabulary import MINUTES_A_DAY, OF_EVERY_REQUEST, Vocabulary

When = Sequence[Condition]
_SELECTORS = {"tool", "effect"}


def selectors(when: When) -> tuple[Condition, ...]:
    return tuple(one for one in when if one.fact in _SELECTORS)


def amounts(when: When) -> tuple[Threshold, ...]:
    return tuple(one for one in when if isinstance(one, Threshold))


def qualifiers(when: When) -> tuple[Condition, ...]:
    """All but the kind of request and its size."""
    return tuple(one for one in when if one.fact not in _SELECTORS and not isinstance(one, Threshold))


def same(first: When, second: When) -> bool:
    return all(one in second for one in first) and all(one in first for one in second)


def negated(bound: Threshold) -> Threshold:
    return replace(bound, comparison=Comparison(OPPOSITES[bound.comparison]))


class Regions:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def kinds(self, when: When) -> set[tuple[str, str]]:
        """Each tool, with each effect of it, that could match."""
        needed = {one.fact for one in when} - _SELECTORS - {fact.name for fact in OF_EVERY_REQUEST}
        chosen = selectors(when)
        return {
            (tool.name, effect)
            for tool in self.vocabulary.writes
            for effect in tool.effects
            if all(one.holds({"tool": tool.name, "effect": effect}) for one in chosen)
            and needed <= {fact.name for fact in tool.facts}
        }

    def possible(self, when: When) -> bool:
        facts = {one.fact for one in when}
        return all(_can_hold([one for one in when if one.fact == fact]) for fact in facts) and bool(self.kinds(when))

    def covers(self, outer: When, inner: When) -> bool:
        rest = (one for one in outer if one.fact not in _SELECTORS)
        implied = all(any(_implies(narrow, wide) for narrow in inner if narrow.fact == wide.fact) for wide in rest)
        return implied and self.kinds(inner) <= self.kinds(outer)

    def simplified(self, when: When) -> tuple[Condition, ...]:
        """With each key once, as the YAML needs."""
        kept: dict[tuple[str, str], Condition] = {}
        for one in when:
            key = one.fact, getattr(one, "comparison", "")
            kept[key] = _both(kept[key], one) if key in kept else one
        return tuple(kept.values())


def _cuts(bound: Threshold | NumberThreshold) -> dict[str, int]:
    values = (
        {name: one.minor for name, one in bound.bounds.items()} if isinstance(bound, Threshold) else {"": bound.bound}
    )
    return {name: bound.comparison.cut(value) for name, value in values.items()}


def _minutes(*conditions: During) -> list[bool]:
    return [all(one.holds({one.fact: minute}) for one in conditions) for minute in range(MINUTES_A_DAY)]


def _can_hold(on_one_fact: When) -> bool:
    if choices := [one.values for one in on_one_fact if isinstance(one, OneOf)]:
        return bool(frozenset.intersection(*choices))
    if times := [one for one in on_one_fact if isinstance(one, During)]:
        return any(all(one.holds({one.fact: start}) for one in times) for time in times for start, _end in time.spans)
    bounds = [one for one in on_one_fact if isinstance(one, Threshold | NumberThreshold)]
    lower = [_cuts(bound) for bound in bounds if bound.comparison.is_lower_bound]
    upper = [_cuts(bound) for bound in bounds if not bound.comparison.is_lower_bound]
    return any(all(max([0, *(low[name] for low in lower)]) < up[name] for up in upper) for name in _cuts(bounds[0]))


def _implies(narrow: Condition, wide: Condition) -> bool:
    if isinstance(narrow, OneOf) and isinstance(wide, OneOf):
        return narrow.values <= wide.values
    if isinstance(narrow, During) and isinstance(wide, During):
        return narrow == wide or _minutes(narrow, wide) == _minutes(narrow)
    if isinstance(narrow, OneOf | During) or isinstance(wide, OneOf | During):
        return False
    lower = wide.comparison.is_lower_bound
    pairs = [(cut, _cuts(wide)[name]) for name, cut in _cuts(narrow).items()]
    return narrow.comparison.is_lower_bound == lower and all(a >= b if lower else a <= b for a, b in pairs)


def _both(first: Condition, second: Condition) -> Condition:
    if isinstance(first, OneOf) and isinstance(second, OneOf):
        return replace(first, values=first.values & second.values)
    if isinstance(first, During) and isinstance(second, During):
        inside = _minutes(first, second)
        runs = (list(run) for held, run in groupby(range(MINUTES_A_DAY), inside.__getitem__) if held)
        return replace(first, spans=tuple((run[0], run[-1] + 1) for run in runs))
    if isinstance(first, Threshold) and isinstance(second, Threshold):
        pick = max if first.comparison.is_lower_bound else min
        return replace(first, bounds={name: pick(one, second.bounds[name]) for name, one in first.bounds.items()})
    return first if _implies(first, second) else second
