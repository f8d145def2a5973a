"""A dispute with what the shop knows about its sale."""

from dataclasses import dataclass
from typing import Any, Self

from paypal_gateway.models import Dispute, Payment, Refund, Shipment
from paypal_gateway.selectors import mirrored, refunds_of

FULFILMENT, REFUND, OTHER = "PROOF_OF_FULFILLMENT", "PROOF_OF_REFUND", "OTHER"
NOT_RECEIVED = "MERCHANDISE_OR_SERVICE_NOT_RECEIVED"
NOT_AS_DESCRIBED = "MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED"
_USUAL_EVIDENCE = {
    NOT_RECEIVED: [FULFILMENT, REFUND, OTHER],
    NOT_AS_DESCRIBED: [OTHER, REFUND],
    "UNAUTHORISED": [FULFILMENT, OTHER],
    "UNAUTHORIZED": [FULFILMENT, OTHER],
}


@dataclass(frozen=True, kw_only=True)
class Case:
    dispute: Dispute
    payment: Payment | None
    trackers: list[dict[str, str]]
    refunds: list[Refund]  # Only those that were completed.

    @classmethod
    def of(cls, dispute: Dispute) -> Self:
        payment = mirrored(Payment, dispute.connection, dispute.capture_id)
        shipment = mirrored(Shipment, dispute.connection, dispute.capture_id)
        return cls(
            dispute=dispute,
            payment=payment,
            trackers=shipment.standing_trackers if shipment else [],
            refunds=list(refunds_of(payment).filter(status="COMPLETED")) if payment else [],
        )

    @property
    def buyer(self) -> str:
        return self.dispute.buyer_name or (self.payment.payer_name if self.payment else "")

    @property
    def checklist(self) -> list[dict[str, Any]]:
        """What PayPal asks for or, if it has not said, what it usually takes for this reason."""
        dispute = self.dispute
        wanted = dispute.requested_evidence or _USUAL_EVIDENCE.get(dispute.reason, [REFUND, OTHER])
        at_hand = {FULFILMENT: self.trackers, REFUND: self.refunds}
        given = {entry["type"] for entry in dispute.evidence if entry["by"] == Dispute.SHOP}
        return [
            {
                "evidence_type": kind,
                "asked_by_paypal": bool(dispute.requested_evidence),
                "shop_has": bool(at_hand.get(kind)),
                "submitted": kind in given,
            }
            for kind in wanted
        ]
