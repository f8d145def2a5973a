"""How a mandate's sentences differ. What no rule covers is denied, so even asking for approval widens it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from policy.language import Decision, Limit, OneOf, Policy, Rule
from policy.sentences.clauses import Clause, NotUnderstood, Read, Reading, Subject, Why
from policy.sentences.merging import Merger
from policy.sentences.regions import Regions, amounts
from policy.sentences.wishes import Wish, Wishes
from policy.vocabulary import CATEGORY, PURCHASE

_PURCHASES: list[Subject] = ["purchases"]


class MandateWishes(Wishes):
    """It fills in what a clause leaves unsaid from the allowances before it, and never beyond what is covered."""

    def __init__(self, reading: Reading, mandate: Policy, regions: Regions, *, named_currencies: set[str]) -> None:
        super().__init__(mandate.currencies, regions, named_currencies=named_currencies)
        said = [part.clause for part in reading.parts if isinstance(part, Read) and part.clause.outcome == "allow"]
        self._covered = _covered(mandate, regions, also=[name for clause in said for name in clause.categories])
        self._subjects = _PURCHASES  # Of the last clause that did not deny.
        self._allowed: list[str] = []  # The categories so far.
        self._spans: dict[object, tuple[int, int]] = {}  # Which of them the last restriction of each kind was about.

    def of(self, clause: Clause, previous: Wish | None) -> Wish:
        if clause.roles:
            raise NotUnderstood(Why.IMPOSSIBLE)
        if clause.relation:
            return super().of(clause, previous)
        names_its_own = bool(clause.subjects or clause.categories or clause.looks_like)
        if not names_its_own and clause.outcome == "allow" and not (clause.amount or clause.cap):
            raise NotUnderstood(Why.SUBJECT)
        subjects = list(clause.subjects) or (_PURCHASES if names_its_own else self._subjects)
        whole = _with(clause, subjects=subjects)
        if subjects == _PURCHASES and not clause.categories:
            whole = _with(whole, categories=self._scope(clause, names_its_own=names_its_own))
        if clause.outcome == "allow":
            self._allowed += clause.categories
        if clause.outcome != "deny":
            self._subjects = subjects
        if not (clause.cap and clause.outcome == "allow"):
            return _named(super().of(whole, None), whole)

        # A budget: allowed within it, and denied beyond it.
        limit = _named(super().of(_with(whole, outcome="deny"), None), whole)
        if not names_its_own or clause.cap.count is not None:
            return limit
        allowance = _named(super().of(_with(whole, cap=None), None), _with(whole, cap=None))
        # "Up to $30 each" bounds what is allowed, and not what counts.
        counted = _named(super().of(_with(whole, outcome="deny", amount=[]), None), whole)
        return replace(allowance, rules=(*counted.rules, *allowance.rules))

    def _scope(self, clause: Clause, *, names_its_own: bool) -> list[str]:
        """The categories of a clause that names none. An empty list stands for all."""
        only_restricts = clause.outcome == "deny" or (
            clause.cap and not (clause.outcome == "allow" and clause.cap.amounts)
        )
        if names_its_own or not self._allowed:
            return [] if only_restricts else self._covered
        kind = clause.cap.window if clause.cap else clause.outcome
        start, end = self._spans.get(kind, (0, 0))
        if end < len(self._allowed):
            start, end = self._spans[kind] = end, len(self._allowed)
        return self._allowed[start:end]


class MandateMerger(Merger):
    def _overrules(self, wish: Rule, old: Rule) -> bool:
        """To allow a category says nothing against asking above some amount."""
        is_silent = wish.then is Decision.ALLOW and not amounts(wish.when) and amounts(old.when)
        return not is_silent and super()._overrules(wish, old)


def only_forbids(wish: Wish) -> bool:
    """Whether it can loosen nothing, whatever the mandate holds. A figure could replace a lower one."""
    is_outright = len(wish.conditions) < 2 and not amounts(wish.conditions)
    return is_outright and all(rule.then is Decision.DENY and not isinstance(rule, Limit) for rule in wish.rules)


def _covered(mandate: Policy, regions: Regions, *, also: Sequence[str]) -> list[str]:
    """The categories in which it may buy. Empty where it may buy in any, or in none yet."""
    found = list(also)
    for rule in mandate.rules:
        if rule.then is not Decision.DENY and any(tool == PURCHASE for tool, _effect in regions.kinds(rule.when)):
            named = [
                str(x) for one in rule.when if isinstance(one, OneOf) and one.fact == CATEGORY.name for x in one.values
            ]
            if not named and (rule.then is Decision.ALLOW or not also):
                return []
            found += named
    return sorted(set(found))


def _with(clause: Clause, **changes: Any) -> Clause:
    return clause.model_copy(update=changes)


def _named(wish: Wish, clause: Clause) -> Wish:
    """`packaging-limit` tells an approver more than `purchase-limit-2`."""
    stem = _stem(clause.looks_like or clause.categories)
    if not stem or clause.subjects != _PURCHASES:
        return wish
    return replace(wish, rules=tuple(replace(rule, id=rule.id.replace("purchase", stem, 1)) for rule in wish.rules))


def _stem(words: Iterable[str]) -> str:
    stem = "-".join(sorted(set(words))).replace("_", "-").replace(" ", "-").lower()
    return stem if len(stem) <= 40 and stem.isascii() and stem[:1].isalpha() and stem.replace("-", "").isalnum() else ""
