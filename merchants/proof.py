"""Asking a signed-in person to show again that it is they."""

import time
from collections import Counter
from collections.abc import Iterable
from typing import cast
from urllib.parse import urlencode

from allauth.core import ratelimit
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from merchants import second_factor
from merchants.errors import Busy, NotAllowed, Refused
from merchants.models import Member, Shop, User
from merchants.money import Money
from merchants.sign_ins import PROVED_AT, note_proof, record_failure
from merchants.text import is_storable

LASTS_SECONDS = 600
# Round sums of the order of 500 US dollars. They are defaults, not rates: nothing is converted with them.
_LARGE_BY_DEFAULT = {
    2_000: "BRL ILS MYR PLN",
    4_000: "CNY DKK HKD",
    5_000: "NOK SEK",
    10_000: "CZK MXN",
    15_000: "THB TWD",
    30_000: "PHP",
    75_000: "JPY",
    175_000: "HUF",
}
_LARGE_ELSEWHERE = 500


def ask_again(request: HttpRequest) -> HttpResponse | None:
    """The answer that asks, or None when they have shown it lately. Call it before the view changes anything.

    What was posted is not stored. It stays in the browser, which sends it again once the proof is given.
    """
    if is_proven(request):
        return None
    user = cast(User, request.user)
    if getattr(request, "htmx", False):
        return question(request, user)
    if request.method != "POST":
        return redirect(proof_url(request.get_full_path()))
    if "proof" not in request.POST:
        return question(request, user)
    try:
        check(request, user, request.POST["proof"])
    except Refused as refusal:
        return question(request, user, refusal=refusal)
    return None


def is_proven(request: HttpRequest) -> bool:
    """The demo's people have no password and no code, and so are never asked."""
    user = cast(User, request.user)
    has_shown_lately = 0 <= time.time() - request.session.get(PROVED_AT, 0) < LASTS_SECONDS
    return has_shown_lately or not (user.has_usable_password() or has_second_factor(user))


def proof_url(next_path: str) -> str:
    return f"{reverse('account_reauthenticate')}?{urlencode({'next': next_path})}"


def check(request: HttpRequest, user: User, given: str) -> None:
    """Takes the password or a code. Its limit is the person's own, so a stranger cannot use it up."""
    if not ratelimit.consume(request, action="reauthenticate", user=user):
        raise Busy("too_many_tries", _("Too many wrong passwords. Wait five minutes, and try again."))
    if not (is_storable(given) and (user.check_password(given) or second_factor.accepts(user, given))):
        record_failure(user, code="asked_again")
        with_code = _("That is neither your password nor a current code.")
        raise NotAllowed("wrong_password", with_code if has_second_factor(user) else _("That is not your password."))
    ratelimit.clear(request, action="reauthenticate", user=user)
    note_proof(request)


def question(request: HttpRequest, user: User, *, refusal: Refused | None = None, status: int = 403) -> HttpResponse:
    """A dialog for htmx, and otherwise a page that holds what was posted, except its secrets."""
    posted = ((name, value) for name, values in request.POST.lists() for value in values)
    # A view names its secrets with `sensitive_post_parameters`. Whoever is asked may not be the one who typed them.
    secrets = set(getattr(request, "sensitive_post_parameters", ())) - {"proof"}
    context = {
        "refusal": refusal,
        "takes_a_code": has_second_factor(user),
        "kept": [(name, value) for name, value in posted if name not in {"proof", "csrfmiddlewaretoken", *secrets}],
        "drops_a_secret": any(map(request.POST.get, secrets)),
    }
    status = refusal.status if refusal else status
    if not getattr(request, "htmx", False):
        return render(request, "account/proof.html", context, status=status)
    response = render(request, "account/proof_dialog.html", context, status=status)
    response["Tillguard-Fragments"] = response["Tillguard-Proof"] = "1"
    return response


def has_second_factor(user: User) -> bool:
    return second_factor.apps().filter(user=user).exists()


def lacks_second_factor(member: Member) -> bool:
    return member.shop.requires_second_factor and not has_second_factor(member.user)


def require_second_factor(member: Member) -> None:
    """Of someone who is about to approve or release, by page or by token."""
    if lacks_second_factor(member):
        message = _("This shop asks approvers for a second factor. Set one up on your Security page, then try again.")
        raise NotAllowed("second_factor_required", message)


def large_amount(shop: Shop, currency: str) -> Money:
    if currency in shop.large_amounts:
        return Money(shop.large_amounts[currency], currency)
    usual = (amount for amount, currencies in _LARGE_BY_DEFAULT.items() if currency in currencies.split())
    return Money.parse(str(next(usual, _LARGE_ELSEWHERE)), currency)


def is_large(shop: Shop, amounts: Iterable[Money]) -> bool:
    """Whether they add up, in any one currency, to what the shop calls large."""
    totals: Counter[str] = Counter()
    for amount in amounts:
        totals[amount.currency] += amount.minor
    return any(total >= large_amount(shop, currency).minor for currency, total in totals.items())
