"""The page on which an owner finds a customer, sees what would go, and erases it."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters

from approvals.catalogue import sentence_of
from config.erasure.customers import MOST_FOUND, find_customers
from config.erasure.erasing import erase_customer, plan_erasure
from config.erasure.plans import Plan
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.roles import Permission
from merchants.text import storable, without_marks
from paypal_gateway.models import Dispute, Invoice, Subscription

_LONGEST_QUERY = 254
_OPEN: dict[Any, tuple[str, Any]] = {
    Dispute: ("disputes", gettext_lazy("An open dispute")),
    Invoice: ("invoices", gettext_lazy("An unpaid invoice")),
    Subscription: ("subscriptions", gettext_lazy("A subscription that has not ended")),
}


@sensitive_post_parameters("proof")
@read_or_post
@shop_page(Permission.MANAGE, is_sensitive_to_post=True)
def erasure(request: ShopRequest) -> HttpResponse:
    given = request.POST if request.method == "POST" else request.GET
    query, record_id, address = (
        without_marks(storable(given.get(name, ""))).strip()[:_LONGEST_QUERY] for name in ("q", "record", "address")
    )
    if request.method == "POST":
        if erase_customer(member=request.member, record_id=record_id, address=address).has_leftovers:
            messages.info(request, _("Erased, except for what has to wait. Erase them again when that has ended."))
        else:
            messages.success(request, _("The customer has been erased."))
        return redirect("erasure", request.shop.pk)
    if record_id or address:
        plan = plan_erasure(member=request.member, record_id=record_id, address=address)
        context = {"plan": plan, "waiting": _waiting(plan), "record_id": record_id, "address": address}
        return render(request, "erasure/plan.html", context)
    found = find_customers(query) if query else []
    links = [urlencode({"record": one.record_id} if one.record_id else {"address": one.address}) for one in found]
    shown = list(zip(found, links, strict=True))[:MOST_FOUND]
    return render(request, "erasure/find.html", {"query": query, "found": shown, "has_more": len(found) > MOST_FOUND})


def _waiting(plan: Plan) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {"sentence": sentence_of(one), "detail": one.get_state_display(), "url": one.get_absolute_url()}
        for one in plan.open_actions
    ]
    for record in plan.open_records:
        area, label = _OPEN[type(record)]
        url = reverse("record", args=[record.shop_id, area, record.paypal_id])
        rows.append({"label": label, "detail": record.paypal_id, "url": url})
    return rows
