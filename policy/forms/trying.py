"""An imagined request."""

from collections.abc import Sequence
from datetime import time
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm
from merchants.money import Money
from policy import vocabulary as v
from policy.forms import fields
from policy.language import Policy
from policy.mandates.applying import NOT_OF_A_MANDATE


class TryForm(PageForm):
    """Beyond the kind and the amount, it asks only about what the rules read."""

    def __init__(
        self,
        data: Any,
        *,
        policies: Sequence[Policy],
        vocabulary: v.Vocabulary,
        tools: Sequence[tuple[str, str]],
        is_mandate: bool,
    ) -> None:
        super().__init__(data)
        currencies = list(dict.fromkeys(code for policy in policies for code in policy.currencies)) or ["USD"]
        chosen = (data or {}).get("currency")
        self.currency = chosen if chosen in currencies else currencies[0]
        self.fields["tool"] = forms.ChoiceField(label=_("Kind of request"), choices=tools)
        self.fields["amount"] = fields.AmountField(self.currency, label=_("Amount"), required=False)
        self.fields["currency"] = forms.ChoiceField(
            label=_("Currency"), choices=[(code, code) for code in currencies], required=False
        )
        read = {one.fact for policy in policies for rule in (*policy.rules, *policy.limits) for one in rule.when}
        if is_mandate:
            read = (read | {v.LOOKS_LIKE.name}) - NOT_OF_A_MANDATE
        self._facts = [fact for fact in vocabulary.facts if fact.name in read - {"tool", "effect", v.AMOUNT.name}]
        self.fields |= {fact.name: self._field(fact) for fact in self._facts}
        # A mandate's answer mostly turns on these.
        self._foremost = {v.CATEGORY.name, v.LOOKS_LIKE.name} if is_mandate else set()

    def foremost(self) -> list[forms.BoundField]:
        return [self[fact.name] for fact in self._facts if fact.name in self._foremost]

    def details(self) -> list[forms.BoundField]:
        return [self[fact.name] for fact in self._facts if fact.name not in self._foremost]

    def has_details(self) -> bool:
        return any(field.value() for field in self.details())

    def clean(self) -> None:
        amount, total = self.cleaned_data.get("amount"), self.cleaned_data.get(v.RUNNING_TOTAL.name)
        if amount and total and total < amount:
            self.add_error(v.RUNNING_TOTAL.name, _("The total includes this request, so it cannot be less."))

    def facts(self) -> v.Facts:
        given = {fact: self.cleaned_data[fact.name] for fact in (v.AMOUNT, *self._facts)}
        return {fact.name: _value(fact, value) for fact, value in given.items() if value not in {None, ""}}

    def _field(self, fact: v.Fact) -> forms.Field:
        options: dict[str, Any] = {"label": fields.label_of(fact), "required": False}
        if fact.kind == "flag" or fact.choices:
            return forms.ChoiceField(
                choices=[("", _("As usual")), *(fields.choices_of(fact) or fields.YES_OR_NO)], **options
            )
        if fact.kind == "amount":
            return fields.AmountField(self.currency, **options)
        if fact.kind == "time":
            return forms.TimeField(widget=forms.TimeInput(attrs={"type": "time"}), **options)
        if fact.kind == "choice":
            return forms.CharField(widget=forms.TextInput(attrs={"dir": "auto"}), **options)
        hints = {"duration": _("In days."), "share": _("In percent.")}
        most = 100 if fact.kind == "share" else 1_000_000
        return fields.NumberField(help_text=hints.get(fact.kind, ""), max_value=most, **options)


def _value(fact: v.Fact, given: Money | time | str | int) -> v.Value:
    if isinstance(given, time):
        return given.hour * 60 + given.minute
    if isinstance(given, int):
        return given * {"duration": 86_400, "share": v.PERCENT}.get(fact.kind, 1)
    return given == "true" if fact.kind == "flag" else given
