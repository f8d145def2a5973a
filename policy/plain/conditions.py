"""A rule's conditions, as clauses that can follow "if"."""

from collections.abc import Sequence

from django.utils.dates import WEEKDAYS as DAY_NAMES
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from merchants.wording import as_written
from policy import vocabulary as v
from policy.language import Comparison, Condition, During, NumberThreshold, OneOf, Threshold
from policy.plain.words import all_of, any_of, length, money, own_text

Bound = Threshold | NumberThreshold


def clauses(conditions: Sequence[Condition], *, effects: frozenset[str]) -> list[str]:
    """`effects` are those that the rule's requests can have, which decide what a running total is."""
    found = []
    for fact in dict.fromkeys(condition.fact for condition in conditions):
        on_it = [condition for condition in conditions if condition.fact == fact]
        match on_it[0]:
            case OneOf() as choice:
                found.append(_choice(choice))
            case During(spans=spans):
                found.append(_("it is asked for {values}").format(values=any_of(_span(*span) for span in spans)))
            case _:
                found.append(_measure(fact, bounds([one for one in on_it if isinstance(one, Bound)]), effects))
    return found


def bounds(conditions: Sequence[Bound]) -> str:
    forms = {
        Comparison.OVER: _("over {value}"),
        Comparison.AT_LEAST: _("at least {value}"),
        Comparison.UP_TO: _("at most {value}"),
        Comparison.UNDER: _("under {value}"),
    }
    return all_of(forms[condition.comparison].format(value=_value(condition)) for condition in conditions)


def _value(condition: Bound) -> str:
    if isinstance(condition, Threshold):
        return money(condition.bounds)
    if condition.fact == v.PAYMENT_AGE.name:
        return length(condition.bound)
    is_share = condition.fact == v.REFUNDED_SHARE.name
    return as_written(f"{condition.bound // v.PERCENT}%" if is_share else str(condition.bound))


def _measure(fact: str, limits: str, effects: frozenset[str]) -> str:
    totals = {
        frozenset({"refund"}): _("it brings the total refunded on the payment to {bounds}"),
        frozenset({"payout"}): _("it brings the total paid to the payee in 24 hours to {bounds}"),
    }
    either = _("it brings the total refunded on the payment, or paid to the payee in 24 hours, to {bounds}")
    forms = {
        v.AMOUNT.name: _("the amount is {bounds}"),
        v.RUNNING_TOTAL.name: totals.get(effects, either),
        v.PAYMENT_AGE.name: _("the payment's age is {bounds}"),
        v.REFUNDED_SHARE.name: _("it brings the refunded share of the payment to {bounds}"),
        v.CUSTOMER_REFUNDS.name: _("the number of the customer's other refunds is {bounds}"),
    }
    return forms[fact].format(bounds=limits) if fact in forms else _unworded(fact, limits)


def _choice(condition: OneOf) -> str:
    fact, values = condition.fact, sorted(map(str, condition.values))
    whole = {
        (v.REPEAT.name, "True"): _("the payment already has another refund"),
        (v.REPEAT.name, "False"): _("the payment has no other refund"),
        (v.PAYEE_LISTED.name, "True"): _("the payee is on the shop's list"),
        (v.PAYEE_LISTED.name, "False"): _("the payee is not on the shop's list"),
        (v.HAS_INVOICE_REF.name, "True"): _("it names an invoice"),
        (v.HAS_INVOICE_REF.name, "False"): _("it names no invoice"),
        (v.LOOKS_LIKE.name, "gift_card"): _("an item looks like a gift card"),
        (v.LOOKS_LIKE.name, "subscription"): _("an item looks like a subscription"),
        (v.LOOKS_LIKE.name, "crypto"): _("an item looks like cryptocurrency"),
        ("effect", "refund"): _("it returns money to a buyer"),
        ("effect", "payout"): _("it pays a payee"),
    }
    if (fact, values[0]) in whole:
        return any_of(whole[fact, value] for value in values)
    if fact == v.WEEKDAY.name:
        days = (str(DAY_NAMES[number]) for number, day in enumerate(v.WEEKDAYS) if day in values)
        return _("it is asked for on {values}").format(values=any_of(days))
    people = {
        "clerk": pgettext("who asks", "a clerk"),
        "manager": pgettext("who asks", "a manager"),
        "owner": pgettext("who asks", "an owner"),
        "person": pgettext("who asks", "a person"),
        "agent": pgettext("who asks", "an agent"),
    }
    if fact in {v.ROLE.name, v.ASKED_BY.name, v.REQUESTER.name}:
        return _("it is asked for by {values}").format(values=any_of(people.get(x) or own_text(x) for x in values))
    forms = {
        v.CATEGORY.name: _("the payee's category is {values}"),
        v.MERCHANT_CATEGORY_CODE.name: _("the payee's merchant category code is {values}"),
    }
    words = any_of(own_text(value.lower()) for value in values)
    return forms[fact].format(values=words) if fact in forms else _unworded(fact, words)


def _unworded(fact: str, values: str) -> str:
    return _("“{fact}” is {values}").format(fact=own_text(fact.replace("_", " ")), values=values)


def _span(*minutes: int) -> str:
    start, end = (as_written(v.clock_text(minute)) for minute in minutes)
    return _("from {start} until {end}").format(start=start, end=end)
