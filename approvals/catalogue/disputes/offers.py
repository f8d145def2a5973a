"""Offering a refund. The buyer can take it at any time, so it stays pending, and counts, until that is no longer so."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals.balances import CLAIM, OFFER
from approvals.catalogue.arguments import MoneyArguments, personal
from approvals.catalogue.base import Assessment, Check, Outcome
from approvals.catalogue.disputes.acting import LONGEST_TEXT, DisputeArguments, Prose
from approvals.catalogue.disputes.conceding import (
    Concession,
    assess_refund,
    counting_in,
    observed,
    outcome_by_refund,
    refunding,
)
from approvals.models import Action
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message, phrase
from paypal_gateway import writes
from paypal_gateway.client import Request
from paypal_gateway.models import Dispute, DisputeAction

_SENTENCE = phrase("make_dispute_offer", _("Offer the buyer {amount} to close dispute {dispute_id}"))
_TOO_MUCH = phrase("check.offer_amount", _("The dispute is over {amount}. Offer that or less, in that currency."))
_STANDS = phrase(
    "offer.stands", _("The buyer has the offer. PayPal refunds it if they accept, so it counts until then.")
)
_DECLINED = phrase("offer.declined", _("The buyer declined the offer, so it refunded nothing."))
_OVERTAKEN = phrase(
    "offer.overtaken", _("The dispute moved on before the buyer took the offer, so it refunded nothing.")
)


class OfferArguments(MoneyArguments, DisputeArguments):
    note: Prose = personal("The buyer sees this.", max_length=LONGEST_TEXT)


class MakeDisputeOffer(Concession[OfferArguments]):
    name = OFFER
    description = _("Offer a refund to close a dispute. It is paid if the buyer accepts.")
    arguments = OfferArguments
    needs = DisputeAction.MAKE_OFFER
    passes_the_turn = True

    def sentence(self, arguments: OfferArguments) -> Message:
        return _SENTENCE(amount=arguments.money, dispute_id=arguments.dispute_id)

    def is_allowed(self, dispute: Dispute) -> bool:
        return super().is_allowed(dispute) and "REFUND" in (dispute.offer_types or ["REFUND"])

    def assess_in(self, dispute: Dispute, action: Action, arguments: OfferArguments) -> Assessment:
        amount = arguments.money
        is_within = amount.currency == dispute.currency and amount <= dispute.amount
        within = Check("offer_amount", is_within, _TOO_MUCH(amount=dispute.amount))
        if not is_within:
            return Assessment(checks=[within])
        refund = assess_refund(dispute, action, amount, waits_for=[CLAIM, OFFER])
        # Where this offer will stand in the history, which tells it from an earlier one just like it.
        return replace(refund, checks=[within, *refund.checks], seen=refund.seen | {f"offers:{len(dispute.offers)}"})

    def request(self, action: Action, arguments: OfferArguments) -> Request:
        return writes.make_dispute_offer(
            dispute_id=arguments.dispute_id, amount=arguments.money, note=arguments.note, reference=action.reference
        )

    def outcome_in(
        self, dispute: Dispute, action: Action, arguments: OfferArguments, *, since: datetime
    ) -> Outcome | None:
        amount = arguments.money
        if outcome := outcome_by_refund(dispute, action, amount):
            return outcome
        events = dispute.events_from_offer(amount, skipping=min(map(int, observed(action, "offers")), default=0))
        if not events and not action.paypal_id:
            return None
        state, notice = _fate(dispute, action, amount, answer=events[1] if events[1:] else None)
        return refunding(state, dispute, amount, notice)


def _fate(dispute: Dispute, action: Action, amount: Money, *, answer: str | None) -> tuple[State, Message | None]:
    if answer == "ACCEPTED":
        return State.SUCCEEDED, None
    if answer is not None:
        return State.FAILED, _DECLINED() if answer == "DENIED" else _OVERTAKEN()
    if dispute.is_open:
        return (
            (State.SUBMITTED, _STANDS()) if dispute.stage in observed(action, "stage") else (State.FAILED, _OVERTAKEN())
        )
    # The history may not show the acceptance. If just this amount left and nothing else of ours counts it, this must.
    was_paid = dispute.ended_with_refund and dispute.refunded in {amount, None}
    was_claimed = counting_in(dispute, CLAIM).filter(dispatch__isnull=False).exists()
    return (State.SUCCEEDED, None) if was_paid and not was_claimed else (State.FAILED, _OVERTAKEN())
