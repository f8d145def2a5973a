"""Approving several requests: choosing them, seeing the total, and hearing what became of each."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters

from approvals.decisions.approving import ProofNeeded
from approvals.decisions.batches import MOST_AT_ONCE, Shown, approve_several, require_decider, vet
from approvals.decisions.circumstances import totals_of
from approvals.models import Movement
from approvals.presenters.cards import Card, cards_of
from approvals.presenters.inboxes import front_of
from approvals.selectors import actions
from merchants.errors import Refused
from merchants.pages import ShopRequest, read_or_post, shop_page
from merchants.proof import ask_again


@dataclass(frozen=True)
class Line:
    card: Card
    left_out: Refused | None = None


@sensitive_post_parameters("proof")
@read_or_post
@shop_page()
def several(request: ShopRequest) -> HttpResponse:
    require_decider(request.member)
    if request.method == "POST":
        return _approve(request)
    if "id" in request.GET:
        return _review(request)
    cards = [card for card in cards_of(front_of("approval"), member=request.member) if card.can_be_approved]
    return render(request, "approvals/several/choose.html", {"cards": cards})


def _review(request: ShopRequest) -> HttpResponse:
    try:
        ids = list(map(UUID, request.GET.getlist("id")[:MOST_AT_ONCE]))
    except ValueError:
        raise BadRequest from None
    chosen = actions().filter(pk__in=ids).order_by("created_at")
    shown, refusals = [], {}
    # Each payment is assessed afresh, which is why this is a step of its own and not part of the list.
    for action in chosen:
        try:
            shown.append(vet(action, request.member))
        except Refused as refusal:
            refusals[action.pk] = refusal
    lines = [Line(card, refusals.get(card.id)) for card in cards_of(chosen, member=request.member)]
    movements = list(Movement.objects.filter(action__in=[one.action_id for one in shown]))
    context = {
        "shown": shown,
        "taken": [line for line in lines if not line.left_out],
        "left_out": [line for line in lines if line.left_out],
        "leaving": totals_of(one for one in movements if one.effect),
        "charged": totals_of(one for one in movements if not one.effect),
    }
    return render(request, "approvals/several/review.html", context)


def _approve(request: ShopRequest) -> HttpResponse:
    try:
        parts = (token.split(".") for token in request.POST.getlist("shown")[:MOST_AT_ONCE])
        shown = [Shown(UUID(action_id), terms_hash, digest) for action_id, terms_hash, digest in parts]
    except ValueError:
        raise BadRequest from None
    try:
        results = approve_several(member=request.member, shown=shown, is_proven=False)
    except ProofNeeded:
        if asking := ask_again(request):
            return asking
        results = approve_several(member=request.member, shown=shown, is_proven=True)
    refusals = {one.action_id: one.left_out for one in results}
    cards = cards_of(actions().filter(pk__in=refusals).order_by("created_at"), member=request.member)
    context = {
        "taken": [Line(card) for card in cards if not refusals[card.id]],
        "left_out": [Line(card, refusals[card.id]) for card in cards if refusals[card.id]],
    }
    return render(request, "approvals/several/report.html", context)
