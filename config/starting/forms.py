"""The forms that open a shop and describe it."""

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm
from merchants.forms.accounts import AddressField, NameField, NewPasswordField
from merchants.money import EXPONENTS
from policy.forms.settings import TimeZoneForm


def _shop_name() -> NameField:
    widget = forms.TextInput(attrs={"dir": "auto", "autocomplete": "organization"})
    return NameField(label=_("The shop's name"), widget=widget)


class NewShopForm(PageForm):
    shop_name = _shop_name()
    # The browser's guess. The checklist's first step shows what came of it.
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput(attrs={"data-guess": "time-zone"}))


class NewOwnerForm(NewShopForm):
    name = NameField()
    email = AddressField()
    password = NewPasswordField(label=_("Choose a password"))


class DetailsForm(TimeZoneForm):
    field_order = ["name", "language", "time_zone", "currency"]

    name = _shop_name()
    language = forms.ChoiceField(
        label=_("The shop's language"), choices=settings.LANGUAGES, help_text=_("Each person can choose another.")
    )
    currency = forms.ChoiceField(
        label=_("The shop's currency"),
        choices=[(code, code) for code in sorted(EXPONENTS)],
        help_text=_(
            "The one that PayPal takes your payments in. It supports no Arab currency. "
            "If you change it, you next give the policy's amounts in it."
        ),
    )
