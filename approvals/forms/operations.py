from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from approvals.decisions.operations import MAX_NOTE
from approvals.presenters.buttons import BUTTONS
from merchants.forms import TextField


class OperationForm(forms.Form):
    operation = forms.ChoiceField(choices=[(name, name) for name in BUTTONS])
    terms_hash = forms.CharField()
    language = forms.ChoiceField(choices=settings.LANGUAGES, required=False)
    note = TextField(max_length=MAX_NOTE, required=False)
    amount = forms.CharField(max_length=40, required=False)
    password = forms.CharField(strip=False, required=False)

    def clean(self) -> dict[str, Any]:
        button = BUTTONS.get(self.cleaned_data.get("operation", ""))
        if button and button.note_label and not button.asks_amount and self.cleaned_data.get("note") == "":
            self.add_error("note", _("Write a few words first."))
        return self.cleaned_data
