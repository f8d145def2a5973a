"""A person's own things: their language and their notifications."""

from django import forms
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views import i18n
from django.views.decorators.http import require_POST

from approvals.alerts.news import endings_of
from merchants.models import Notification, User
from merchants.notifications import mark_read
from merchants.pages import ShopRequest, fragments, read_or_post, shop_page
from merchants.paging import page_of

PAGE_SIZE = 30


class ReadForm(forms.Form):
    up_to = forms.IntegerField(min_value=1)


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language")
    if language not in dict(settings.LANGUAGES):
        raise BadRequest
    if isinstance(request.user, User):
        User.objects.filter(pk=request.user.pk).update(language=language)
    return i18n.set_language(request)


@read_or_post
@shop_page()
def notifications(request: ShopRequest) -> HttpResponse:
    if request.method == "POST":
        return _mark_read(request)
    newest_first = Notification.objects.filter(member=request.member).order_by("-pk")
    page = page_of(newest_first, size=PAGE_SIZE, number=request.GET.get("page"))
    newest_unread = next((one for one in page if one.read_at is None), None)
    endings = endings_of(page)
    context = {"page": page, "rows": [(one, endings.get(one.pk)) for one in page], "newest_unread": newest_unread}
    return render(request, "merchants/notifications.html", context)


def _mark_read(request: ShopRequest) -> HttpResponse:
    form = ReadForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    mark_read(member=request.member, up_to=form.cleaned_data["up_to"])
    if request.htmx:
        return fragments(request, "merchants/mark_read.html", {})
    return redirect("notifications", request.shop.pk)
