"""The active policy and its history, which all staff may read, and the time zone."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from approvals.access import active_policy
from approvals.catalogue import VOCABULARY
from approvals.replay import Allowance, allowances
from merchants.errors import Conflict, NotFound
from merchants.money import Money
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from policy import services
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.forms.settings import TimeZoneForm
from policy.models import Draft
from policy.views import presenting

_VERSIONS_A_PAGE = 25


@require_safe
@shop_page()
def policy(request: ShopRequest) -> HttpResponse:
    version, active = services.active_version(), active_policy()
    words, left = presenting.in_words(active), allowances(active, member=request.member)
    for limit in words["limits"]:
        limit["meters"] = [_meter(one) for one in left if one.limit.id == limit["id"]]
    context = {
        "version": version,
        "is_broken": not active.currencies,
        "lines": presenting.numbered(version.source),
        "may_edit": request.member.can(Permission.SET_POLICY),
        "has_draft": Draft.objects.filter(owner=request.member).exists(),
    }
    return render(request, "policy/policy.html", context | words)


@require_safe
@shop_page()
def history(request: ShopRequest) -> HttpResponse:
    page = Paginator(services.versions().defer("source"), _VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "policy/history.html", {"page": page, "active": services.active_version()})


@require_http_methods(["GET", "HEAD", "POST"])
@shop_page(is_sensitive_to_post=True)
def version(request: ShopRequest) -> HttpResponse:
    active = services.active_version()
    shown = services.versions().filter(number=presenting.number(request.GET.get("number", str(active.number)))).first()
    if shown is None:
        raise NotFound("not_found", _("There is no such version of the policy."))
    is_overtaken = False
    if request.method == "POST":
        seen = presenting.number(request.POST.get("active", ""))
        try:
            made = services.roll_back(
                member=request.member, number=shown.number, vocabulary=VOCABULARY, edited_from=seen
            )
        except Conflict:
            is_overtaken, active = True, services.active_version()
        else:
            messages.success(request, _("Version {number} is now the active policy.").format(number=made.number))
            return redirect("policy", request.shop.pk)
    context: dict[str, Any] = {"version": shown, "active": active, "lines": presenting.numbered(shown.source)}
    try:
        compiled = compile_policy(shown.source, VOCABULARY)
    except InvalidPolicy:
        context["is_broken"] = True
    else:
        context |= presenting.in_words(compiled)
        if shown.source != active.source and request.member.can(Permission.SET_POLICY):
            context |= {"may_restore": True, **presenting.comparison(active, compiled)}
    context["is_overtaken"] = is_overtaken
    return render(request, "policy/version.html", context, status=409 if is_overtaken else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@shop_page(Permission.SET_POLICY, is_sensitive_to_post=True)
def time_zone(request: ShopRequest) -> HttpResponse:
    form = TimeZoneForm(
        request.POST if request.method == "POST" else None, initial={"time_zone": request.shop.time_zone}
    )
    if form.is_valid():
        services.change_time_zone(member=request.member, time_zone=form.cleaned_data["time_zone"])
        messages.success(request, _("The shop's time zone is now {zone}.").format(zone=request.shop.time_zone))
        return redirect("policy", request.shop.pk)
    return render(request, "policy/time_zone.html", {"form": form}, status=400 if form.is_bound else 200)


def _meter(allowance: Allowance) -> dict[str, Any]:
    amounts = (allowance.left, allowance.allowed)
    left, allowed = (one.display() if isinstance(one, Money) else str(one) for one in amounts)
    value, most = (one.minor if isinstance(one, Money) else one for one in amounts)
    whose = {
        "requester": _("For you."),
        "payee": _("For the payee who has used the most."),
        "customer": _("For the customer who has used the most."),
    }
    return {
        "left": left,
        "allowed": allowed,
        "value": value,
        "most": most or 1,
        "whose": whose.get(allowance.limit.per or ""),
        "frees_at": allowance.frees_at,
    }
