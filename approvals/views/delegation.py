"""Naming a delegate, and seeing who stands in for whom."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from approvals.delegating import delegate, end_delegation, may_end, possible_delegates
from merchants.delegations import running
from merchants.errors import Refused
from merchants.forms import PageForm
from merchants.models import Member
from merchants.pages import ShopRequest, posted, read_or_post, shop_page
from merchants.proof import ask_again
from merchants.roles import Permission

_USUAL = timedelta(days=7)


class DelegationForm(PageForm):
    delegate = forms.CharField(label=_("Who decides for you"), widget=forms.Select)
    until = forms.DateTimeField(
        label=_("Until"),
        help_text=_("In the shop's time zone, and within 60 days."),
        widget=forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )

    def __init__(self, data: Any, *, candidates: list[Member]) -> None:
        super().__init__(data, initial={"until": (timezone.localtime() + _USUAL).replace(minute=0)})
        choices = [(one.user.email, f"{one.name} · {one.get_role_display()}") for one in candidates]
        self.fields["delegate"].widget.choices = [("", _("Choose…")), *choices]


@sensitive_post_parameters("proof")
@read_or_post
@shop_page()
def delegation(request: ShopRequest) -> HttpResponse:
    member, status = request.member, 200
    candidates = possible_delegates(member)
    form = DelegationForm(posted(request), candidates=candidates)
    if form.is_bound:
        member.require(Permission.APPROVE)
        if asking := ask_again(request):
            return asking
        try:
            if form.is_valid():
                delegate(member=member, to=form.cleaned_data["delegate"], until=form.cleaned_data["until"])
                return redirect("delegation", request.shop.pk)
            status = 400
        except Refused as refusal:
            form.add_refusal(refusal)
            status = refusal.status
    current = [one for one in running() if one.is_honoured]
    is_in_one = any(member.pk in {one.delegator_id, one.delegate_id} for one in current)
    context = {
        "delegations": [(one, may_end(one, member)) for one in current],
        "form": form,
        "may_delegate": member.can(Permission.APPROVE) and (form.is_bound or not is_in_one),
        "has_candidates": bool(candidates),
    }
    return render(request, "approvals/delegation.html", context, status=status)


@require_POST
@shop_page()
def end(request: ShopRequest, delegation_id: int) -> HttpResponse:
    end_delegation(member=request.member, delegation_id=delegation_id)
    messages.success(request, _("The delegation has ended."))
    return redirect("delegation", request.shop.pk)
