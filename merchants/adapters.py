"""Where allauth's sign-in meets the log, and how it stores a second factor's secrets."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.base.forms import AuthenticateForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _
from nacl.encoding import Base64Encoder
from nacl.secret import SecretBox

from merchants.accounts import is_an_agents, person_at
from merchants.models import User
from merchants.second_factor import digits_of
from merchants.sign_ins import record_failure, sign_in


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _("The address or the password is not correct."),
        "too_many_login_attempts": _("Too many wrong tries. Wait five minutes, and try again."),
    }

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        return None if is_an_agents(credentials.get("email", "")) else super().authenticate(request, **credentials)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        if user := person_at(credentials.get("email", "")):
            record_failure(user, code="password")

    def login(self, request: HttpRequest, user: User) -> None:
        sign_in(request, user)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The page that follows shows well enough who has signed in."""


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """A copy of the database alone gives no codes."""

    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": _("That code is wrong, or has been used.")}

    def encrypt(self, text: str) -> str:
        return _box().encrypt(text.encode(), encoder=Base64Encoder).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return _box().decrypt(encrypted_text.encode(), encoder=Base64Encoder).decode()


class SignInCodeForm(AuthenticateForm):  # type: ignore[misc]
    def clean_code(self) -> Any:
        self.cleaned_data["code"] = digits_of(self.cleaned_data["code"])
        try:
            return super().clean_code()
        except ValidationError:
            record_failure(self.user, code="second_factor")
            raise


def encrypted_anew(text: str, *, old_secret: str, new_secret: str) -> str:
    """For a change of Django's secret key."""
    plain = _box(old_secret).decrypt(text.encode(), encoder=Base64Encoder)
    return _box(new_secret).encrypt(plain, encoder=Base64Encoder).decode()


def _box(secret: str | None = None) -> SecretBox:
    return SecretBox(salted_hmac("second-factor", "key", secret=secret, algorithm="sha256").digest())
