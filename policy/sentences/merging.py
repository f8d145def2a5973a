"""Fits what a sentence asks for among a policy's rules and limits. docs/policy-sentences.md gives the reasoning."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from merchants.money import Money
from policy.language import Approvers, Condition, Decision, Limit, OneOf, Policy, Rule, Threshold
from policy.sentences.regions import Regions, amounts, negated, qualifiers, same, selectors
from policy.vocabulary import AMOUNT, RUNNING_TOTAL


def strictness(rule: Rule) -> tuple[int, bool, int]:
    return list(Decision).index(rule.then), rule.approvers.role == "owner", rule.approvers.count


def upper_bound(rule: Rule) -> Threshold | None:
    """Of an allowance."""
    bounds = (one for one in amounts(rule.when) if not one.comparison.is_lower_bound)
    return next(bounds, None) if rule.then is Decision.ALLOW else None


def implied_by(rule: Rule) -> Rule | None:
    """ "Up to $30 is fine" also says that more is not."""
    if not (bound := upper_bound(rule)):
        return None
    when = (*selectors(rule.when), negated(bound), *qualifiers(rule.when))
    name = f"{rule.id.removesuffix('-fine')}-approval"
    return Rule(id=name, when=when, then=Decision.NEEDS_APPROVAL, approvers=Approvers())


class Merger:
    def __init__(self, policy: Policy, regions: Regions) -> None:
        self.rules, self.limits, self.regions = list(policy.rules), list(policy.limits), regions
        self.taken = {entry.id for entry in (*policy.rules, *policy.limits)}
        self.settled: set[str] = set()  # Made by this sentence, so not for its other clauses to rewrite.

    def add_rule(self, wish: Rule, *, implied: bool = False) -> list[str]:
        """The ids of the rules that now say it."""
        restated = [old for old in self.rules if self._restates(wish, old)]
        ids = []
        for old in restated:
            position, fact = self.rules.index(old), next((one.fact for one in amounts(old.when)), AMOUNT.name)
            bounds = (replace(one, fact=fact) for one in amounts(wish.when))
            del self.rules[position]
            new = replace(old, when=(*selectors(old.when), *bounds, *qualifiers(old.when)))
            ids += self._place(new, implied=implied, was_at=position)
        # A payout's running total is one payee's, so it cannot stand for the amount of a whole batch.
        several = {tool.name for tool in self.regions.vocabulary.writes if tool.several_items}
        batches = any(tool in several for tool, _effect in self.regions.kinds(wish.when))
        if not any(not batches or RUNNING_TOTAL.name not in _facts(old.when) for old in restated):
            ids += self._place(wish, implied=implied)
        return ids + self._make_room(wish)

    def add_limit(self, wish: Limit) -> list[str]:
        """It replaces the limit on the same thing, unless that is a stricter one further out."""
        for position, old in enumerate(self.limits):
            alike = (old.window, old.per, bool(old.max)) == (wish.window, wish.per, bool(wish.max))
            if alike and self.regions.covers(old.when, wish.when) and self.regions.covers(wish.when, old.when):
                further = _size(old) > _size(wish) and strictness(old) > strictness(wish)
                if not further and (old.id not in self.settled or _size(old) == _size(wish)):
                    self.limits[position] = replace(wish, id=old.id, when=old.when)
                    return [old.id]
        self.limits.append(replace(wish, id=self._free_id(wish.id)))
        return [self.limits[-1].id]

    def exceptions(self, wish: Rule) -> list[str]:
        """What can still give a stricter answer to some of its requests."""
        rules = [] if isinstance(wish, Limit) else [old for old in self.rules if not self._overrules(wish, old)]
        stricter = (old for old in (*rules, *self.limits) if strictness(old) > strictness(wish))
        return [old.id for old in stricter if self._meet(wish, old)]

    def _meet(self, first: Rule, second: Rule) -> bool:
        return self.regions.possible((*first.when, *second.when))

    def _swallows(self, new: Rule, old: Rule) -> bool:
        return old.id not in self.settled and self.regions.covers(new.when, old.when)

    def _is_about(self, wish: Rule, old: Rule) -> bool:
        """Whether `old` is on the wish's subject and no other. `effect: refund` is on refunds."""
        mine, its = self.regions.kinds(selectors(wish.when)), self.regions.kinds(selectors(old.when))
        effects = {effect for _tool, effect in its}
        by_effect = _facts(selectors(old.when)) == {"effect"} and len(effects) == 1 and mine <= its
        return old.id not in self.settled and (its == mine or (by_effect and _is_direct(mine)))

    def _restates(self, wish: Rule, old: Rule) -> bool:
        """The same rule, but perhaps for its figure."""
        sides = [sorted(one.comparison.is_lower_bound for one in amounts(rule.when)) for rule in (wish, old)]
        alike = strictness(old) == strictness(wish) and same(qualifiers(old.when), qualifiers(wish.when))
        return alike and sides[0] == sides[1] and len(_facts(amounts(old.when))) < 2 and self._is_about(wish, old)

    def _overrules(self, wish: Rule, old: Rule) -> bool:
        """Whether the owner, in saying this, has spoken against `old`."""
        its, mine = qualifiers(old.when), qualifiers(wish.when)
        if strictness(old) <= strictness(wish):
            return strictness(old) < strictness(wish)
        if not amounts(old.when) and (not its or same(its, mine)):
            return True
        if same(its, mine) and same(amounts(old.when), amounts(wish.when)):
            return True
        if wish.then is not Decision.ALLOW or old.then is Decision.DENY or not _facts(its) <= _facts(mine):
            return False
        # "Repeat refunds are fine" lifts that guard, and says nothing of large ones.
        flags_only = all(isinstance(one, OneOf) and one.values <= {True, False} for one in mine)
        return bool(amounts(wish.when)) or not (mine and flags_only and amounts(old.when))

    def _place(self, new: Rule, *, implied: bool, was_at: int | None = None) -> list[str]:
        if new.then is Decision.ALLOW:
            lifted = [at for at, old in enumerate(self.rules) if self._overrules(new, old) and self._swallows(new, old)]
            self.rules = [old for at, old in enumerate(self.rules) if at not in lifted]
            was_at = was_at and was_at - sum(at < was_at for at in lifted)
        met = [old for old in self.rules if self._meet(new, old)]
        beaten = [old for old in met if (strictness(old) < strictness(new) if implied else self._overrules(new, old))]
        area = [at for at, old in enumerate(self.rules) if self.regions.kinds(old.when) & self.regions.kinds(new.when)]
        last = was_at if was_at is not None else area[-1] + 1 if area else len(self.rules)
        position = min([last, *map(self.rules.index, beaten)])
        above = self.rules[:position]
        if cover := next((old for old in above if old in met and self.regions.covers(old.when, new.when)), None):
            return [cover.id]
        if implied and not beaten and was_at is None:
            return []
        if (bound := upper_bound(new)) and any(RUNNING_TOTAL.name in _facts(old.when) for old in beaten):
            new = replace(new, when=(*new.when, replace(bound, fact=RUNNING_TOTAL.name)))  # Splitting gains nothing.

        guards, below = [], []
        for old in self.rules[position:]:
            swallowed = old in beaten and self._swallows(new, old)
            if swallowed and old.then is new.then is Decision.NEEDS_APPROVAL and strictness(old) < strictness(new):
                if not same(qualifiers(old.when), qualifiers(new.when)):
                    guards.append(replace(old, approvers=new.approvers))
            elif not swallowed:
                below.append(old)
            if old in met and old not in beaten and strictness(old) > strictness(new) and self._meet(new, old):
                if new.then is Decision.ALLOW and (flag := _only_flag(old)):
                    new = replace(new, when=(*new.when, OneOf(flag.fact, frozenset({True, False}) - flag.values)))
                else:
                    when = self.regions.simplified((*old.when, *new.when))
                    guards.append(replace(old, id=self._free_id(old.id), when=when))
        name = new.id if was_at is not None else self._free_id(new.id)
        self.rules = [*above, *guards, replace(new, id=name, when=self.regions.simplified(new.when)), *below]
        return [name]

    def _make_room(self, wish: Rule) -> list[str]:
        """A ceiling or a limit on this subject alone rises to an amount that was called fine for everyone."""
        if not (bound := upper_bound(wish)) or qualifiers(wish.when):
            return []
        raised = []
        for position, old in enumerate(self.rules):
            bounds = amounts(old.when)
            ceiling = old.then is Decision.DENY and len(bounds) == 1 and bounds[0].comparison.is_lower_bound
            if ceiling and not qualifiers(old.when) and self._is_about(wish, old):
                line = replace(negated(bound), fact=bounds[0].fact)
                if self.regions.possible((*selectors(old.when), bounds[0], negated(line))):
                    line = replace(line, bounds=_larger(bounds[0].bounds, bound.bounds))
                    self.rules[position] = replace(old, when=(*selectors(old.when), line))
                    raised.append(old.id)
        for position, limit in enumerate(self.limits):
            whole = limit.when == selectors(limit.when) and self._is_about(wish, limit)
            if whole and limit.max and (most := _larger(limit.max, bound.bounds)) != limit.max:
                self.limits[position] = replace(limit, max=most)
                raised.append(limit.id)
        return raised

    def _free_id(self, wanted: str) -> str:
        name = next(name for n in count(1) if (name := f"{wanted[:58]}-{n}" if n > 1 else wanted) not in self.taken)
        self.taken.add(name)
        return name


def _is_direct(kinds: set[tuple[str, str]]) -> bool:
    """Accepting a claim returns money too, but a sentence about that is not about refunds."""
    return all(tool == f"create_{effect}" for tool, effect in kinds)


def _facts(conditions: Iterable[Condition]) -> set[str]:
    return {condition.fact for condition in conditions}


def _only_flag(rule: Rule) -> OneOf | None:
    match (*amounts(rule.when), *qualifiers(rule.when)):
        case (OneOf() as flag,) if flag.values < {True, False}:
            return flag
    return None


def _size(limit: Limit) -> list[int]:
    return [limit.max[currency].minor for currency in sorted(limit.max)] if limit.max else [limit.max_count or 0]


def _larger(first: Mapping[str, Money], second: Mapping[str, Money]) -> dict[str, Money]:
    return {currency: max(amount, second[currency]) for currency, amount in first.items()}
