"""A form that is sent again, because its answer was lost, is carried out once. static/js/forms.js is the other half."""

from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import translation
from django.utils.translation import gettext as _

from audit.format import sha256
from config.hardening.front import Handler, is_for_a_page
from config.hardening.refusing import refusal
from merchants.models import User
from merchants.selectors import memberships

_FIELD = "sending"
_ANSWERED_COOKIE = "answered"
_UNDER_WAY = "under way"
# After this a sending whose process died may be tried again.
_UNDER_WAY_SECONDS = 120
_DONE_SECONDS = 24 * 3600


def middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        is_a_form = request.method == "POST" and is_for_a_page(request)
        if not (is_a_form and isinstance(request.user, User) and (sending := request.POST.get(_FIELD))):
            return get_response(request)
        key = f"sending:{sha256(repr((request.user.pk, request.get_full_path(), sending)).encode())}"
        if cache.add(key, _UNDER_WAY, _UNDER_WAY_SECONDS):
            response = get_response(request)
            _remember(key, response)
        else:
            response = _answer_again(request, request.user, cache.get(key, _UNDER_WAY))
        if response.status_code < 400:
            # It tells the next page that the browser's copy of the text is needed no longer.
            response.set_cookie(_ANSWERED_COOKIE, "1", secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
        return response

    return handle


def _remember(key: str, response: HttpResponseBase) -> None:
    """A form that was carried out answers with a redirect. After a refusal or a preview it may be sent again."""
    if isinstance(response, HttpResponseRedirect):
        cache.set(key, response.url, _DONE_SECONDS)
    else:
        cache.delete(key)


def _answer_again(request: HttpRequest, user: User, outcome: str) -> HttpResponse:
    member = memberships(user).first()
    with translation.override(member.language if member else translation.get_language()):
        if outcome == _UNDER_WAY:
            advice = _("It arrived the first time, and will count once. Reload this page in a moment.")
            return refusal(request, 409, "under_way", _("That is still under way"), advice)
        messages.info(request, _("That had arrived the first time, so it was not done again."))
    return HttpResponseRedirect(outcome)
