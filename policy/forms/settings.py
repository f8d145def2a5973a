"""What a policy says besides its rules and limits, and the shop's time zone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm
from merchants.money import EXPONENTS, Money
from merchants.zones import zone_field
from policy.editing import Editor
from policy.forms.fields import UNITS, AmountField, NumberField, split_length
from policy.mandates.applying import NOT_OF_A_MANDATE

# By field: the setting, and its value when the box is ticked and when it is not.
_SWITCHES = {
    "self_approval": ("approval.self_approval", "true", "false"),
    "anomaly": ("signals.anomaly", "true", "false"),
    "release": ("execution.release", "manual", "automatic"),
    "hold": ("execution.on_uncertain", "hold", "replay"),
}


class SettingsForm(PageForm):
    """It sends back what it showed, and changes only what was touched, so it undoes nothing of another tab's."""

    length = NumberField(label=_("Longest wait"), min_value=1)
    unit = forms.ChoiceField(label=_("Unit"), choices=UNITS)
    self_approval = forms.BooleanField(
        label=_("Let an owner approve their own request"),
        help_text=_("Only when no one else could, and after giving the password again. The log marks it."),
        required=False,
    )
    anomaly = forms.BooleanField(
        label=_("Ask for approval of unusual requests"),
        help_text=_("Those far from the person's own history in amount, pace or hour."),
        required=False,
    )
    release = forms.BooleanField(
        label=_("Send nothing until it is released"),
        help_text=_("A manager or an owner releases each request, even one that is allowed."),
        required=False,
    )
    hold = forms.BooleanField(
        label=_("Ask a person before sending again"),
        help_text=_("For when PayPal's answer is lost. Otherwise it is sent again in a way that cannot pay twice."),
        required=False,
    )

    def __init__(self, data: Any, *, editor: Editor, is_mandate: bool) -> None:
        length, unit = split_length(editor.setting("approval.expires_after"))
        ticked = {name: editor.setting(setting).lower() == on for name, (setting, on, _off) in _SWITCHES.items()}
        super().__init__(data, initial={"length": length, "unit": unit, **ticked})
        for name, (setting, _on, _off) in _SWITCHES.items():
            if is_mandate and setting in NOT_OF_A_MANDATE:
                del self.fields[name]
        for field in self.fields.values():
            field.show_hidden_initial = True

    def switches(self) -> list[forms.BoundField]:
        return [self[name] for name in _SWITCHES if name in self.fields]

    def apply(self, editor: Editor) -> None:
        given = self.cleaned_data
        if {"length", "unit"} & set(self.changed_data):
            editor.set("approval.expires_after", f"{given['length']}{given['unit']}")
        for name, (setting, on, off) in _SWITCHES.items():
            if name in self.changed_data:
                editor.set(setting, on if given[name] else off)


class CurrenciesForm(PageForm):
    currencies = forms.MultipleChoiceField(
        label=_("Currencies"), choices=[(code, code) for code in sorted(EXPONENTS)], widget=forms.CheckboxSelectMultiple
    )


class PresetForm(PageForm):
    currency = forms.ChoiceField(label=_("The shop's currency"), choices=[(code, code) for code in sorted(EXPONENTS)])

    def __init__(self, data: Any, *, presets: Iterable[str], currency: str) -> None:
        super().__init__(data, initial={"currency": currency})
        self.fields["preset"] = forms.ChoiceField(choices=[(name, name) for name in presets])


class AmountsForm(PageForm):
    """Amounts for the owner to confirm, by name and currency."""

    def __init__(
        self, data: Any, *, names: Iterable[str], currencies: Sequence[str], known: Mapping[str, list[Money]]
    ) -> None:
        super().__init__(data)
        self._names, self._currencies = list(names), currencies
        for name in self._names:
            amounts = {money.currency: money.amount for money in known.get(name, [])}
            self.fields |= {f"{name}-{code}": AmountField(code, initial=amounts.get(code)) for code in currencies}

    def line(self, name: str) -> list[forms.BoundField]:
        return [self[f"{name}-{code}"] for code in self._currencies]

    def amounts(self) -> dict[str, list[Money]]:
        return {name: [self.cleaned_data[f"{name}-{code}"] for code in self._currencies] for name in self._names}


class KeptAmountsForm(AmountsForm):
    """An amount that was not touched stays as the draft now has it, which another tab may have changed."""

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> None:
        for name, field in self.fields.items():
            if field.initial and name not in self.changed_data:
                self.cleaned_data[name] = field.clean(field.initial)


class TimeZoneForm(PageForm):
    time_zone = zone_field()
