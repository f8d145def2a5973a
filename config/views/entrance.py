"""Getting in, and getting to the right page."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from approvals.people import may_decide
from approvals.presenters.inboxes import INBOXES
from config.sample.shops import sample_members
from config.starting.checklist import next_step
from config.starting.first_link import awaits_first_owner
from merchants.models import User
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from merchants.selectors import memberships
from merchants.sign_ins import sign_in


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        if awaits_first_owner() and not settings.OPEN_SIGN_UP:
            return render(request, "setup/no_owner.html", {"is_front_door": True})
        return redirect("account_login")
    member = memberships(request.user).first()
    return redirect("shop", member.shop_id) if member else render(request, "account/no_shop.html")


@require_safe
@shop_page()
def shop(request: ShopRequest) -> HttpResponse:
    member = request.member
    if may_decide(member) and INBOXES["approval"]().exists():
        return redirect("approvals", request.shop.pk)
    if next_step(member):
        return redirect("setup", request.shop.pk)
    return redirect("chat" if member.can(Permission.ASK) else "audit", request.shop.pk)


@require_POST
def demo_sign_in(request: HttpRequest) -> HttpResponse:
    offered = {member.user.email: member for member in sample_members()} if settings.DEMO else {}
    member = offered.get(request.POST.get("email", ""))
    if member is None:
        raise Http404
    sign_in(request, member.user)
    front_door, wanted = reverse("shop", args=[member.shop_id]), request.POST.get("next", "")
    return redirect(wanted if wanted.startswith(front_door) and wanted.isprintable() else front_door)
