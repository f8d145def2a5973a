from typing import Any
from uuid import uuid4

from django import forms
from django.utils.translation import gettext_lazy as _

from agent.parser import read_amount
from merchants.forms import PageForm, TextField
from merchants.text import isolate


class RefundForm(PageForm):
    """It only reads the amount. Whether the refund may go ahead is for `propose()` to say."""

    amount = forms.CharField(
        label=_("Amount"),
        max_length=40,
        widget=forms.TextInput(attrs={"inputmode": "decimal", "dir": "ltr", "autocomplete": "off"}),
    )
    reason = TextField(label=_("Reason"), help_text=_("Optional. It stays inside the shop."), required=False)
    note_to_payer = forms.CharField(
        label=_("Note to the buyer"),
        help_text=_("Optional. The buyer sees this."),
        required=False,
        widget=forms.TextInput(attrs={"dir": "auto", "autocomplete": "off"}),
    )
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)

    def __init__(self, *args: Any, currency: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.currency = currency

    def clean_amount(self) -> str:
        amount = read_amount(self.cleaned_data["amount"])
        if amount is None or amount.invalid or amount.in_words or amount.share or amount.rest:
            raise forms.ValidationError(_("Write an amount above zero, in digits, as in 12.50."))
        if amount.foreign or amount.currency not in {None, self.currency}:
            problem = _("This payment was made in {currency}. Write the amount in that currency, as a number alone.")
            raise forms.ValidationError(problem.format(currency=isolate(self.currency)))
        if amount.value is None:
            raise forms.ValidationError(_("That can be read in more than one way. Write it as in 1250 or 12.50."))
        return f"{amount.value:f}"

    def arguments(self) -> dict[str, str]:
        given = {name: self.cleaned_data[name] for name in ("amount", "reason", "note_to_payer")}
        return {"currency": self.currency} | {name: value for name, value in given.items() if value}

    def renew_key(self) -> None:
        self.data = {**dict(self.data.items()), "key": str(uuid4())}
