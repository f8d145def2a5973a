"""What a batch's card leads to: all of its items, and paying those that failed."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from approvals.access import require_switched_on
from approvals.catalogue import WRITE_TOOLS, is_readable, sentence_of
from approvals.catalogue.payouts import CreatePayout
from approvals.catalogue.payouts.retrying import retry_of
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from approvals.presenters.payouts import items_of
from approvals.selectors import seen_by
from audit import chain
from merchants.pages import ShopRequest, shop_page
from merchants.services import logging_refusals

PAGE_SIZE = 100


@require_safe
@shop_page()
def items(request: ShopRequest, action_id: UUID) -> HttpResponse:
    batch = _batch(request, action_id)
    page = Paginator(items_of(batch), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"action": batch, "sentence": sentence_of(batch), "page": page}
    return render(request, "areas/payouts/all.html", context)


@require_POST
@shop_page()
def pay_again(request: ShopRequest, action_id: UUID) -> HttpResponse:
    """A second tap, by anyone, leads to the request that the first one made."""
    tool = WRITE_TOOLS[CreatePayout.name]
    with logging_refusals(request.member, operation="propose"):
        request.member.require(tool.permission)
        require_switched_on(tool)
    with chain.locked(request.shop.pk):
        batch = _batch(request, action_id)
        retry = retry_of(batch)
        if retry is None or not retry.items:
            return redirect((retry and retry.latest) or batch)
        proposal = propose(
            member=request.member,
            tool_name=tool.name,
            arguments=batch.arguments | {"items": retry.items},
            idempotency_key=retry.key,
            origin=Origin(channel=Channel.FORM),
        )
    return redirect(proposal.action)


def _batch(request: ShopRequest, action_id: UUID) -> Action:
    action = seen_by(request.member, action_id)
    if action.tool != CreatePayout.name or not is_readable(action):
        raise Http404
    return action
