from typing import Any
from uuid import UUID, uuid4, uuid5

from django import forms
from django.utils.translation import gettext_lazy as _

from agent.models import Mode
from agent.services import MAX_MESSAGE
from merchants.forms import PageForm, TextField
from merchants.models import Member
from paypal_gateway.forms import ConnectedForm


class MessageForm(ConnectedForm):
    message = TextField(
        label=_("Your message"),
        max_length=MAX_MESSAGE,
        required=False,
        widget=forms.Textarea(attrs={"dir": "auto", "rows": 2, "placeholder": _("Ask, or find a payment")}),
    )
    customer_text = TextField(
        label=_("The customer's text"),
        help_text=_("It helps to find their payment, and is never taken as an instruction."),
        max_length=MAX_MESSAGE,
        required=False,
    )
    pasted = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    turn_id = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    conversation = forms.UUIDField(required=False, widget=forms.HiddenInput)
    last_shown = forms.IntegerField(min_value=0, required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("message") == self.cleaned_data.get("customer_text") == "":
            self.add_error("message", _("Write a message first."))
        return self.cleaned_data

    def turn_id_for(self, member: Member) -> UUID:
        """The same words from one form are one turn. Words that were changed after a lost answer are another."""
        sent = self.cleaned_data
        return uuid5(sent["turn_id"], repr((member.pk, sent["message"], sent["customer_text"])))


class ModeForm(PageForm):
    mode = forms.ChoiceField(label=_("Who plans for this shop"), choices=Mode, widget=forms.RadioSelect)
