"""A clause as the rules or the limit that it asks for, before they meet the policy's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from merchants.money import InvalidMoney, Money
from policy import vocabulary as v
from policy.language import (
    Approvers,
    CalendarWindow,
    Comparison,
    Condition,
    Decision,
    During,
    Limit,
    NumberThreshold,
    OneOf,
    RollingWindow,
    Rule,
    Threshold,
)
from policy.sentences.clauses import Amount, Cap, Clause, Measure, NotUnderstood, Why
from policy.sentences.regions import Regions, negated, qualifiers

_TOOLS = {
    "refunds": ("create_refund",),
    "payouts": ("create_payout",),
    "checkouts": ("create_order",),
    "invoices": ("create_invoice", "send_invoice"),
    "disputes": ("accept_dispute_claim", "make_dispute_offer", "send_dispute_message", "provide_dispute_evidence"),
    "dispute_claims": ("accept_dispute_claim",),
    "purchases": (v.PURCHASE,),
}
_STEMS = {"checkouts": "order", "dispute_claims": "dispute-accept"}
_EFFECTS = {"refunds": "refund", "payouts": "payout"}
_HOLDERS = {"customer": {"refunds"}, "payee": {"payouts", "purchases"}}
_DOLLARS = {"USD", "AUD", "CAD", "HKD", "NZD", "SGD", "TWD"}
_SECONDS = {"hours": 3600, "days": 86_400, "weeks": 604_800}
_YEAR = 366 * 86_400


@dataclass(frozen=True, kw_only=True)
class Wish:
    subjects: tuple[str, ...]
    conditions: tuple[Condition, ...]  # Without the tool.
    rules: tuple[Rule, ...]  # One for each subject, or a single limit on them all, or that and then the rules.


class Wishes:
    def __init__(self, currencies: Sequence[str], regions: Regions, *, named_currencies: set[str]) -> None:
        self.currencies = currencies
        self.regions = regions
        self.named_currencies = named_currencies  # Anywhere in the sentence.

    def of(self, clause: Clause, previous: Wish | None) -> Wish:
        """Raises NotUnderstood."""
        subjects = tuple(dict.fromkeys(clause.subjects)) or (previous.subjects if previous else ())
        if not subjects or (clause.relation and not (previous and previous.subjects == subjects)):
            raise NotUnderstood(Why.SUBJECT)
        then = Decision(clause.outcome)
        approvers = (
            Approvers(clause.approver, clause.approver_count) if then is Decision.NEEDS_APPROVAL else Approvers()
        )
        conditions = tuple(self._conditions(clause))
        if previous and clause.relation:
            if clause.amount or clause.cap:
                raise NotUnderstood
            if isinstance(limit := previous.rules[0], Limit):
                if clause.relation == "less" or then is Decision.ALLOW or conditions:
                    raise NotUnderstood(Why.SUBJECT)
                return replace(previous, rules=(replace(limit, then=then, approvers=approvers),))
            conditions += _beyond(previous, clause.relation)
        elif previous and not clause.subjects and not qualifiers(conditions):
            if not conditions and not clause.cap:
                raise NotUnderstood(Why.SUBJECT)
            conditions += qualifiers(previous.conditions)
        if clause.cap:
            rules: tuple[Rule, ...] = (self._limit(clause.cap, subjects, conditions, then, approvers),)
        else:
            name = {Decision.ALLOW: "fine", Decision.NEEDS_APPROVAL: "approval", Decision.DENY: "never"}[then]
            rules = tuple(
                Rule(id=f"{_stem(one)}-{name}", when=self._when([one], conditions), then=then, approvers=approvers)
                for one in subjects
            )
        return Wish(subjects=subjects, conditions=conditions, rules=rules)

    def _when(self, subjects: Sequence[str], conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
        tools: set[str | bool] = set()
        for subject in subjects:
            able = [tool for tool in _TOOLS[subject] if self.regions.possible((_tool(tool), *conditions))]
            if not able:
                raise NotUnderstood(Why.IMPOSSIBLE)
            tools.update(able)
        return self.regions.simplified((OneOf("tool", frozenset(tools)), *conditions))

    def _limit(
        self, cap: Cap, subjects: tuple[str, ...], conditions: tuple[Condition, ...], then: Decision, by: Approvers
    ) -> Limit:
        rolling = cap.window in _SECONDS
        if (
            then is Decision.ALLOW
            or bool(cap.amounts) == (cap.count is not None)
            or rolling != (cap.length is not None)
        ):
            raise NotUnderstood
        if not set(subjects) <= _HOLDERS.get(cap.per or "", set(subjects)):
            raise NotUnderstood(Why.IMPOSSIBLE)
        selector, *rest = self._when(subjects, conditions)
        if set(subjects) <= _EFFECTS.keys():
            selector = OneOf("effect", frozenset(_EFFECTS[subject] for subject in subjects))
        elif isinstance(selector, OneOf):  # An invoice is counted when it is drafted, and not again when it is sent.
            selector = replace(selector, values=selector.values - {"send_invoice"})
        seconds = _seconds(cap.length or 0, cap.window) if rolling else 0
        return Limit(
            id="-".join([*map(_stem, subjects), *filter(None, [cap.per]), "limit"]),
            when=(selector, *rest),
            then=then,
            approvers=by,
            window=RollingWindow(timedelta(seconds=seconds)) if rolling else CalendarWindow(cap.window),
            per=cap.per,
            max=self._money(cap.amounts) if cap.amounts else None,
            max_count=cap.count,
        )

    def _conditions(self, clause: Clause) -> Iterator[Condition]:
        for bound in clause.amount:
            yield Threshold(v.AMOUNT.name, Comparison(bound.comparison), self._money(bound.amounts))
        yield from map(_measured, clause.measures)
        categories = [category.lower() for category in clause.categories]
        chosen: dict[v.Fact, Sequence[str]] = {
            v.ROLE: clause.roles,
            v.WEEKDAY: clause.weekdays,
            v.CATEGORY: categories,
            v.LOOKS_LIKE: clause.looks_like,
        }
        for fact, values in chosen.items():
            if values:
                yield OneOf(fact.name, frozenset(values))
        for fact in (v.REPEAT, v.PAYEE_LISTED, v.HAS_INVOICE_REF):
            if (flag := getattr(clause, fact.name)) is not None:
                yield OneOf(fact.name, frozenset([flag]))
        if clause.hours:
            yield During(v.HOURS.name, tuple(map(_span, clause.hours)))

    def _money(self, amounts: Sequence[Amount]) -> dict[str, Money]:
        found = {}
        for amount in amounts:
            # A bare number is in the policy's one currency, unless the sentence speaks of another.
            meant = {self._currency(name) for name in ([amount.currency] if amount.currency else self.named_currencies)}
            currency = next(iter(meant or self.currencies))
            try:
                found[currency] = Money.parse(amount.value, currency)
            except InvalidMoney:
                raise NotUnderstood(Why.NUMBER) from None
            if not amount.currency and len(self.currencies) > 1:
                raise NotUnderstood(Why.EACH_CURRENCY)
        if not len(found) == len(amounts) == len(self.currencies):
            raise NotUnderstood(Why.EACH_CURRENCY)
        return {currency: found[currency] for currency in self.currencies}

    def _currency(self, name: str) -> str:
        dollars = _DOLLARS.intersection(self.currencies)
        if name == "$":
            name = dollars.pop() if len(dollars) == 1 else "USD"
        if name not in self.currencies:
            raise NotUnderstood(Why.CURRENCY)
        return name


def _beyond(previous: Wish, relation: str) -> tuple[Condition, ...]:
    bounds = [one for one in previous.conditions if isinstance(one, Threshold)]
    if relation == "rest":
        return (negated(bounds[0]),) if len(previous.conditions) == len(bounds) == 1 else ()
    edges = [bound for bound in bounds if bound.comparison.is_lower_bound == (relation == "less")]
    if len(edges) != 1:
        raise NotUnderstood(Why.SUBJECT)
    return (negated(edges[0]), *qualifiers(previous.conditions))


def _measured(measure: Measure) -> NumberThreshold:
    comparison = Comparison(measure.comparison)
    if measure.of == "customer_refunds":
        return NumberThreshold(v.CUSTOMER_REFUNDS.name, comparison, measure.number)
    if measure.of != "refunded_percent":
        return NumberThreshold(v.PAYMENT_AGE.name, comparison, _seconds(measure.number, measure.of.split("_")[-1]))
    if measure.number > 100:
        raise NotUnderstood(Why.NUMBER)
    return NumberThreshold(v.REFUNDED_SHARE.name, comparison, measure.number * v.PERCENT)


def _seconds(number: int, unit: str) -> int:
    if not 0 < number * _SECONDS[unit] <= _YEAR:
        raise NotUnderstood(Why.NUMBER)
    return number * _SECONDS[unit]


def _span(text: str) -> tuple[int, int]:
    start, end = (int(time[:2]) * 60 + int(time[3:]) for time in text.split("-"))
    if start == end:
        raise NotUnderstood(Why.NUMBER)
    return start, end


def _tool(name: str) -> OneOf:
    return OneOf("tool", frozenset([name]))


def _stem(subject: str) -> str:
    return _STEMS.get(subject, subject.removesuffix("s"))
