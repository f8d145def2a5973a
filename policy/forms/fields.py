"""Fields that read what people really type, and the words for what a rule can name."""

import re
from typing import Any

from django import forms
from django.utils.dates import WEEKDAYS as DAY_NAMES
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from merchants.money import InvalidMoney, Money
from merchants.text import ascii_digits, isolate, without_marks
from policy import vocabulary as v

_GROUPED = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_AS_FIGURE = {"dir": "ltr", "autocomplete": "off"}

LABELS: dict[str, StrOrPromise] = {
    "tool": _("Kinds of request"),
    "effect": _("How money leaves"),
    v.AMOUNT.name: _("Amount"),
    v.RUNNING_TOTAL.name: _("Total on the payment, or to the payee in 24 hours"),
    v.REPEAT.name: _("The payment has another refund"),
    v.PAYMENT_AGE.name: _("The payment's age"),
    v.REFUNDED_SHARE.name: _("Share of the payment refunded"),
    v.CUSTOMER_REFUNDS.name: _("The customer's other refunds"),
    v.PAYEE_LISTED.name: _("The payee is on the shop's list"),
    v.HAS_INVOICE_REF.name: _("It names an invoice"),
    v.CATEGORY.name: _("The payee's category"),
    v.MERCHANT_CATEGORY_CODE.name: _("The payee's merchant category code"),
    v.LOOKS_LIKE.name: _("What an item looks like"),
    v.ROLE.name: _("The role of who asks"),
    v.REQUESTER.name: _("The address of who asks"),
    v.ASKED_BY.name: _("A person or an agent"),
    v.HOURS.name: _("Time of day"),
    v.WEEKDAY.name: _("Day of the week"),
}
_WORDS: dict[str, StrOrPromise] = {
    "refund": _("Money goes back to a buyer"),
    "payout": _("Money goes to a payee"),
    "gift_card": _("A gift card"),
    "subscription": _("A subscription"),
    "crypto": _("Cryptocurrency"),
    "clerk": _("Clerk"),
    "manager": _("Manager"),
    "owner": _("Owner"),
    "person": _("A person"),
    "agent": _("An agent"),
    **{day: DAY_NAMES[number] for number, day in enumerate(v.WEEKDAYS)},
}
YES_OR_NO = [("true", _("Yes")), ("false", _("No"))]
UNITS = [("d", _("days")), ("h", _("hours")), ("m", _("minutes"))]


def label_of(fact: v.Fact) -> StrOrPromise:
    return LABELS.get(fact.name) or fact.name.replace("_", " ")


def choices_of(fact: v.Fact) -> list[tuple[str, StrOrPromise]]:
    choices = fact.choices or frozenset()
    return [(word, _WORDS.get(word, word)) for word in (*_WORDS, *sorted(choices - _WORDS.keys())) if word in choices]


def split_length(text: str) -> tuple[str, str]:
    """`30d` as a number and its unit."""
    return text[:-1].strip(), text[-1:]


class AmountField(forms.CharField):
    """Gives Money. A comma is taken only where it can be nothing but a separator of thousands."""

    def __init__(self, currency: str, **options: Any) -> None:
        options.setdefault("label", currency)
        super().__init__(widget=forms.TextInput(attrs={**_AS_FIGURE, "inputmode": "decimal"}), **options)
        self.currency = currency

    def clean(self, value: Any) -> Money | None:
        text = ascii_digits(without_marks(super().clean(value))).replace("٫", ".").replace("٬", ",").upper()
        if not text:
            return None
        sign = Money(0, self.currency).display().rstrip("0.")
        text = text.replace(self.currency, "").replace(sign, "").strip()
        try:
            return Money.parse(text.replace(",", "") if _GROUPED.fullmatch(text) else text, self.currency)
        except InvalidMoney as error:
            if error.problem == "too_precise":
                raise forms.ValidationError(gettext("This amount has more decimals than its currency.")) from None
            raise forms.ValidationError(gettext("Write an amount in figures, as in 1250.50.")) from None


class NumberField(forms.IntegerField):
    """A browser's own number field drops Eastern digits without a word."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("min_value", 0)
        super().__init__(widget=forms.TextInput(attrs={**_AS_FIGURE, "inputmode": "numeric"}), **options)

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value and without_marks(str(value)).strip().rstrip("%٪"))


class WordsField(forms.CharField):
    """Gives a list."""

    widget = forms.TextInput(attrs={"dir": "auto", "autocapitalize": "off"})

    def clean(self, value: Any) -> list[str]:
        return [word for part in re.split("[,،]", super().clean(value)) if (word := part.strip())]


class AddressesField(WordsField):
    """A rule that held a person's name would read well and never apply."""

    def clean(self, value: Any) -> list[str]:
        words = super().clean(value)
        if name := next((word for word in words if "@" not in word), None):
            problem = gettext("“{name}” is not an address. Give the email address that the person signs in with.")
            raise forms.ValidationError(problem.format(name=isolate(name)))
        return words
