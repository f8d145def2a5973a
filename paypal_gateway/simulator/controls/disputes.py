"""A buyer opens a dispute and answers the seller, and PayPal decides it."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..api import captures, dispute_actions, disputes, refunds
from ..call import Call
from ..errors import unprocessable
from ..inputs import read_body
from ..messages import Response, json_response
from ..records import Capture, Dispute, DisputeOutcome, Message, RefundOrigin
from ..routing import Routes
from .fields import Backdatable, Notifying

routes = Routes()


class Complaint(Backdatable):
    capture_id: str
    reason: Literal[
        "MERCHANDISE_OR_SERVICE_NOT_RECEIVED",
        "MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED",
        "UNAUTHORISED",
        "CREDIT_NOT_PROCESSED",
        "DUPLICATE_TRANSACTION",
        "INCORRECT_AMOUNT",
        "PAYMENT_BY_OTHER_MEANS",
        "CANCELED_RECURRING_BILLING",
        "PROBLEM_WITH_REMITTANCE",
        "OTHER",
    ]
    message: Annotated[str, Field(max_length=2000)]
    chargeback: bool = False


class Reply(Notifying):
    message: Annotated[str, Field(min_length=1, max_length=2000)]


class OfferAnswer(Notifying):
    answer: Literal["accept", "decline"]


class Decision(Notifying):
    outcome: DisputeOutcome


@routes.control("POST /_sim/disputes")
def open_dispute(call: Call) -> Response:
    asked = read_body(call.request, Complaint)
    capture = call.fetch(Capture, asked.capture_id)
    if disputes.open_dispute(call, capture):
        raise unprocessable("ALREADY_DISPUTED", "The payment has an open dispute.")
    at = asked.moment(call, not_before=capture.created_at)
    dispute = Dispute(
        id=ids.dispute_id(),
        account=capture.account,
        created_at=at,
        updated_at=at,
        capture_id=capture.id,
        buyer_transaction_id=ids.resource_id(),
        amount=refunds.require_balance(call, capture),
        reason=asked.reason,
        messages=[Message("BUYER", at, asked.message)],
        stage="CHARGEBACK" if asked.chargeback else "INQUIRY",
        turn_began_at=at,
        chargeback=asked.chargeback,
    )
    disputes.record(call, dispute, "CREATED", notify=asked.notify)
    return json_response({"dispute_id": dispute.id})


@routes.control("POST /_sim/disputes/{dispute_id}/resolve")
def resolve_dispute(call: Call, dispute_id: str) -> Response:
    asked = read_body(call.request, Decision)
    dispute = _unresolved(call, dispute_id)
    capture = call.fetch(Capture, dispute.capture_id)
    left = captures.remaining(call, capture)
    refund_id = None
    if asked.outcome == "RESOLVED_BUYER_FAVOUR" and left.minor:
        # Giving back all that is left is what closes the case.
        origin: RefundOrigin = "chargeback" if dispute.chargeback else "reversal"
        refund_id = refunds.give_back(call, capture, left, at=call.now, origin=origin, notify=asked.notify).id
    else:
        disputes.resolve(call, dispute, asked.outcome, at=call.now, notify=asked.notify)
    return json_response({"dispute_id": dispute.id, "refund_id": refund_id})


@routes.control("POST /_sim/disputes/{dispute_id}/reply")
def reply(call: Call, dispute_id: str) -> Response:
    asked = read_body(call.request, Reply)
    dispute = _inquiry(call, dispute_id)
    dispute.messages.append(Message("BUYER", call.now, asked.message))
    disputes.pass_turn(call, dispute, "SELLER", notify=asked.notify)
    return json_response({"dispute_id": dispute.id})


@routes.control("POST /_sim/disputes/{dispute_id}/escalate")
def escalate(call: Call, dispute_id: str) -> Response:
    asked = read_body(call.request, Notifying)
    dispute = _inquiry(call, dispute_id)
    dispute.stage = "CHARGEBACK"
    disputes.pass_turn(call, dispute, "SELLER", notify=asked.notify)
    return json_response({"dispute_id": dispute.id})


@routes.control("POST /_sim/disputes/{dispute_id}/offer")
def answer_offer(call: Call, dispute_id: str) -> Response:
    asked = read_body(call.request, OfferAnswer)
    dispute = _inquiry(call, dispute_id)
    offer = dispute.open_offer
    if offer is None:
        raise unprocessable("NO_OFFER", "No offer is waiting for the buyer.")
    accepted = asked.answer == "accept"
    dispute.offers.append(replace(offer, event="ACCEPTED" if accepted else "DENIED", at=call.now, note=None))
    refund_id = None
    if accepted:
        refund_id = dispute_actions.concede(
            call, dispute, offer.amount, invoice_id=offer.invoice_id, notify=asked.notify
        )
    else:
        disputes.pass_turn(call, dispute, "SELLER", notify=asked.notify)
    return json_response({"dispute_id": dispute.id, "refund_id": refund_id})


def _unresolved(call: Call, dispute_id: str) -> Dispute:
    dispute = call.fetch(Dispute, dispute_id)
    if dispute.outcome:
        raise unprocessable("ALREADY_RESOLVED", f"The dispute ended as {dispute.outcome}.")
    return dispute


def _inquiry(call: Call, dispute_id: str) -> Dispute:
    dispute = _unresolved(call, dispute_id)
    if dispute.stage != "INQUIRY":
        raise unprocessable("NOT_AN_INQUIRY", "The dispute is past the stage at which buyer and seller talk.")
    return dispute
