"""The answers of last resort: a page for people, and the API's error body under /api/."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import requires_csrf_token

from config.hardening.refusing import refusal, unreadable
from merchants.models import User
from merchants.selectors import memberships


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return unreadable(request)


@requires_csrf_token
def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    with translation.override(_readers_language(request)):
        return refusal(
            request, 403, "forbidden", _("You cannot do this"), _("Your role does not allow it."), is_framed=True
        )


@requires_csrf_token
def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("There is nothing at this address, or it belongs to another shop.")
    with translation.override(_readers_language(request)):
        return refusal(request, 404, "not_found", _("Not found"), advice, is_framed=True)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Nothing was done. Go back, reload the page, and try again. This site needs cookies.")
    with translation.override(_readers_language(request)):
        return refusal(request, 403, "forbidden", _("That page was out of date"), advice, is_framed=True)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("The fault is ours. If you were asking for something, check whether it went through before you retry.")
    # The database may be what failed, so only what is already known chooses the language.
    member = getattr(request, "member", None)
    with translation.override(member.language if member else translation.get_language()):
        return refusal(request, 500, "server_error", _("Something went wrong"), advice)


def _readers_language(request: HttpRequest) -> str:
    user = getattr(request, "user", None)
    member = getattr(request, "member", None) or (memberships(user).first() if isinstance(user, User) else None)
    return member.language if member else translation.get_language()
