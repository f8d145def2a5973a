"""The active policy or mandate and its history, which all staff may read, and the time zone."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from approvals.access import policy_of
from approvals.catalogue import VOCABULARY
from approvals.presenters.budgets import meter_of
from approvals.replay.allowances import allowances, own_allowances
from merchants.errors import Conflict
from merchants.pages import ShopRequest, posted, read_or_post, shop_page
from merchants.roles import Permission
from policy import services
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.forms.settings import TimeZoneForm
from policy.models import Draft
from policy.views import presenting
from policy.views.subjects import Subject, subject_page

_VERSIONS_A_PAGE = 25


@require_safe
@subject_page()
def policy(subject: Subject) -> HttpResponse:
    member, agent, version = subject.request.member, subject.agent, subject.active
    active = policy_of(version)
    words = presenting.in_words(active, is_mandate=subject.is_mandate, with_warnings=subject.is_mandate)
    left = own_allowances(active, agent) if agent else allowances(active, member=member)
    for limit in words["limits"]:
        limit["meters"] = [meter_of(one, is_the_readers=not agent) for one in left if one.limit.id == limit["id"]]
    context = {
        "version": version,
        "is_broken": not active.currencies,
        "lines": presenting.numbered(version.source),
        "may_edit": subject.may_edit,
        "has_draft": Draft.objects.filter(owner=member, agent=agent).exists(),
    }
    return subject.page("policy", context | words)


@require_safe
@subject_page()
def history(subject: Subject) -> HttpResponse:
    pages = Paginator(services.versions(subject.agent).defer("source"), _VERSIONS_A_PAGE)
    return subject.page("history", {"page": pages.get_page(subject.request.GET.get("page")), "active": subject.active})


@read_or_post
@subject_page(is_sensitive_to_post=True)
def version(subject: Subject) -> HttpResponse:
    request, agent, active = subject.request, subject.agent, subject.active
    shown = services.numbered(presenting.number(request.GET.get("number", str(active.number))), agent)
    is_overtaken = False
    if request.method == "POST":
        seen = presenting.number(request.POST.get("active", ""))
        try:
            made = services.roll_back(
                member=request.member, agent=agent, number=shown.number, vocabulary=VOCABULARY, edited_from=seen
            )
        except Conflict:
            services.require_editable(agent)
            is_overtaken, active = True, services.in_force(agent)
        else:
            messages.success(request, subject.now_active(made))
            return redirect(subject.url("policy"))
    context: dict[str, Any] = {"version": shown, "active": active, "lines": presenting.numbered(shown.source)}
    try:
        compiled = compile_policy(shown.source, VOCABULARY)
    except InvalidPolicy:
        context["is_broken"] = True
    else:
        context |= presenting.in_words(compiled, is_mandate=subject.is_mandate)
        if shown.source != active.source and subject.may_edit:
            context |= {"may_restore": True, **presenting.comparison(active, compiled)}
    context["is_overtaken"] = is_overtaken
    return subject.page("version", context, status=409 if is_overtaken else 200)


@read_or_post
@shop_page(Permission.SET_POLICY, is_sensitive_to_post=True)
def time_zone(request: ShopRequest) -> HttpResponse:
    form = TimeZoneForm(posted(request), initial={"time_zone": request.shop.time_zone})
    if form.is_valid():
        services.change_time_zone(member=request.member, time_zone=form.cleaned_data["time_zone"])
        messages.success(request, _("The shop's time zone is now {zone}.").format(zone=request.shop.time_zone))
        return redirect("policy", request.shop.pk)
    return render(request, "policy/time_zone.html", {"form": form}, status=400 if form.is_bound else 200)
