"""Asking a signed-in person to show again that it is they."""

import time
from urllib.parse import urlencode

from allauth.mfa.models import Authenticator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from merchants.models import User

LASTS_SECONDS = 600


def ask_again(request: HttpRequest) -> HttpResponse | None:
    """The answer that asks, or None when they have shown it lately."""
    has_password = isinstance(request.user, User) and request.user.has_usable_password()
    given = request.session.get("account_authentication_methods", [])
    if not has_password or any(time.time() - one["at"] < LASTS_SECONDS for one in given):
        return None
    return redirect(f"{reverse('account_reauthenticate')}?{urlencode({'next': request.get_full_path()})}")


def has_second_factor(user: User) -> bool:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()
