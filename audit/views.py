"""The log: reading it, verifying it, and taking it away."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_safe

from approvals.catalogue import sentence_of
from approvals.daily.nudging import download_checkpoint
from approvals.presenters.history import events_of
from approvals.presenters.log_filters import LogFilters
from approvals.selectors import fresh
from audit.checkpoints import file_name
from audit.downloads import jsonl_download, table_download
from audit.exports import TableFormat
from audit.models import Verification
from audit.periods import BadPeriod, read_period
from audit.search import Found, find
from audit.selectors import entries
from merchants.errors import Invalid
from merchants.log_verification import verify_log
from merchants.pages import ShopRequest, fragments, read_or_post, shop_page
from merchants.roles import Permission

PAGE_SIZE = 40
_TIMELINE_SIZE = 100
_FAULTS = {
    "unreadable": _("It is not a log entry."),
    "out_of_place": _("It is missing, or another entry stands in its place."),
    "altered": _("It was changed after it was written."),
    "bad_key_change": _("It was changed after it was written."),
    "cut": _("It is missing: the log ends before it."),
}


@read_or_post
@shop_page()
def log(request: ShopRequest) -> HttpResponse:
    """A POST is the Verify button, and htmx asks how far a long verification has come."""
    if request.method == "POST":
        verify_log(request.shop)
    if request.htmx:
        return fragments(request, "audit/verification.html", _verification(request))
    filters, start = LogFilters(request.GET, shop=request.shop), _start(request)
    found = find(request.shop.pk, filters.wanted, start=start, count=PAGE_SIZE) if filters.is_valid() else Found([])
    context = {
        "filters": filters,
        "query": urlencode(filters.in_use),
        "is_narrowed": bool(filters.in_use.keys() - {"paypal_id"}),
        "period": urlencode(filters.wanted.period.days) if filters.is_valid() else "",
        "events": events_of(entries(request.shop.pk).filter(seq__in=found.numbers).reverse()),
        "is_newest": start is None,
        "older": found.older,
        "stopped_short": found.older and len(found.numbers) < PAGE_SIZE,
        "may_export": request.member.can(Permission.EXPORT),
    }
    return render(request, "audit/log.html", context | _verification(request), status=400 if filters.errors else 200)


@require_safe
@shop_page()
def timeline(request: ShopRequest, action_id: UUID) -> HttpResponse:
    action = fresh(action_id)
    own = entries(request.shop.pk).filter(subject=str(action.pk), seq__gte=_start(request) or 0)
    events = events_of(own[: _TIMELINE_SIZE + 1])
    context = {
        "action": action,
        "sentence": sentence_of(action),
        "events": events[:_TIMELINE_SIZE],
        "later": events[_TIMELINE_SIZE].seq if events[_TIMELINE_SIZE:] else 0,
    }
    return render(request, "audit/timeline.html", context)


@require_GET
@shop_page(Permission.EXPORT)
def export_jsonl(request: ShopRequest) -> StreamingHttpResponse:
    return jsonl_download(shop_id=request.shop.pk, actor=request.member.actor)


@require_GET
@shop_page(Permission.EXPORT)
def export_table(request: ShopRequest, file_format: TableFormat) -> StreamingHttpResponse:
    try:
        period = read_period(request.GET, zone=request.shop.zone)
    except BadPeriod as problem:
        raise Invalid("invalid_period", str(problem)) from None
    return table_download(shop_id=request.shop.pk, actor=request.member.actor, period=period, file_format=file_format)


@require_GET
@shop_page(Permission.EXPORT)
def checkpoint(request: ShopRequest) -> JsonResponse:
    signed = download_checkpoint(request.member)
    disposition = content_disposition_header(as_attachment=True, filename=file_name(signed))
    return JsonResponse(signed, headers={"Content-Disposition": disposition})


def _start(request: ShopRequest) -> int | None:
    """Pages start from an entry's number, so that they hold still while the log grows."""
    text = request.GET.get("entry", "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def _verification(request: ShopRequest) -> dict[str, Any]:
    latest = Verification.objects.filter(shop_id=request.shop.pk).first()
    return {"verification": latest, "fault": _FAULTS.get(latest.fault, "") if latest else ""}
