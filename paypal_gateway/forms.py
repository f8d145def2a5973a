"""Forms that act through the shop's PayPal connection."""

from typing import cast

from django import forms
from django.http import QueryDict

from merchants.errors import Refused
from merchants.forms import PageForm
from paypal_gateway.connections import ConnectionChanged, connection_mark


class ConnectedForm(PageForm):
    """What was typed to practise must not move real money. Hand `drawn_for` to `active_connection`, under the lock."""

    drawn_for = forms.CharField(required=False, initial=connection_mark, widget=forms.HiddenInput)

    def add_refusal(self, refusal: Refused) -> None:
        super().add_refusal(refusal)
        if isinstance(refusal, ConnectionChanged):
            # It is about to be drawn again, under the new connection's badge.
            data = cast(QueryDict, self.data).copy()
            data["drawn_for"] = connection_mark()
            self.data = data
