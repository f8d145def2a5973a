"""The form of any write tool."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from agent.tool_form import ToolForm
from approvals.access import require_switched_on
from approvals.catalogue import WRITE_TOOLS
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.services import logging_refusals


@read_or_post
@shop_page()
def ask(request: ShopRequest, tool: str) -> HttpResponse:
    if tool not in WRITE_TOOLS:
        raise Http404
    declared = WRITE_TOOLS[tool]
    with logging_refusals(request.member, operation="propose"):
        request.member.require(declared.permission)
        require_switched_on(declared)
    # Text that is too long or too personal for an address is posted, to fill the form in and no more.
    is_prefill = "prefill" in request.POST
    form = ToolForm(
        None if is_prefill else request.POST or None,
        tool=declared,
        member=request.member,
        files=request.FILES,
        initial=(request.POST if is_prefill else request.GET).dict(),
    )
    if action := form.submit():
        return redirect(action)
    return render(request, "approvals/ask.html", {"form": form}, status=form.status)
