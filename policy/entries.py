"""A compiled rule or limit, as the values that its YAML holds."""

from collections.abc import Iterable, Mapping
from typing import Any

from merchants.money import Money
from policy.language import Approvers, CalendarWindow, During, Limit, OneOf, Rule, Threshold
from policy.vocabulary import PAYMENT_AGE, PERCENT, REFUNDED_SHARE, WEEKDAYS, clock_text


def entry_of(rule: Rule) -> dict[str, Any]:
    when: dict[str, Any] = {}
    for one in rule.when:
        if isinstance(one, OneOf):
            words = [str(value).lower() for value in one.values]
            when[one.fact] = _one_or_more([day for day in WEEKDAYS if day in words] + sorted({*words} - {*WEEKDAYS}))
        elif isinstance(one, During):
            when[one.fact] = _one_or_more("-".join(map(clock_text, span)) for span in one.spans)
        else:
            bound = _amounts(one.bounds) if isinstance(one, Threshold) else _number(one.fact, one.bound)
            when.setdefault(one.fact, {})[one.comparison.value] = bound
    entry: dict[str, Any] = {"id": rule.id, "when": when}
    if isinstance(rule, Limit):
        window = rule.window
        entry["window"] = (
            window.unit if isinstance(window, CalendarWindow) else _length(int(window.length.total_seconds()))
        )
        entry |= {"per": rule.per} if rule.per else {}
        entry |= {"max": _amounts(rule.max)} if rule.max else {"max_count": str(rule.max_count)}
    entry["then"] = rule.then.value
    if rule.approvers != Approvers():
        entry["approvers"] = {"role": rule.approvers.role, "count": str(rule.approvers.count)}
    return entry


def money_text(amount: Money) -> str:
    return str(amount).replace(".00 ", " ")


def _amounts(amounts: Mapping[str, Money]) -> str | list[str]:
    return _one_or_more(map(money_text, amounts.values()))


def _one_or_more(values: Iterable[str]) -> str | list[str]:
    found = list(values)
    return found[0] if len(found) == 1 else found


def _number(fact: str, bound: int) -> str:
    if fact == PAYMENT_AGE.name:
        return _length(bound)
    return f"{bound // PERCENT}%" if fact == REFUNDED_SHARE.name else str(bound)


def _length(seconds: int) -> str:
    if seconds > 86_400 and not seconds % 86_400:
        return f"{seconds // 86_400}d"
    return f"{seconds // 60}m" if seconds % 3600 else f"{seconds // 3600}h"
