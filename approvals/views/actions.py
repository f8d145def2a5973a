"""One action: its page, and its card's buttons."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from approvals.decisions.operations import is_self_approval, perform
from approvals.forms import OperationForm
from approvals.models import Action
from approvals.presenters.cards import cards_of
from approvals.presenters.history import Event, events_of
from approvals.selectors import actions, fresh
from approvals.views.password import require_password
from audit.selectors import entries
from merchants.errors import Refused
from merchants.pages import ShopRequest, fragments, shop_page, unchanged
from merchants.services import logging_refusals

LONGEST_HISTORY = 200


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """A press of a button that did nothing."""

    operation: str
    note: str
    problem: str
    status: int


@sensitive_post_parameters("password")
@require_http_methods(["GET", "HEAD", "POST"])
@shop_page()
def action(request: ShopRequest, action_id: UUID) -> HttpResponse:
    found = fresh(action_id)
    if request.method != "POST":
        return _page(request, found)
    form = OperationForm(request.POST)
    attempt = _perform(request, found, form)
    if not request.htmx:
        return _page(request, found, attempt) if attempt else redirect(found)
    (card,) = cards_of(actions().filter(pk=found.pk), member=request.member)
    context = {"card": card.in_language(form.cleaned_data.get("language") or card.language), "attempt": attempt}
    return fragments(request, "approvals/outcome.html", context, status=attempt.status if attempt else 200)


@require_safe
@shop_page()
def history(request: ShopRequest, action_id: UUID) -> HttpResponse:
    found = fresh(action_id)
    events = _history(found)
    if request.GET.get("seen") == str(events[0].seq):
        return unchanged()
    return fragments(request, "approvals/history.html", {"events": events})


def _perform(request: ShopRequest, found: Action, form: OperationForm) -> Attempt | None:
    typed = {"operation": request.POST.get("operation", ""), "note": request.POST.get("note", "")}
    if not form.is_valid():
        problem = form.errors["note"][0] if "note" in form.errors else _("Reload the page, and try again.")
        return Attempt(**typed, problem=str(problem), status=400)
    asked = form.cleaned_data
    gave_password = bool(asked["password"]) and is_self_approval(asked["operation"], found, request.member)
    try:
        if gave_password:
            with logging_refusals(request.member, operation=asked["operation"], subject=str(found.pk)):
                require_password(request, asked["password"])
        perform(
            asked["operation"],
            member=request.member,
            action_id=found.pk,
            note=asked["note"],
            terms_hash=asked["terms_hash"],
            identity_is_proven=gave_password,
        )
    except Refused as refusal:
        return Attempt(**typed, problem=str(refusal.message), status=refusal.status)
    return None


def _page(request: ShopRequest, found: Action, attempt: Attempt | None = None) -> HttpResponse:
    (card,) = cards_of(actions().filter(pk=found.pk), member=request.member)
    context = {"card": card, "attempt": attempt, "events": _history(found)}
    return render(request, "approvals/action.html", context, status=attempt.status if attempt else 200)


def _history(found: Action) -> list[Event]:
    return events_of(entries(found.shop_id).filter(subject=str(found.pk)).reverse()[:LONGEST_HISTORY])
