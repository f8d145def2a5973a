"""The log: reading it, verifying it, and taking it away."""

from typing import Any

from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods

from approvals.presenters.history import events_of
from audit import exports
from audit.downloads import csv_download, jsonl_download
from audit.selectors import entries, verify_chain
from audit.verifier import Unsound
from merchants.pages import ShopRequest, fragments, shop_page
from merchants.roles import Permission

PAGE_SIZE = 40
_FAULTS = {
    "unreadable": _("It is not a log entry."),
    "out_of_place": _("It is missing, or another entry stands in its place."),
    "altered": _("It was changed after it was written."),
    "cut": _("It is missing: the log ends before it."),
}


@require_http_methods(["GET", "HEAD", "POST"])
@shop_page()
def log(request: ShopRequest) -> HttpResponse:
    """A POST is the Verify button."""
    verification = _verify(request.shop.pk) if request.method == "POST" else {}
    if verification and request.htmx:
        return fragments(request, "audit/verification.html", verification)
    # Pages start from an entry's number, so that they hold still while the log grows.
    start, chain = request.GET.get("from", ""), entries(request.shop.pk).reverse()
    is_newest = not (start.isascii() and start.isdigit() and len(start) < 19)
    events = events_of((chain if is_newest else chain.filter(seq__lte=start))[:PAGE_SIZE])
    context = {
        "events": events,
        "is_newest": is_newest,
        "older": events[-1].seq - 1 if events else 0,
        "may_export": request.member.can(Permission.EXPORT),
    }
    return render(request, "audit/log.html", context | verification)


@require_GET
@shop_page(Permission.EXPORT)
def export_jsonl(request: ShopRequest) -> StreamingHttpResponse:
    return jsonl_download(shop_id=request.shop.pk, actor=request.member.actor)


@require_GET
@shop_page(Permission.EXPORT)
def export_csv(request: ShopRequest) -> StreamingHttpResponse:
    return csv_download(shop_id=request.shop.pk, actor=request.member.actor, zone=request.shop.zone)


@require_GET
@shop_page(Permission.EXPORT)
def checkpoint(request: ShopRequest) -> JsonResponse:
    signed = exports.checkpoint(request.shop.pk)
    name = f"{request.shop.pk}-checkpoint-{signed['checkpoint']['size']}.json"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return JsonResponse(signed, headers={"Content-Disposition": disposition})


def _verify(shop_id: str) -> dict[str, Any]:
    try:
        return {"sound": verify_chain(shop_id)}
    except Unsound as unsound:
        return {"first_bad": unsound.seq, "fault": _FAULTS.get(unsound.fault, "")}
