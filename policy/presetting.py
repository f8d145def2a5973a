"""Policies to start from, made by editing the standard one into the shop's own currency and amounts."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from enum import StrEnum
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from merchants.money import EXPONENTS, Money
from policy.editing import Editor

# Each of these may not be above the next, or the first would never be reached.
_RISING = (
    ("refund_free", "refund_ceiling", "daily_outflow"),
    ("refund_free", "refund_daily", "daily_outflow"),
    ("payout_free", "payout_ceiling", "daily_outflow"),
)


class Preset(StrEnum):
    CAUTIOUS = "cautious"
    STANDARD = "standard"
    ONE_PERSON = "one_person"

    @property
    def label(self) -> str:
        return {
            Preset.CAUTIOUS: pgettext("preset", "Cautious"),
            Preset.STANDARD: pgettext("preset", "Standard"),
            Preset.ONE_PERSON: pgettext("preset", "One person"),
        }[self]

    @property
    def summary(self) -> str:
        return {
            Preset.CAUTIOUS: _("Every refund and payout needs approval. Changes to payees need an owner."),
            Preset.STANDARD: _("Small refunds and payouts go ahead. Larger ones need a manager."),
            Preset.ONE_PERSON: _("You approve your own larger requests by giving your password again."),
        }[self]


@dataclass(frozen=True, kw_only=True)
class History:
    """Figures from the shop's past. None where there is too little of it."""

    usual_sale: Money | None = None  # The median.
    largest_sale: Money | None = None
    usual_payout: Money | None = None
    largest_payout: Money | None = None
    largest_day_out: Money | None = None  # Refunds and payouts together.


@dataclass(frozen=True, kw_only=True)
class Question:
    name: str
    label: str
    suggestion: Money | None  # None where only an exchange rate could give one.
    from_history: bool


class InvalidAmounts(Exception):
    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(problems)
        self.problems = problems  # By the question's name.


def standard_source() -> str:
    return _file("standard.yaml")


def questions(preset: Preset, *, currency: str, history: History) -> list[Question]:
    """The amounts for the owner to confirm. Taken as they are, the suggestions never contradict each other."""
    standard, suggested, known = Editor(standard_source()).amounts(), {}, set()
    for name, amount in _asked(preset).items():
        basis, start = getattr(history, amount["basis"]), Money.from_text(standard[amount["places"][0]][0])
        if basis and basis.currency == currency and basis.minor > 0:
            suggested[name] = _rounded_up(basis, amount["times"][preset])
            known.add(name)
        elif start.currency == currency:
            suggested[name] = _rounded_up(start, _table()["without_history"][preset])
    for lower, upper in _pairs(suggested):
        suggested[upper] = max(suggested[lower], suggested[upper])
    return [
        Question(name=name, label=_labels()[name], suggestion=suggested.get(name), from_history=name in known)
        for name in _asked(preset)
    ]


def preset_source(preset: Preset, *, currency: str, amounts: Mapping[str, Money]) -> str:
    """`amounts` answers each of the preset's questions. Raises InvalidAmounts."""
    asked = _asked(preset)
    _check({name: amounts.get(name) for name in asked}, currency)
    editor = Editor(standard_source())
    if preset is Preset.CAUTIOUS:
        _make_cautious(editor)
    editor.set("approval.self_approval", preset is Preset.ONE_PERSON)
    places = {place: [amounts[name]] for name, amount in asked.items() for place in amount["places"]}
    editor.set_currencies([currency], amounts=places)
    return editor.source()


def _make_cautious(editor: Editor) -> None:
    for name in ("refund-large", "refund-repeat", "payout-large", "payout-split"):
        editor.remove(name)
    for kind in ("refund", "payout"):
        editor.change(f"{kind}-small", editor.entry(f"{kind}-small") | {"id": kind, "then": "needs_approval"})
    editor.change("purchase", editor.entry("purchase") | {"then": "needs_approval"})
    for name in ("payees", "payout-new-payee", "daily-refunds"):
        editor.change(name, editor.entry(name) | {"approvers": {"role": "owner"}})
    editor.set("signals.anomaly", True)


def _check(answers: dict[str, Money | None], currency: str) -> None:
    given = {name: one for name, one in answers.items() if one and one.currency == currency and one.minor >= 0}
    problems = {name: _("Give an amount in {currency}.").format(currency=currency) for name in answers.keys() - given}
    for lower, upper in _pairs(given):
        # A ceiling above the day's outflow is merely idle. An allowance above either is a broken promise.
        if lower.endswith("_free") and given[lower] > given[upper]:
            problems[upper] = _("This cannot be less than “{other}”.").format(other=_labels()[lower])
    if problems:
        raise InvalidAmounts(problems)


def _pairs(names: Mapping[str, Money]) -> list[tuple[str, str]]:
    chains = ([name for name in chain if name in names] for chain in _RISING)
    return [pair for chain in chains for pair in combinations(chain, 2)]


def _rounded_up(amount: Money, times: Decimal | int) -> Money:
    """To a whole number with two significant figures."""
    exact = amount.decimal * times
    rounded = exact.quantize(Decimal(1).scaleb(max(exact.adjusted() - 1, 0)), ROUND_CEILING)
    return Money(int(rounded.scaleb(EXPONENTS[amount.currency])), amount.currency)


def _labels() -> dict[str, str]:
    return {
        "refund_free": _("The largest refund that needs no approval"),
        "refund_daily": _("Refunds in one day before more approval is needed"),
        "refund_ceiling": _("The most that can ever be refunded on one payment"),
        "payout_free": _("The largest payout that needs no approval"),
        "payout_ceiling": _("The most that one payee can be paid in 24 hours"),
        "sale_free": _("The largest checkout or invoice that needs no approval"),
        "daily_outflow": _("The most that can leave the shop in 24 hours"),
    }


def _asked(preset: Preset) -> dict[str, Any]:
    return {name: amount for name, amount in _table()["amounts"].items() if preset in amount["times"]}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(_file("amounts.toml"), parse_float=Decimal)


def _file(name: str) -> str:
    return (files("policy") / "presets" / name).read_text(encoding="utf-8")
