"""Finding a payment, and refunding it."""

import re
from contextlib import suppress

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from approvals.access import require_switched_on, tools_for
from approvals.areas.tracking import trackers_shown
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.payments import GetCapture
from approvals.catalogue.tracking import CreateShipmentTracking
from approvals.erased import mark_on
from approvals.presenters.payments import sales_of
from approvals.reading import read_or_look_up
from audit import chain
from merchants.errors import Invalid, NotFound
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.paging import page_of
from merchants.text import fold, storable
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection, Payment, Shipment
from paypal_gateway.search import find_payments
from paypal_gateway.search.finding import MOST_RESULTS
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.freshness import freshness, nothing_found
from paypal_gateway.views.refund_form import RefundForm

PAGE_SIZE = 25
_CAPTURE_ID = re.compile(r"(?=.*[0-9])[A-Z0-9]{17}")


@require_safe
@shop_page()
def payments(request: ShopRequest) -> HttpResponse:
    require_switched_on(READ_TOOLS["list_transactions"])
    connection, query = active_connection(), storable(request.GET.get("q", "")).strip()
    newest_first = Payment.objects.filter(connection=connection).order_by("-created_at", "-paypal_id")
    page = (
        _matching(request, connection, query)
        if query
        else page_of(newest_first, size=PAGE_SIZE, number=request.GET.get("page"))
    )
    _log_search(request, query, has_found=bool(page))
    context = {
        "query": query,
        "page": page,
        "sales": sales_of(list(page)),
        "may_be_more": bool(query) and len(page) == MOST_RESULTS,
        "remark": nothing_found(connection) if query and not page else freshness(connection),
    }
    return render(request, "paypal_gateway/payments.html", context)


@read_or_post
@shop_page()
def payment(request: ShopRequest, capture_id: str) -> HttpResponse:
    found = _payment(request, active_connection(), capture_id)
    form = RefundForm(request.POST or None, member=request.member, payment=found, files=request.FILES)
    if action := form.submit():
        return redirect(action)
    opened = {"area": "payments", "record_id": found.paypal_id}
    chain.record(request.shop.pk, "record.opened", actor=request.member.actor, data=opened)
    shipment = mirrored(Shipment, found.connection, found.paypal_id)
    context = {
        "sale": sales_of([found])[0],
        "is_erased": mark_on(found) is not None,
        "form": form,
        "trackers": trackers_shown(shipment.trackers if shipment else []),
        "may_track": any(tool.name == CreateShipmentTracking.name for tool in tools_for(request.member)),
    }
    return render(request, "paypal_gateway/payment.html", context, status=form.status)


def _log_search(request: ShopRequest, query: str, *, has_found: bool) -> None:
    """Words that found nobody are left out, or checking an erasure would store the name again."""
    tool = "find_payments" if query else "list_transactions"
    data = {"tool": tool, "arguments": {"query": chain.Personal(query)} if query and has_found else {}}
    chain.record(request.shop.pk, "tool.read", actor=request.member.actor, data=data)


def _matching(request: ShopRequest, connection: Connection, query: str) -> list[Payment]:
    found, as_an_id = find_payments(connection, query), fold(query).upper()
    if not found and _CAPTURE_ID.fullmatch(as_an_id):
        with suppress(NotFound):
            return [_payment(request, connection, as_an_id)]
    return found


def _payment(request: ShopRequest, connection: Connection, capture_id: str) -> Payment:
    if known := mirrored(Payment, connection, capture_id):
        return known
    try:
        read_or_look_up(member=request.member, tool_name=GetCapture.name, arguments={"capture_id": capture_id})
    except Invalid:
        raise NotFound("not_found", _("This shop has nothing with that id at PayPal.")) from None
    return Payment.objects.get(connection=connection, paypal_id=capture_id)
