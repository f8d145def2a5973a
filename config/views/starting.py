"""Opening a shop: by the first owner's link, or by open sign-up."""

from collections.abc import Callable

from allauth.core import ratelimit
from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from config.shops import open_own_shop, require_room_for_a_shop
from config.starting import first_link
from config.starting.forms import NewOwnerForm, NewShopForm
from merchants.accounts import create_account
from merchants.errors import Busy, Refused
from merchants.links import hash_of
from merchants.models import User
from merchants.pages import posted, read_or_post
from merchants.sign_ins import sign_in

_LINK = "first_run_link"


@require_safe
@never_cache
def first_run_link(request: HttpRequest, secret: str) -> HttpResponse:
    """The secret leaves the address bar before any page is drawn, so no Referer can carry it."""
    digest = hash_of(secret)
    if first_link.is_good(digest):
        request.session[_LINK] = digest
        response: HttpResponse = redirect("first_run")
    else:
        response = _dead_link(request)
    response["Referrer-Policy"] = "no-referrer" if response.status_code == 302 else "strict-origin"
    return response


@read_or_post
@sensitive_post_parameters("password")
@never_cache
def first_run(request: HttpRequest) -> HttpResponse:
    digest = request.session.get(_LINK, "")
    if not first_link.is_good(digest):
        # Such as after a double tap, of which the first made the shop.
        return redirect("home") if request.user.is_authenticated else _dead_link(request)
    return _opening(request, owner=None, admit=lambda: first_link.use_up(digest), is_first=True)


@read_or_post
@sensitive_post_parameters("password")
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    owner = request.user if isinstance(request.user, User) else None
    # Counted outside the transaction, so that a refused try counts too.
    may_try = request.method != "POST" or ratelimit.consume(request, action="signup")

    def admit() -> None:
        if not may_try:
            raise Busy("too_many_tries", _("Too many tries. Wait a minute, and try again."))
        require_room_for_a_shop(owner)

    return _opening(request, owner=owner, admit=admit, is_first=False)


def _opening(request: HttpRequest, *, owner: User | None, admit: Callable[[], None], is_first: bool) -> HttpResponse:
    form = (NewShopForm if owner else NewOwnerForm)(posted(request))
    status = 400 if form.is_bound else 200
    if form.is_valid():
        given = form.cleaned_data
        try:
            with transaction.atomic():
                admit()
                member = open_own_shop(
                    user=owner or create_account(email=given["email"], name=given["name"], password=given["password"]),
                    name=given["shop_name"],
                    language=translation.get_language(),
                    guessed_zone=given["time_zone"],
                )
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
        else:
            if owner is None:
                sign_in(request, member.user)
            return redirect("setup", member.shop_id)
    return render(request, "setup/open_shop.html", {"form": form, "is_first": is_first, "owner": owner}, status=status)


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "setup/no_owner.html", {"has_an_owner": first_link.has_an_owner()}, status=404)
