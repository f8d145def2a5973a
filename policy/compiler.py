"""Turns a policy's YAML into a Policy, or into every problem found, each with its line."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from merchants.money import EXPONENTS, Money
from policy import values
from policy.document import Part, Problems, parse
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
    Policy,
    RollingWindow,
    Rule,
    Threshold,
    Window,
)
from policy.vocabulary import Fact, Vocabulary

_Entry = TypeVar("_Entry", bound=Rule)
_ID = re.compile(r"\w[\w.-]{0,63}")
# By section and key: the Policy's field, and how its value is read.
_SETTINGS: dict[str, dict[str, tuple[str, Callable[[Part], object]]]] = {
    "approval": {"expires_after": ("expires_after", values.duration), "self_approval": ("self_approval", values.flag)},
    "execution": {
        "release": ("manual_release", lambda part: part.choice(["automatic", "manual"]) == "manual"),
        "on_uncertain": ("hold_when_uncertain", lambda part: part.choice(["replay", "hold"]) == "hold"),
    },
    "signals": {"anomaly": ("anomaly_signal", values.flag)},
}


@lru_cache(maxsize=256)
def compile_policy(source: str, vocabulary: Vocabulary) -> Policy:
    """Raises InvalidPolicy."""
    top = parse(source).fields(
        required=("version", "currencies", "rules"), optional=(*_SETTINGS, "tools_off", "limits")
    )
    top["version"].choice(["1"])
    currencies = tuple(dict.fromkeys(part.choice(EXPONENTS) for part in top["currencies"].one_or_more()))
    compiler = _Compiler(vocabulary, currencies)

    settings: dict[str, Any] = {}
    for section in _SETTINGS.keys() & top.keys():
        with compiler.problems.collecting():
            for key, part in top[section].fields(optional=_SETTINGS[section]).items():
                name, read = _SETTINGS[section][key]
                with compiler.problems.collecting():
                    settings[name] = read(part)
    with compiler.problems.collecting():
        switched = top["tools_off"].any_number() if "tools_off" in top else []
        settings["tools_off"] = frozenset(part.choice({*vocabulary.tools, *vocabulary.reads}) for part in switched)
    rules = compiler.each(top["rules"], compiler.rule)
    limits = compiler.each(top["limits"], compiler.limit) if "limits" in top else ()
    compiler.problems.raise_any()
    return Policy(currencies=currencies, rules=rules, limits=limits, **settings)


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, currencies: tuple[str, ...]) -> None:
        self.facts = {fact.name: fact for fact in vocabulary.facts}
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
        return Rule(
            id=self.id(fields["id"]),
            when=self.when(fields["when"]),
            then=then,
            approvers=_approvers(fields),
            line=part.line,
        )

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
            line=part.line,
            window=_window(fields["window"]),
            per=fields["per"].choice(["requester", "payee", "customer"]) if "per" in fields else None,
            max=self.amounts(fields["max"]) if "max" in fields else None,
            max_count=values.number(fields["max_count"], least=0, most=1_000_000) if "max_count" in fields else None,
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
            return [OneOf(fact.name, frozenset([values.flag(part)]))]
        if fact.kind == "choice":
            return [OneOf(fact.name, frozenset(values.word(fact, one) for one in part.one_or_more()))]
        if fact.kind == "time":
            return [During(fact.name, tuple(map(values.span, part.one_or_more())))]
        bounds = {Comparison(name): bound for name, bound in part.fields(optional=list(Comparison)).items()}
        if not bounds:
            raise part.error(_("Give “over” or “up_to”."))
        if fact.kind == "amount":
            return [Threshold(fact.name, comparison, self.amounts(bound)) for comparison, bound in bounds.items()]
        read = values.NUMBERS[fact.kind]
        return [NumberThreshold(fact.name, comparison, read(bound)) for comparison, bound in bounds.items()]

    def amounts(self, part: Part) -> dict[str, Money]:
        amounts: dict[str, Money] = {}
        for one in part.one_or_more():
            amount = values.money(one)
            if amount.currency not in self.currencies:
                raise one.error(_("{currency} is not listed under “currencies”.").format(currency=amount.currency))
            if amount.currency in amounts:
                raise one.error(_("{currency} has two amounts here.").format(currency=amount.currency))
            amounts[amount.currency] = amount
        if missing := [currency for currency in self.currencies if currency not in amounts]:
            message = _("This leaves out {currency}. Give an amount for each listed currency, as in [50 USD, 45 EUR].")
            raise part.error(message.format(currency=", ".join(missing)))
        return amounts


def _approvers(fields: dict[str, Part]) -> Approvers:
    if "approvers" not in fields:
        return Approvers()
    if fields["then"].text() != Decision.NEEDS_APPROVAL:
        raise fields["approvers"].error(_("“approvers” goes only with “then: needs_approval”."))
    given = fields["approvers"].fields(optional=("role", "count"))
    return Approvers(
        role=given["role"].choice(["manager", "owner"]) if "role" in given else "manager",
        count=values.number(given["count"], least=1, most=10) if "count" in given else 1,
    )


def _window(part: Part) -> Window:
    if part.text()[:1].isdigit():
        return RollingWindow(values.duration(part))
    return CalendarWindow(part.choice(["day", "week", "month"]))
