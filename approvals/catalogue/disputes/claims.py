"""Accepting a claim, which refunds the disputed amount and closes the case."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals.balances import CLAIM, OFFER
from approvals.catalogue.arguments import personal
from approvals.catalogue.base import Assessment, Check, Outcome
from approvals.catalogue.disputes.acting import LONGEST_TEXT, DisputeArguments, Prose
from approvals.catalogue.disputes.conceding import (
    OTHER_AMOUNT,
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
from paypal_gateway.selectors import mirrored

_SENTENCE = phrase("accept_dispute_claim", _("Accept the claim in dispute {dispute_id}, and refund the buyer"))
_CHANGED = phrase(
    "check.claim_amount", _("The claim was for {amount} when this was asked, and is now for {now}. Ask again.")
)
_CLOSED_OTHERWISE = phrase("dispute.closed_otherwise", _("The dispute was closed in another way, not by this request."))
_NO_REFUND_SHOWN = phrase("dispute.no_refund_shown", _("The dispute is closed, but shows no refund. Look in PayPal."))


class ClaimArguments(DisputeArguments):
    note: Prose | None = personal("PayPal and the buyer may see this.", max_length=LONGEST_TEXT, default=None)


class AcceptDisputeClaim(Concession[ClaimArguments]):
    name = CLAIM
    description = _("Accept a dispute's claim. This refunds the buyer and closes the case.")
    arguments = ClaimArguments
    needs = DisputeAction.ACCEPT_CLAIM

    def sentence(self, arguments: ClaimArguments) -> Message:
        return _SENTENCE(dispute_id=arguments.dispute_id)

    def is_allowed(self, dispute: Dispute) -> bool:
        return super().is_allowed(dispute) and "REFUND" in (dispute.claim_types or ["REFUND"])

    def assess_in(self, dispute: Dispute, action: Action, arguments: ClaimArguments) -> Assessment:
        # The amount is not among the arguments, so the first decision fixes it. Deciding again would not be enough:
        # an approval stands even when the decision that it triggers finds news.
        amount = claimed_amount(action) or dispute.amount
        unchanged = Check("claim_amount", amount == dispute.amount, _CHANGED(amount=amount, now=dispute.amount))
        refund = assess_refund(dispute, action, amount, waits_for=[CLAIM])
        return replace(
            refund,
            checks=[unchanged, *refund.checks],
            seen=refund.seen | {f"claim:{amount}"},
            replaces=frozenset(counting_in(dispute, OFFER).values_list("pk", flat=True)),
        )

    def request(self, action: Action, arguments: ClaimArguments) -> Request:
        return writes.accept_claim(dispute_id=arguments.dispute_id, note=arguments.note, reference=action.reference)

    def outcome(self, action: Action, arguments: ClaimArguments) -> Outcome | None:
        """Its refund shows that it was sent, even where a restore has lost the record of sending it."""
        dispute = mirrored(Dispute, action.connection, arguments.dispute_id)
        by_refund = dispute and outcome_by_refund(dispute, action, claimed_amount(action) or dispute.amount)
        return by_refund or super().outcome(action, arguments)

    def outcome_in(
        self, dispute: Dispute, action: Action, arguments: ClaimArguments, *, since: datetime
    ) -> Outcome | None:
        amount = claimed_amount(action) or dispute.amount
        if dispute.is_open:
            return refunding(State.SUBMITTED, dispute, amount) if action.paypal_id else None
        if not action.paypal_id and dispute.ended_without_a_claim:
            return refunding(State.FAILED, dispute, amount, _CLOSED_OTHERWISE())
        if not dispute.ended_with_refund:
            return refunding(State.UNCERTAIN, dispute, amount, _NO_REFUND_SHOWN())
        if dispute.refunded and dispute.refunded != amount:
            return refunding(State.UNCERTAIN, dispute, amount, OTHER_AMOUNT(found=dispute.refunded, amount=amount))
        return refunding(State.SUCCEEDED, dispute, amount)


def claimed_amount(action: Action) -> Money | None:
    """What its card shows, and so all that it may ever refund."""
    return next(map(Money.from_text, observed(action, "claim")), None)
