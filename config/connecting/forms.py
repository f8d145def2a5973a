"""The forms that take PayPal's credentials."""

import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.forms import PageForm
from merchants.text import fold
from paypal_gateway.models import Environment, WebStore

_AS_TYPED = {"dir": "ltr", "autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


class KeyField(forms.RegexField):
    """A key has no spaces, so any that came along with a paste are dropped, as are invisible characters."""

    def __init__(self, **options: Any) -> None:
        problem = _("A key has only Latin letters, digits, - and _. Copy it whole, with the dashboard's copy button.")
        super().__init__(r"\A[A-Za-z0-9_.-]{1,200}\Z", error_messages={"invalid": problem}, **options)

    def to_python(self, value: str | None) -> str | None:
        kept = "".join(one for one in value or "" if not one.isspace() and unicodedata.category(one) != "Cf")
        return super().to_python(kept.strip("\"'“”‘’"))


class SecretForm(PageForm):
    secret = KeyField(
        label=_("Secret"),
        help_text=_("It is sealed as soon as it arrives, and never shown again."),
        # "off" would not keep a browser from filling in the password of the sign-in.
        widget=forms.PasswordInput(attrs=_AS_TYPED | {"autocomplete": "new-password"}),
    )


class KeysForm(SecretForm):
    environment = Environment.SANDBOX

    web_store = forms.ChoiceField(
        label=_("Which web store takes your payments?"), choices=[("", _("Choose one")), *WebStore.choices]
    )
    client_id = KeyField(label=_("Client id"), widget=forms.TextInput(attrs=_AS_TYPED))


class LiveKeysForm(KeysForm):
    environment = Environment.LIVE
    WORDS = _("real money")

    confirmation = forms.CharField(
        label=_("To confirm, type “real money”"), widget=forms.TextInput(attrs={"autocomplete": "off"})
    )

    def clean_confirmation(self) -> None:
        if fold(self.cleaned_data["confirmation"]).strip('"“”«»') != fold(str(self.WORDS)):
            raise forms.ValidationError(_("Type the two words as they are shown."))
