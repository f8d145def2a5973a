"""The fields for one condition of a rule. They follow from the fact's kind, so a new fact needs only a label."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.money import Money
from policy.editing import listed
from policy.forms import fields
from policy.layout import meaning
from policy.vocabulary import REQUESTER, Fact

_SIDES = {
    "from": (_("Lower bound"), [("over", _("More than")), ("at_least", _("At least"))]),
    "to": (_("Upper bound"), [("up_to", _("At most")), ("under", _("Less than"))]),
}
Line = dict[str, forms.Field]


def lines_for(fact: Fact, written: Any, *, currencies: Sequence[str], tools: Sequence[tuple[str, str]]) -> list[Line]:
    """`written` is the condition as the YAML has it, or None."""
    options: dict[str, Any] = {"label": fields.label_of(fact), "required": False}
    values = listed(written) if written else []
    field: forms.Field
    if fact.kind == "flag":
        choices = [("", _("Either way")), *fields.YES_OR_NO]
        field = forms.ChoiceField(choices=choices, initial=(written or "").lower(), **options)
    elif fact.choices is not None:
        offered = tools if fact.name == "tool" else fields.choices_of(fact)
        field = forms.MultipleChoiceField(
            choices=offered, initial=values, widget=forms.CheckboxSelectMultiple, **options
        )
    elif fact.kind in {"choice", "time"}:
        spans = _("On the shop's 24-hour clock, as in 09:00-17:00. Put a comma between several.")
        hint = spans if fact.kind == "time" else _("Put a comma between several.")
        kind = fields.AddressesField if fact == REQUESTER else fields.WordsField
        field = kind(initial=", ".join(values), help_text=hint, **options)
    else:
        return [_bound(fact, side, written or {}, currencies) for side in _SIDES]
    return [{fact.name: field}]


def amount_fields(prefix: str, written: Any, currencies: Sequence[str]) -> Line:
    known = {money.currency: money.amount for money in map(Money.from_text, listed(meaning(written or [])))}
    return {
        f"{prefix}-{currency}": fields.AmountField(currency, required=False, initial=known.get(currency))
        for currency in currencies
    }


def amounts_in(form: forms.Form, prefix: str, currencies: Sequence[str]) -> list[Money] | Money | None:
    given = {name: form.cleaned_data.get(name) for name in (f"{prefix}-{currency}" for currency in currencies)}
    amounts = [amount for amount in given.values() if amount]
    for name, amount in given.items():
        if amounts and not amount and name not in form.errors:
            form.add_error(name, _("Give an amount in each currency. Nothing is converted."))
    return amounts[0] if len(amounts) == 1 else amounts or None


def condition_in(form: forms.Form, fact: Fact, currencies: Sequence[str]) -> Any:
    given = form.cleaned_data
    if fact.name in form.fields:
        value = given.get(fact.name)
        return value[0] if isinstance(value, list) and len(value) == 1 else value or None
    bounds: dict[str, Any] = {}
    for side, (_label, comparisons) in _SIDES.items():
        name = f"{fact.name}-{side}"
        comparison = given.get(name) or comparisons[0][0]
        if fact.kind == "amount":
            bounds[comparison] = amounts_in(form, name, currencies)
        elif (number := given.get(f"{name}-number")) is not None:
            unit = {"share": "%", "duration": given.get(f"{name}-unit") or "d"}.get(fact.kind, "")
            bounds[comparison] = f"{number}{unit}"
    return {comparison: bound for comparison, bound in bounds.items() if bound} or None


def _bound(fact: Fact, side: str, written: Mapping[str, Any], currencies: Sequence[str]) -> Line:
    name, (label, comparisons) = f"{fact.name}-{side}", _SIDES[side]
    chosen = next((key for key, _words in comparisons if key in written), comparisons[0][0])
    line: Line = {name: forms.ChoiceField(label=label, choices=comparisons, initial=chosen, required=False)}
    if fact.kind == "amount":
        return line | amount_fields(name, written.get(chosen), currencies)
    text = written.get(chosen, "")
    number, unit = (text, "") if fact.kind == "count" else fields.split_length(text)
    what = _("Percent") if fact.kind == "share" else _("Number")
    line[f"{name}-number"] = fields.NumberField(label=what, initial=number, required=False)
    if fact.kind == "duration":
        line[f"{name}-unit"] = forms.ChoiceField(
            label=_("Unit"), choices=fields.UNITS, initial=unit or "d", required=False
        )
    return line
