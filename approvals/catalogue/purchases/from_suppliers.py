"""A purchase from a supplier, which is a payout of one item and meets every check of one."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals import states
from approvals.catalogue.base import Assessment, Outcome
from approvals.catalogue.payouts import CreatePayout, PayoutArguments
from approvals.catalogue.payouts.cancelling import CancelPayoutItem
from approvals.catalogue.purchases.arguments import PurchaseArguments
from approvals.models import Action
from approvals.states import State
from merchants.wording import phrase
from paypal_gateway.client import Json, PayPal, Request

TAKEN_BACK = phrase("purchase.taken_back", _("Undone: PayPal returned the payout, and the budget has it back."))
_PAID_BEFORE = phrase(
    "purchase.paid_before",
    _("This supplier's invoice is paid already. If more of it is owed, a person has to pay that."),
)
_PAYOUT = CreatePayout()
_LONGEST_PURPOSE = 500


def assess(action: Action, arguments: PurchaseArguments) -> Assessment:
    found = _PAYOUT.assess(action, _as_payout(arguments))
    # A payout's own words advise a part payment, which a purchase cannot be.
    checks = [replace(one, message=_PAID_BEFORE()) if one.code == "paid_before" else one for one in found.checks]
    return replace(found, checks=checks)


def request(action: Action, arguments: PurchaseArguments) -> Request:
    return _PAYOUT.request(action, _as_payout(arguments))


def store_answer(action: Action, arguments: PurchaseArguments, answer: Json, *, read_at: datetime) -> str:
    return _PAYOUT.store_answer(action, _as_payout(arguments), answer, read_at=read_at)


def read_back(paypal: PayPal, action: Action, arguments: PurchaseArguments) -> None:
    _PAYOUT.read_back(paypal, action, _as_payout(arguments))


def outcome(action: Action, arguments: PurchaseArguments) -> Outcome | None:
    found = _PAYOUT.outcome(action, _as_payout(arguments))
    if found is None or found.state != State.FAILED:
        return found
    cancellations = Action.objects.filter(
        tool=CancelPayoutItem.name,
        state__in=states.WORKING | {State.SUCCEEDED},
        arguments__payout_item_id__in=[item["payout_item_id"] for item in found.result["items"]],
    )
    return replace(found, notice=TAKEN_BACK(), was_asked_for=True) if cancellations.exists() else found


def _as_payout(arguments: PurchaseArguments) -> PayoutArguments:
    item = {
        "recipient": arguments.supplier,
        "amount": arguments.total.amount,
        "invoice_ref": arguments.invoice_ref,
        "purpose": arguments.summary(_LONGEST_PURPOSE),
    }
    return PayoutArguments.read({"currency": arguments.currency, "items": [item]})
