"""The list page and the detail page of any area."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_stubs_ext import StrOrPromise

from approvals.access import require_switched_on, tools_for
from approvals.areas import AREAS
from approvals.areas.base import Area, Offer
from approvals.catalogue import READ_TOOLS
from approvals.presenters.cards import cards_of
from approvals.reading import read
from approvals.selectors import actions
from audit import chain
from merchants.errors import Invalid
from merchants.pages import ShopRequest, shop_page
from paypal_gateway.connections import active_connection

PAGE_SIZE = 25
_MOST_CARDS = 10


@require_safe
@shop_page()
def menu(request: ShopRequest) -> HttpResponse:
    return render(request, "areas/menu.html")


@require_safe
@shop_page()
def listing(request: ShopRequest, area: str) -> HttpResponse:
    found = _switched_on(area)
    page, chosen = _number(request, "page", 1, 1000), _number(request, "show", 0, len(found.filters) - 1)
    wanted = (found.filters[chosen][1] if found.filters else {}) | {"page": page, "page_size": PAGE_SIZE}
    result = read(member=request.member, tool_name=found.list_tool, arguments=wanted)
    context = {
        "area": found,
        "rows": [found.row(document) for document in result["results"]],
        "filters": [label for label, _ in found.filters],
        "chosen": chosen,
        "previous_page": page - 1,
        "next_page": page + 1 if result["next"] else None,
        "links": _links(request, found.offers),
    }
    return render(request, "areas/list.html", context)


@require_safe
@shop_page()
def detail(request: ShopRequest, area: str, record_id: str) -> HttpResponse:
    found = _switched_on(area)
    try:
        shown = found.detail(request.member, record_id)
    except Invalid:
        raise Http404 from None
    opened = {"area": area, "record_id": str(shown.row.id)}
    chain.record(request.shop.pk, "record.opened", actor=request.member.actor, data=opened)
    concerning = actions().filter(shown.actions, connection=active_connection()).order_by("-created_at")
    context = {
        "area": found,
        "row": shown.row,
        "panel": shown.panel,
        "links": _links(request, shown.offers),
        "cards": cards_of(concerning[:_MOST_CARDS], member=request.member),
    }
    return render(request, "areas/detail.html", context)


def _switched_on(slug: str) -> Area:
    if slug not in AREAS:
        raise Http404
    require_switched_on(READ_TOOLS[AREAS[slug].list_tool])
    return AREAS[slug]


def _links(request: ShopRequest, offers: Sequence[Offer]) -> list[tuple[StrOrPromise, str]]:
    usable = {tool.name for tool in tools_for(request.member)}
    return [(offer.label, _url(request, offer)) for offer in offers if offer.tool in usable]


def _url(request: ShopRequest, offer: Offer) -> str:
    shop_id = request.shop.pk
    path = reverse(offer.route, args=[shop_id]) if offer.route else reverse("ask", args=[shop_id, offer.tool])
    return f"{path}?{urlencode(offer.arguments)}" if offer.arguments else path


def _number(request: ShopRequest, name: str, least: int, most: int) -> int:
    text = request.GET.get(name, "")
    return max(min(int(text), most), least) if text.isdecimal() and len(text) < 9 else least
