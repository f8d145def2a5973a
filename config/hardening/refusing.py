"""Saying no, as a page for people and as the API's error body for programs."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from config.hardening.front import is_for_a_page
from merchants.rest import error_response


def refusal(
    request: HttpRequest, status: int, code: str, title: StrOrPromise, advice: StrOrPromise, *, is_framed: bool = False
) -> HttpResponse:
    """A framed page has a language switch, which needs a request that is itself sound."""
    if not is_for_a_page(request):
        return error_response(status, code, str(advice))
    context = {"status_code": status, "title": title, "advice": advice}
    page = render_to_string("error.html", context, request if is_framed else None)
    return HttpResponse(page, status=status, headers={"Content-Language": translation.get_language()})


def unreadable(request: HttpRequest) -> HttpResponse:
    advice = _("The request could not be understood, so nothing was done.")
    return refusal(request, 400, "bad_request", _("That did not come through properly"), advice)
