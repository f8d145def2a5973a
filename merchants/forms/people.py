"""The forms of a shop's people and tokens pages."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm
from merchants.forms.accounts import AddressField, NameField
from merchants.models import Shop
from merchants.money import InvalidMoney, Money
from merchants.proof import large_amount
from merchants.roles import ROLES_OF_PEOPLE, Role
from merchants.text import ascii_digits, without_marks

WHAT_ROLES_DO = {
    Role.CLERK: _("Looks things up, and asks for refunds and payments."),
    Role.MANAGER: _("Also approves other people's requests."),
    Role.OWNER: _("Also changes the policy, the people and the PayPal connection, and exports."),
    Role.ACCOUNTANT: _("Reads and exports, and nothing else."),
}
_HOURS_OF_FULL_POWERS = [
    (0, _("Read and ask only")),
    (1, _("All that I may do, for an hour")),
    (24, _("All that I may do, for a day")),
    (7 * 24, _("All that I may do, for a week")),
    (30 * 24, _("All that I may do, for 30 days")),
]


class RoleForm(PageForm):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=[(role.value, role.label) for role in ROLES_OF_PEOPLE], coerce=Role
    )


class InvitationForm(RoleForm):
    email = AddressField(widget=forms.EmailInput(attrs={"dir": "ltr", "autocomplete": "off"}))


class AmountField(forms.CharField):
    widget = forms.TextInput(attrs={"dir": "ltr", "inputmode": "decimal", "autocomplete": "off"})

    def __init__(self, *, initial: Money, **options: Any) -> None:
        super().__init__(initial=initial.amount, **options)
        self.currency = initial.currency

    def clean(self, value: Any) -> Money:
        typed = ascii_digits(without_marks(super().clean(value))).replace("\N{ARABIC DECIMAL SEPARATOR}", ".")
        try:
            return Money.parse(typed, self.currency)
        except InvalidMoney:
            raise ValidationError(_("Give a plain amount, such as 500, with no separator between thousands.")) from None


class SafeguardsForm(PageForm):
    requires_second_factor = forms.BooleanField(
        label=_("Approvers must have a second factor"),
        help_text=_("Whoever lacks one cannot approve or release, in the pages or with a token."),
        required=False,
    )

    def __init__(self, data: Any = None, *, shop: Shop, currencies: Iterable[str]) -> None:
        super().__init__(data, initial={"requires_second_factor": shop.requires_second_factor})
        for currency in currencies:
            self.fields[f"large_{currency}"] = AmountField(
                label=_("A large approval starts at ({currency})").format(currency=currency),
                help_text=_("From this amount up, the approver gives their password or code again."),
                initial=large_amount(shop, currency),
            )

    @property
    def large_amounts(self) -> list[Money]:
        return [value for value in self.cleaned_data.values() if isinstance(value, Money)]


class PowersForm(PageForm):
    hours = forms.TypedChoiceField(label=_("What it may do"), choices=_HOURS_OF_FULL_POWERS, coerce=int)

    def __init__(self, data: Any = None, *, may_ask: bool = True) -> None:
        super().__init__(data)
        if not may_ask:
            cast(forms.ChoiceField, self.fields["hours"]).choices = [(0, _("Read only")), *_HOURS_OF_FULL_POWERS[1:]]

    @property
    def full_until(self) -> datetime | None:
        hours = self.cleaned_data["hours"]
        return timezone.now() + timedelta(hours=hours) if hours else None


class TokenForm(PowersForm):
    label = NameField(label=_("What it is for"), widget=forms.TextInput(attrs={"dir": "auto", "autocomplete": "off"}))
