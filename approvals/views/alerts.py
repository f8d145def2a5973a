"""The owner's page of the chats that alerts are posted to."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from approvals.alerts import chats
from approvals.alerts.phrases import TEST
from merchants.chat_addresses import LONGEST, allowed_services
from merchants.errors import Refused
from merchants.forms import PageForm
from merchants.models import Destination, Post
from merchants.pages import ShopRequest, fragments, posted, read_or_post, shop_page, unchanged, version_of
from merchants.roles import Permission


class ChatForm(PageForm):
    label = forms.CharField(
        label=_("A name for the chat"),
        max_length=Destination.LONGEST_LABEL,
        widget=forms.TextInput(attrs={"dir": "auto"}),
    )
    url = forms.CharField(
        label=_("The chat's address"),
        help_text=_("It is sealed as soon as it arrives, and never shown again."),
        max_length=LONGEST,
        widget=forms.PasswordInput(attrs={"dir": "ltr", "autocomplete": "new-password"}),
    )
    language = forms.ChoiceField(label=_("Language of the messages"), choices=settings.LANGUAGES)


@sensitive_post_parameters("url", "proof")
@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def alerts(request: ShopRequest) -> HttpResponse:
    form = ChatForm(posted(request), initial={"language": request.shop.language})
    status = 400 if form.is_bound else 200
    if form.is_valid():
        try:
            chats.add_chat(member=request.member, **form.cleaned_data)
            return redirect("alerts", request.shop.pk)
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
    context = {"form": form, "services": allowed_services(), "sends_mail": settings.SENDS_MAIL} | _listing()
    return render(request, "alerts/alerts.html", context, status=status)


@require_safe
@shop_page(Permission.MANAGE)
def progress(request: ShopRequest) -> HttpResponse:
    listing = _listing()
    if not request.htmx:
        return redirect("alerts", request.shop.pk)
    if request.GET.get("seen") == listing["version"]:
        return unchanged()
    return fragments(request, "alerts/chats.html", listing)


@require_POST
@shop_page(Permission.MANAGE)
def test(request: ShopRequest, chat_id: int) -> HttpResponse:
    chats.send_test(member=request.member, chat_id=chat_id)
    return redirect("alerts", request.shop.pk)


@require_POST
@shop_page(Permission.MANAGE, is_sensitive=True)
def set_language(request: ShopRequest, chat_id: int) -> HttpResponse:
    chats.set_language(member=request.member, chat_id=chat_id, language=request.POST.get("language", ""))
    messages.success(request, _("The chat's language is saved."))
    return redirect("alerts", request.shop.pk)


@require_POST
@shop_page(Permission.MANAGE, is_sensitive=True)
def remove(request: ShopRequest, chat_id: int) -> HttpResponse:
    chats.remove_chat(member=request.member, chat_id=chat_id)
    messages.success(request, _("The chat is removed."))
    return redirect("alerts", request.shop.pk)


def _listing() -> dict[str, Any]:
    tests = Post.objects.filter(destination=OuterRef("pk"), message__phrase=TEST.key)
    shown = ("pk", "label", "service", "language", "health", "problem", "tried_at", "is_being_tested")
    rows = list(Destination.objects.annotate(is_being_tested=Exists(tests)).values(*shown))
    return {
        "chats": [row | {"health_label": Destination.Health(row["health"]).label} for row in rows],
        "is_testing": any(row["is_being_tested"] for row in rows),
        "languages": settings.LANGUAGES,
        "version": version_of(rows),
    }
