"""What every page of a shop shares: sign-in, membership, the shop's scope and language, and refusals."""

import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, cast

from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from audit.format import sha256
from merchants.errors import Conflict, Refused
from merchants.models import Member, Shop, User
from merchants.proof import ask_again
from merchants.roles import Permission
from merchants.selectors import memberships
from merchants.services import logging_refusals
from merchants.tenancy import in_shop

P = ParamSpec("P")
_FORM_KEYS_LAST_SECONDS = 7 * 24 * 3600

read_or_post = require_http_methods(["GET", "HEAD", "POST"])


class ShopRequest(HttpRequest):
    member: Member
    shop: Shop
    htmx: HtmxDetails


def shop_page(
    needs: Permission = Permission.READ, *, is_sensitive: bool = False, is_sensitive_to_post: bool = False
) -> Callable[[Callable[Concatenate[ShopRequest, P], HttpResponseBase]], Callable[..., HttpResponseBase]]:
    """For views under /s/<shop>/. To anyone who is not a member, the shop does not exist.

    A sensitive page asks for the password or the code again, unless it was given lately. One that is sensitive only
    to post can be read without.
    """

    def decorate(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def page(plain_request: HttpRequest, shop: str, **parameters: Any) -> HttpResponseBase:
            request = cast(ShopRequest, plain_request)
            if not isinstance(request.user, User):
                # The page's script offers the sign-in itself, and keeps what was typed.
                return HttpResponse(status=401) if request.htmx else redirect_to_login(request.get_full_path())
            member = memberships(request.user).filter(shop=shop).first()
            if _was_drawn_for_another(request, member):
                return HttpResponseClientRefresh()
            if member is None:
                raise Http404
            request.member, request.shop = member, member.shop
            with in_shop(member.shop), translation.override(member.language):
                try:
                    with logging_refusals(member, operation=needs.value):
                        member.require(needs)
                    asks = is_sensitive or (is_sensitive_to_post and request.method == "POST")
                    response = (asks and ask_again(request)) or view(request, **parameters)
                except Refused as refusal:
                    response = _refused(request, refusal)
            response["Content-Language"] = member.language
            add_never_cache_headers(response)
            return response

        return page

    return decorate


def own_page(view: Callable[[HttpRequest, User], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """For views of a person's own account, which are in no shop."""

    @wraps(view)
    def page(request: HttpRequest) -> HttpResponse:
        user = request.user
        if not isinstance(user, User):
            is_by_script = getattr(request, "htmx", False)
            return HttpResponse(status=401) if is_by_script else redirect_to_login(request.get_full_path())
        member = memberships(user).first()
        language = member.language if member else user.language or translation.get_language()
        with translation.override(language):
            response = view(request, user)
        response["Content-Language"] = language
        add_never_cache_headers(response)
        return response

    return page


def posted(request: HttpRequest) -> QueryDict | None:
    """What a form is bound to. A POST with no fields still binds it."""
    return request.POST if request.method == "POST" else None


def new_form_key() -> str:
    return secrets.token_urlsafe(16)


def require_first_sending(request: HttpRequest) -> None:
    """For a form whose answer shows a secret, and so cannot redirect: a reload must not make another."""
    key = sha256(f"{request.user.pk}:{request.POST.get('form_key', '')}".encode())
    if not cache.add(f"form-sent:{key}", True, _FORM_KEYS_LAST_SECONDS):
        message = _("This was done already. What it made is shown only once, so make another if you have lost it.")
        raise Conflict("sent_already", message)


def fragments(request: HttpRequest, template: str, context: Mapping[str, Any], *, status: int = 200) -> HttpResponse:
    """An answer to htmx. Each fragment names its own place, so an answer of any other kind changes nothing."""
    response = render(request, template, context, status=status)
    response["Tillguard-Fragments"] = "1"
    return response


def unchanged() -> HttpResponse:
    return HttpResponse(status=204)


def version_of(*shown: object) -> str:
    """A page sends this back when it polls, and is redrawn only if it differs."""
    return sha256(repr(shown).encode())[:10]


def _was_drawn_for_another(request: HttpRequest, member: Member | None) -> bool:
    """After a sign-in in another tab, an open page must not act for one person under the name of another."""
    drawn_for = request.headers.get("Tillguard-Member")
    return drawn_for is not None and (member is None or drawn_for != str(member.pk))


def _refused(request: ShopRequest, refusal: Refused) -> HttpResponse:
    if request.htmx:
        return fragments(request, "components/refusal.html", {"refusal": refusal}, status=refusal.status)
    return render(request, "refused.html", {"refusal": refusal}, status=refusal.status)
