"""The pages on which an owner connects PayPal."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from config.connecting import asking
from config.connecting.forms import KeysForm, LiveKeysForm, SecretForm
from config.connecting.standing import standing
from config.connecting.switching import unsent
from merchants.errors import Refused
from merchants.forms import PageForm
from merchants.pages import ShopRequest, fragments, posted, read_or_post, shop_page, unchanged
from merchants.proof import has_second_factor
from merchants.roles import Permission
from paypal_gateway.connections import active_connection, current_connection
from paypal_gateway.models import Environment, Trial


@read_or_post
@shop_page(Permission.MANAGE)
def connection(request: ShopRequest) -> HttpResponse:
    if request.method == "POST":
        asking.ask_to_test(member=request.member)
        return redirect("connection", request.shop.pk)
    return render(request, "setup/connection.html", {"standing": standing()})


@require_safe
@shop_page(Permission.MANAGE)
def progress(request: ShopRequest) -> HttpResponse:
    now = standing()
    if request.GET.get("seen") == now.version:
        return unchanged()
    if request.GET.get("connection", "") != str(now.connection.pk if now.connection else ""):
        return HttpResponseClientRefresh()
    return fragments(request, "setup/connection_changed.html", {"standing": now})


@read_or_post
@sensitive_post_parameters("secret")
@shop_page(Permission.MANAGE, is_sensitive=True)
def keys(request: ShopRequest, *, is_live: bool = False) -> HttpResponse:
    kind = LiveKeysForm if is_live else KeysForm
    # After a failed test, only the secret has to be pasted again.
    earlier = Trial.objects.filter(environment=kind.environment).values("client_id", "web_store").first()
    form = kind(posted(request), initial=dict(earlier or {}))

    def ask() -> None:
        given = {name: form.cleaned_data[name] for name in ("client_id", "secret", "web_store")}
        asking.ask_to_connect(member=request.member, environment=kind.environment, **given)

    context = {
        "is_live": is_live,
        "host_allows_live": settings.ALLOW_LIVE,
        "has_second_factor": has_second_factor(request.member.user),
    }
    return _asking(request, "setup/keys.html", form, ask, context)


@read_or_post
@sensitive_post_parameters("secret")
@shop_page(Permission.MANAGE, is_sensitive=True)
def secret(request: ShopRequest) -> HttpResponse:
    if active_connection().environment == Environment.SIMULATOR:
        return redirect("connection", request.shop.pk)
    form = SecretForm(posted(request))

    def ask() -> None:
        asking.ask_to_replace_secret(member=request.member, secret=form.cleaned_data["secret"])

    return _asking(request, "setup/secret.html", form, ask, {})


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def practise(request: ShopRequest) -> HttpResponse:
    form = PageForm(posted(request))
    return _asking(request, "setup/practise.html", form, lambda: asking.ask_to_practise(member=request.member), {})


def _asking(
    request: ShopRequest, template: str, form: PageForm, ask: Callable[[], None], context: dict[str, Any]
) -> HttpResponse:
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            ask()
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
        else:
            return redirect("connection", request.shop.pk)
    shown = {"form": form, "connection": current_connection(), "unsent": unsent().count()}
    return render(request, template, context | shown, status=status)
