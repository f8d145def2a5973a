"""What a seller may do about a dispute, as it stands."""

from ..messages import Json, present
from ..records import Dispute

NOT_RECEIVED = "MERCHANDISE_OR_SERVICE_NOT_RECEIVED"
_EVIDENCE_TYPES = {
    NOT_RECEIVED: ["PROOF_OF_FULFILLMENT", "PROOF_OF_REFUND", "OTHER"],
    "MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED": ["OTHER", "PROOF_OF_REFUND"],
    "UNAUTHORISED": ["PROOF_OF_FULFILLMENT", "OTHER"],
}


def actions(dispute: Dispute) -> list[str]:
    """Named as the rels of their links, which are also the operations' names."""
    inquiry = dispute.stage == "INQUIRY"
    allowed = {
        "accept_claim": True,
        "send_message": inquiry,
        "make_offer": inquiry and dispute.open_offer is None,
        "provide_evidence": dispute.turn == "SELLER",
    }
    return [] if dispute.outcome else [action for action in allowed if allowed[action]]


def evidence_types(dispute: Dispute) -> list[str]:
    return _EVIDENCE_TYPES.get(dispute.reason, ["PROOF_OF_REFUND", "OTHER"])


def accept_claim_types(dispute: Dispute) -> list[str]:
    return ["REFUND"] if dispute.reason == NOT_RECEIVED or dispute.chargeback else ["REFUND", "PARTIAL_REFUND"]


def offer_types(dispute: Dispute) -> list[str]:
    types = ["REFUND", "REFUND_WITH_REPLACEMENT", "REPLACEMENT_WITHOUT_REFUND"]
    return types if dispute.reason == NOT_RECEIVED else [*types, "REFUND_WITH_RETURN"]


def response_options(dispute: Dispute) -> Json:
    allowed = actions(dispute)
    return present(
        accept_claim={"accept_claim_types": accept_claim_types(dispute)} if "accept_claim" in allowed else None,
        make_offer={"offer_types": offer_types(dispute)} if "make_offer" in allowed else None,
    )
