"""A buyer opens a dispute, and PayPal decides it."""

from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..api import captures, disputes, refunds
from ..call import Call
from ..errors import unprocessable
from ..inputs import read_body
from ..messages import Response, json_response
from ..records import Capture, Dispute, DisputeOutcome, RefundOrigin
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
        message=asked.message,
        chargeback=asked.chargeback,
    )
    disputes.record(call, dispute, "CREATED", notify=asked.notify)
    return json_response({"dispute_id": dispute.id})


@routes.control("POST /_sim/disputes/{dispute_id}/resolve")
def resolve_dispute(call: Call, dispute_id: str) -> Response:
    asked = read_body(call.request, Decision)
    dispute = call.fetch(Dispute, dispute_id)
    if dispute.outcome:
        raise unprocessable("ALREADY_RESOLVED", f"The dispute ended as {dispute.outcome}.")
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
