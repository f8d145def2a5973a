"""The pages that list cards, and the one poll that keeps every card on a page true."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from approvals import states
from approvals.presenters.cards import Card, cards_of
from approvals.presenters.inboxes import INBOXES, SHOWN_AT_ONCE, front_of
from approvals.selectors import actions
from merchants.delegations import held_by
from merchants.pages import ShopRequest, fragments, shop_page, unchanged
from merchants.paging import page_of
from merchants.roles import Permission

RECENT = 10


@dataclass(frozen=True)
class Seen:
    """A card as the page has it."""

    action_id: UUID
    language: str
    version: str

    @classmethod
    def read(cls, token: str) -> Self:
        action_id, language, version = token.split(".")
        if language not in dict(settings.LANGUAGES):
            raise ValueError(language)
        return cls(UUID(action_id), language, version)


@require_safe
@shop_page()
def approvals(request: ShopRequest) -> HttpResponse:
    decided = actions().exclude(state__in=states.EXPIRING).order_by("-created_at")[:RECENT]
    waiting = cards_of(front_of("approval"), member=request.member)
    context = {
        "waiting": waiting,
        "unreleased": cards_of(front_of("release"), member=request.member),
        "recent": cards_of(decided, member=request.member),
        "shown_at_once": SHOWN_AT_ONCE,
        "may_approve_several": sum(card.can_be_approved for card in waiting) > 1,
        "is_an_approver": request.member.can(Permission.APPROVE),
        "held": held_by(request.member),
    }
    return render(request, "approvals/approvals.html", context)


@require_safe
@shop_page()
def own(request: ShopRequest) -> HttpResponse:
    theirs = actions().filter(requester=request.member).order_by("-created_at", "pk")
    page = page_of(theirs.values_list("pk", flat=True), size=SHOWN_AT_ONCE, number=request.GET.get("page"))
    context = {"page": page, "cards": cards_of(theirs.filter(pk__in=list(page)), member=request.member)}
    return render(request, "approvals/own.html", context)


@require_safe
@shop_page()
def attention(request: ShopRequest) -> HttpResponse:
    context = {"cards": cards_of(front_of("attention"), member=request.member), "shown_at_once": SHOWN_AT_ONCE}
    return render(request, "approvals/attention.html", context)


@require_safe
@shop_page()
def cards(request: ShopRequest) -> HttpResponse:
    """The page's cards and rows that have changed, and the cards that have joined its inboxes."""
    seen = _on_the_page(request, "seen")
    changed, changed_rows = _changed(request, seen), _changed(request, _on_the_page(request, "listed"))
    arrivals = []
    for inbox in INBOXES.keys() & request.GET.getlist("inbox"):
        if new := set(front_of(inbox).values_list("pk", flat=True)) - seen.keys():
            arrivals.append(
                (inbox, cards_of(actions().filter(pk__in=new).order_by("created_at"), member=request.member))
            )
    context = {"changed": changed, "changed_rows": changed_rows, "arrivals": arrivals}
    return fragments(request, "approvals/changes.html", context) if any(context.values()) else unchanged()


def _on_the_page(request: ShopRequest, name: str) -> dict[UUID, Seen]:
    try:
        return {one.action_id: one for one in map(Seen.read, request.GET.getlist(name))}
    except ValueError:
        raise BadRequest from None


def _changed(request: ShopRequest, seen: dict[UUID, Seen]) -> list[Card]:
    return [
        card.in_language(seen[card.id].language)
        for card in cards_of(actions().filter(pk__in=seen), member=request.member)
        if card.version != seen[card.id].version
    ]
