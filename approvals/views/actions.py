"""One action: its page, and its card's buttons."""

from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from agent.tool_form.fields import plain_amount
from agent.tool_form.form import ToolForm
from approvals import attaching
from approvals.decisions.approving import ProofNeeded
from approvals.decisions.operations import is_self_approval, perform
from approvals.forms.operations import OperationForm
from approvals.models import Action
from approvals.presenters.cards import cards_of
from approvals.presenters.history import Event, events_of
from approvals.selectors import actions, seen_by
from audit.selectors import entries
from merchants import proof
from merchants.errors import Invalid, Refused
from merchants.pages import ShopRequest, fragments, read_or_post, shop_page, unchanged
from merchants.services import logging_refusals

LONGEST_HISTORY = 200


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """A press of a button that did nothing."""

    operation: str = ""
    note: str = ""
    amount: str = ""
    problem: str
    status: int


@sensitive_post_parameters("password", "proof")
@read_or_post
@shop_page()
def action(request: ShopRequest, action_id: UUID) -> HttpResponse:
    found = seen_by(request.member, action_id)
    if request.method != "POST":
        return _page(request, found)
    try:
        return _perform(request, found)
    except Refused as refusal:
        typed = {name: request.POST.get(name, "") for name in ("operation", "note", "amount")}
        problem = refusal.details.get("fields", {}).get("amount", refusal.message)
        return _outcome(request, found, Attempt(**typed, problem=str(problem), status=refusal.status))


@require_POST
@shop_page()
def attach(request: ShopRequest, action_id: UUID) -> HttpResponse:
    found = seen_by(request.member, action_id)
    try:
        attaching.attach(member=request.member, action_id=found.pk, sent=request.FILES.getlist("attachments"))
    except Refused as refusal:
        return _outcome(request, found, Attempt(problem=str(refusal.message), status=refusal.status))
    return _outcome(request, found)


@require_safe
@shop_page()
def history(request: ShopRequest, action_id: UUID) -> HttpResponse:
    events = _history(seen_by(request.member, action_id))
    if request.GET.get("seen") == str(events[0].seq):
        return unchanged()
    return fragments(request, "approvals/history.html", {"events": events})


def _perform(request: ShopRequest, found: Action) -> HttpResponse:
    form = OperationForm(request.POST)
    if not form.is_valid():
        problem = form.errors["note"][0] if "note" in form.errors else _("Reload the page, and try again.")
        raise Invalid("invalid_request", str(problem))
    asked = form.cleaned_data
    gave_password = bool(asked["password"]) and is_self_approval(asked["operation"], found, request.member)
    if gave_password:
        with logging_refusals(request.member, operation=asked["operation"], subject=str(found.pk)):
            # Checked now, however lately it was last given.
            proof.check(request, request.member.user, asked["password"])
    press = partial(
        perform,
        asked["operation"],
        member=request.member,
        action_id=found.pk,
        note=asked["note"],
        amount=_amount(asked["amount"], found) if asked["operation"] == "offer" else asked["amount"],
        terms_hash=asked["terms_hash"],
        identity_is_proven=gave_password,
    )
    try:
        result = press()
    except ProofNeeded:
        if asking := proof.ask_again(request):
            return asking
        result = press(was_proven_lately=True)
    if result.pk != found.pk and request.htmx:
        return HttpResponseClientRedirect(result.get_absolute_url(), status=204)
    return _outcome(request, result)


def _amount(typed: str, found: Action) -> str:
    try:
        return plain_amount(typed, currency=found.arguments.get("currency", ""), other_currency=ToolForm.other_currency)
    except ValidationError as problem:
        raise Invalid("invalid_request", problem.messages[0]) from None


def _outcome(request: ShopRequest, found: Action, attempt: Attempt | None = None) -> HttpResponse:
    if not request.htmx:
        return _page(request, found, attempt) if attempt else redirect(found)
    (card,) = cards_of(actions().filter(pk=found.pk), member=request.member)
    language = request.POST.get("language", "")
    context = {"card": card.in_language(language) if language in dict(settings.LANGUAGES) else card, "attempt": attempt}
    return fragments(request, "approvals/outcome.html", context, status=attempt.status if attempt else 200)


def _page(request: ShopRequest, found: Action, attempt: Attempt | None = None) -> HttpResponse:
    (card,) = cards_of(actions().filter(pk=found.pk), member=request.member)
    context = {"card": card, "attempt": attempt, "events": _history(found)}
    return render(request, "approvals/action.html", context, status=attempt.status if attempt else 200)


def _history(found: Action) -> list[Event]:
    return events_of(entries(found.shop_id).filter(subject=str(found.pk)).reverse()[:LONGEST_HISTORY])
