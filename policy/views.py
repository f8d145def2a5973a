"""Reading the policy, and changing it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from approvals.catalogue import VOCABULARY
from merchants.errors import Conflict, Invalid
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from policy.forms import PolicyForm
from policy.services import activate, active_version


@require_safe
@shop_page()
def policy(request: ShopRequest) -> HttpResponse:
    version = active_version()
    context = {
        "version": version,
        "lines": [(line, line.lstrip().startswith("#")) for line in version.source.rstrip().split("\n")],
        "may_edit": request.member.can(Permission.SET_POLICY),
    }
    return render(request, "policy/policy.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@shop_page(Permission.SET_POLICY)
def edit(request: ShopRequest) -> HttpResponse:
    active = active_version()
    form = PolicyForm(request.POST or None, initial={"source": active.source, "edited_from": active.number})
    problems, status = [], 400 if form.is_bound else 200
    if form.is_valid():
        source = form.cleaned_data["source"]
        try:
            version = activate(
                member=request.member,
                source=source,
                vocabulary=VOCABULARY,
                edited_from=form.cleaned_data["edited_from"],
            )
        except Conflict as refusal:
            form.add_refusal(refusal)
            form.rebase(refusal.details["version"])
            status = refusal.status
        except Invalid as refusal:
            problems = _with_their_lines(refusal.details["errors"], source)
        else:
            messages.success(request, _("Version {number} is now the active policy.").format(number=version.number))
            return redirect("policy", request.shop.pk)
    context = {"form": form, "problems": problems}
    return render(request, "policy/edit.html", context, status=status)


def _with_their_lines(problems: list[dict[str, Any]], source: str) -> list[dict[str, Any]]:
    lines = dict(enumerate(source.split("\n"), start=1))
    return [problem | {"text": lines.get(problem["line"], "").strip()} for problem in problems]
