"""Freezing the shop, and lifting the freeze."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from approvals import freezing
from approvals.presenters.history import events_of
from approvals.presenters.inboxes import INBOXES
from approvals.recovery.gaps import open_restore
from audit.selectors import entries
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.roles import Permission


@read_or_post
@shop_page()
def freeze(request: ShopRequest) -> HttpResponse:
    if request.method == "POST":
        freezing.freeze(member=request.member)
        return redirect("freeze", request.shop.pk)
    context = {
        "events": events_of(entries(request.shop.pk).filter(type__in=["shop.frozen", "shop.unfrozen"]).reverse()[:1]),
        "unreleased": INBOXES["release"]().count(),
        "restore": open_restore(),
        "may_freeze": request.member.can(Permission.APPROVE),
        "may_lift": request.member.can(Permission.MANAGE),
    }
    return render(request, "approvals/freeze.html", context)


@sensitive_post_parameters("proof")
@require_POST
@shop_page(Permission.MANAGE, is_sensitive=True)
def lift(request: ShopRequest) -> HttpResponse:
    freezing.lift_freeze(member=request.member)
    messages.success(request, _("The freeze has been lifted. What it stopped waits for a manager to release it."))
    return redirect("approvals", request.shop.pk)
