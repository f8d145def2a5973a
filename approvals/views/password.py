"""Asking a browser for the password again."""

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from merchants.errors import Busy, NotAllowed
from merchants.pages import ShopRequest


def require_password(request: ShopRequest, password: str) -> None:
    """Wrong tries count against the same limit as those at signing in."""
    user = request.member.user
    try:
        is_right = get_adapter(request).authenticate(request, email=user.email, password=password) == user
    except ValidationError:
        raise Busy("too_many_tries", _("Too many wrong passwords. Wait five minutes, and try again.")) from None
    if not is_right:
        raise NotAllowed("wrong_password", _("That is not your password."))
