"""Fields and forms about a person's own account."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from merchants.accounts import is_an_agents
from merchants.forms import PageForm
from merchants.text import fold, is_storable, without_marks


class AddressField(forms.EmailField):
    widget = forms.EmailInput(attrs={"dir": "ltr", "autocomplete": "email"})

    def __init__(self, **options: Any) -> None:
        usual: dict[str, Any] = {"label": _("Email"), "max_length": 254}
        super().__init__(**usual | options)

    def clean(self, value: Any) -> str:
        address: str = super().clean(value and without_marks(value).lower())
        if is_an_agents(address) or not address.isascii():
            raise ValidationError(_("That address cannot be a person's."))
        return address


class NameField(forms.CharField):
    widget = forms.TextInput(attrs={"dir": "auto", "autocomplete": "name"})

    def __init__(self, **options: Any) -> None:
        usual: dict[str, Any] = {"label": _("Your name"), "max_length": 100}
        super().__init__(**usual | options)

    def clean(self, value: Any) -> str:
        name: str = super().clean(value and " ".join(without_marks(value).split()))
        if not fold(name) or not name.isprintable():
            raise ValidationError(_("Give a name of up to 100 characters."))
        return name


class NewPasswordField(forms.CharField):
    widget = forms.PasswordInput(attrs={"dir": "ltr", "autocomplete": "new-password"})

    def __init__(self, **options: Any) -> None:
        hint = _("At least 10 characters. A few unrelated words make a good one.")
        usual: dict[str, Any] = {"label": _("New password"), "help_text": hint, "max_length": 200}
        super().__init__(**usual | options)

    def validate(self, value: str) -> None:
        super().validate(value)
        if not is_storable(value):
            raise ValidationError(_("This has a character that cannot be stored."))
        validate_password(value)


class AddressForm(PageForm):
    email = AddressField()


class NameForm(PageForm):
    name = NameField()


class PasswordForm(PageForm):
    password = NewPasswordField()


class NewAccountForm(PageForm):
    name = NameField()
    password = NewPasswordField(label=_("Choose a password"))


class CodeForm(PageForm):
    sealed = forms.CharField(widget=forms.HiddenInput)
    code = forms.CharField(
        label=_("The code that the app shows"),
        max_length=20,
        widget=forms.TextInput(attrs={"dir": "ltr", "inputmode": "numeric", "autocomplete": "one-time-code"}),
    )
