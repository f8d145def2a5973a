"""Turns a policy's YAML into a Policy, or into every problem found, each with its line."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache
from typing import TypeVar

from django.utils.translation import gettext as _

from merchants.money import EXPONENTS, InvalidMoney, Money
from policy.document import Part, Problems, parse
from policy.language import (
    EFFECTS,
    Approvers,
    CalendarWindow,
    Condition,
    Decision,
    Fact,
    Limit,
    OneOf,
    Policy,
    RollingWindow,
    Rule,
    Threshold,
    Vocabulary,
    Window,
)

_Entry = TypeVar("_Entry", bound=Rule)
_DURATION = re.compile(r"([1-9][0-9]{0,4}) ?([mhd])")
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1)}
_LONGEST_DURATION = timedelta(days=366)
_ID = re.compile(r"\w[\w.-]{0,63}")


@lru_cache(maxsize=256)
def compile_policy(source: str, vocabulary: Vocabulary) -> Policy:
    """Raises InvalidPolicy."""
    top = parse(source).fields(
        required=("version", "currencies", "rules"), optional=("approval", "execution", "limits")
    )
    top["version"].choice(["1"])
    currencies = tuple(dict.fromkeys(part.choice(EXPONENTS) for part in top["currencies"].one_or_more()))
    compiler = _Compiler(vocabulary, currencies)

    expires_after, manual_release, hold = timedelta(hours=24), False, False
    with compiler.problems.collecting():
        approval = top["approval"].fields(optional=["expires_after"]) if "approval" in top else {}
        expires_after = _duration(approval["expires_after"]) if approval else expires_after
    with compiler.problems.collecting():
        execution = top["execution"].fields(optional=["release", "on_uncertain"]) if "execution" in top else {}
        manual_release = "release" in execution and execution["release"].choice(["automatic", "manual"]) == "manual"
        hold = "on_uncertain" in execution and execution["on_uncertain"].choice(["replay", "hold"]) == "hold"
    rules = compiler.each(top["rules"], compiler.rule)
    limits = compiler.each(top["limits"], compiler.limit) if "limits" in top else ()
    compiler.problems.raise_any()
    return Policy(
        currencies=currencies,
        rules=rules,
        limits=limits,
        expires_after=expires_after,
        manual_release=manual_release,
        hold_when_uncertain=hold,
    )


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, currencies: tuple[str, ...]) -> None:
        built_in = (Fact("tool", "choice", vocabulary.tools), Fact("effect", "choice", EFFECTS))
        self.facts = {fact.name: fact for fact in (*built_in, *vocabulary.facts)}
        self.currencies = currencies
        self.ids: set[str] = set()
        self.problems = Problems()

    def each(self, section: Part, compile_entry: Callable[[Part], _Entry]) -> tuple[_Entry, ...]:
        compiled = []
        for part in section.entries():
            with self.problems.collecting():
                compiled.append(compile_entry(part))
        return tuple(compiled)

    def rule(self, part: Part) -> Rule:
        fields = part.fields(required=("id", "when", "then"), optional=["approvers"])
        then = Decision(fields["then"].choice(list(Decision)))
        return Rule(id=self.id(fields["id"]), when=self.when(fields["when"]), then=then, approvers=_approvers(fields))

    def limit(self, part: Part) -> Limit:
        fields = part.fields(
            required=("id", "when", "window", "then"), optional=("max", "max_count", "per", "approvers")
        )
        if ("max" in fields) == ("max_count" in fields):
            raise part.error(_("A limit needs either “max” or “max_count”, and not both."))
        return Limit(
            id=self.id(fields["id"]),
            when=self.when(fields["when"]),
            then=Decision(fields["then"].choice([Decision.NEEDS_APPROVAL, Decision.DENY])),
            approvers=_approvers(fields),
            window=_window(fields["window"]),
            per=fields["per"].choice(["requester", "payee", "customer"]) if "per" in fields else None,
            max=self.amounts(fields["max"]) if "max" in fields else None,
            max_count=_number(fields["max_count"], least=0, most=1_000_000) if "max_count" in fields else None,
        )

    def id(self, part: Part) -> str:
        name = part.text()
        if not _ID.fullmatch(name):
            raise part.error(_("An id is up to 64 letters, digits, dots and dashes, with no spaces."))
        if name in self.ids:
            raise part.error(_("Duplicate id “{id}”.").format(id=name))
        self.ids.add(name)
        return name

    def when(self, part: Part) -> tuple[Condition, ...]:
        conditions: list[Condition] = []
        for name, value in part.fields(optional=self.facts).items():
            with self.problems.collecting():
                conditions += self.conditions(self.facts[name], value)
        return tuple(conditions)

    def conditions(self, fact: Fact, part: Part) -> list[Condition]:
        if fact.kind == "flag":
            return [OneOf(fact.name, frozenset([_flag(part)]))]
        if fact.kind == "choice":
            words = (one.text() if fact.choices is None else one.choice(fact.choices) for one in part.one_or_more())
            return [OneOf(fact.name, frozenset(words))]
        bounds = part.fields(optional=("over", "up_to"))
        if not bounds:
            raise part.error(_("Give “over” or “up_to”."))
        return [Threshold(fact.name, name == "over", self.amounts(bound)) for name, bound in bounds.items()]

    def amounts(self, part: Part) -> dict[str, Money]:
        amounts: dict[str, Money] = {}
        for one in part.one_or_more():
            amount = _money(one)
            if amount.currency not in self.currencies:
                raise one.error(_("{currency} is not listed under “currencies”.").format(currency=amount.currency))
            if amount.currency in amounts:
                raise one.error(_("{currency} has two amounts here.").format(currency=amount.currency))
            amounts[amount.currency] = amount
        if missing := [currency for currency in self.currencies if currency not in amounts]:
            message = _("This leaves out {currency}. Give an amount for each listed currency, as in [50 USD, 45 EUR].")
            raise part.error(message.format(currency=", ".join(missing)))
        return amounts


def _flag(part: Part) -> bool:
    word = part.text().lower()
    if word not in {"true", "false"}:
        raise part.error(_("Write “true” or “false”."))
    return word == "true"


def _money(part: Part) -> Money:
    try:
        return Money.from_text(" ".join(part.text().replace("٫", ".").upper().split()))
    except InvalidMoney as error:
        if error.problem == "too_precise":
            raise part.error(_("This amount has more decimals than its currency.")) from None
        message = _("Write an amount as in “1250.50 USD”: no separator for thousands, and a currency that PayPal has.")
        raise part.error(message) from None


def _approvers(fields: dict[str, Part]) -> Approvers:
    if "approvers" not in fields:
        return Approvers()
    if fields["then"].text() != Decision.NEEDS_APPROVAL:
        raise fields["approvers"].error(_("“approvers” goes only with “then: needs_approval”."))
    given = fields["approvers"].fields(optional=("role", "count"))
    return Approvers(
        role=given["role"].choice(["manager", "owner"]) if "role" in given else "manager",
        count=_number(given["count"], least=1, most=10) if "count" in given else 1,
    )


def _window(part: Part) -> Window:
    if part.text()[:1].isdigit():
        return RollingWindow(_duration(part))
    return CalendarWindow(part.choice(["day", "week", "month"]))


def _duration(part: Part) -> timedelta:
    match = _DURATION.fullmatch(part.text())
    if not match or (length := int(match[1]) * _UNITS[match[2]]) > _LONGEST_DURATION:
        raise part.error(_("Write a length of time as in 30m, 24h or 7d, and of a year at most."))
    return length


def _number(part: Part, *, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", part.text()) or not least <= int(part.text()) <= most:
        raise part.error(_("Write a whole number from {least} to {most}.").format(least=least, most=most))
    return int(part.text())
