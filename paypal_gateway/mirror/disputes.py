"""Disputes."""

from datetime import datetime
from typing import Any

from paypal_gateway import wire
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Dispute, DisputeAction


def store_dispute(
    connection: Connection, dispute: wire.ListedDispute, *, read_at: datetime, capture_id: str = ""
) -> Dispute:
    """A line of the list never overrules the dispute's own page, nor erases what only that page has."""
    current = {"stage": dispute.stage or "", "state": dispute.state, "respond_by": dispute.seller_response_due_date}
    return upsert(
        Dispute,
        connection,
        dispute.dispute_id,
        status=dispute.status,
        amount=dispute.dispute_amount,
        created_at=dispute.create_time,
        read_at=read_at,
        is_from_search=not isinstance(dispute, wire.Dispute),
        current=current | (_detail(dispute) if isinstance(dispute, wire.Dispute) else {}),
        capture_id=dispute.capture_id or capture_id,
        reason=dispute.reason,
        updated_at=dispute.update_time,
    )


def _detail(dispute: wire.Dispute) -> dict[str, Any]:
    currency, refunded = dispute.dispute_amount.currency, dispute.refunded
    offered = {link.rel.replace("-", "_") for link in dispute.links}
    requested = [one.evidence_type for one in dispute.evidences if one.source == "REQUESTED_FROM_SELLER"]
    return {
        "buyer_name": dispute.buyer_name or "",
        "messages": _in_order([_entry(one.posted_by, one.time_posted, one.content) for one in dispute.messages]),
        "offers": _in_order([_offer(offer) for offer in dispute.offers]),
        "evidence": [_evidence(one) for one in dispute.evidences if not one.source.startswith("REQUESTED_")],
        "requested_evidence": list(dict.fromkeys(requested)),
        "allowed_actions": [action for action in DisputeAction.values if action in offered],
        "claim_types": dispute.claim_types,
        "offer_types": dispute.offer_types,
        "buyer_asks_minor": wire.minor_in(currency, dispute.buyer_asks),
        "outcome": dispute.outcome or "",
        "refunded_minor": refunded.minor if refunded and refunded.currency == currency else None,
    }


def _in_order(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Oldest first, which PayPal does not promise."""
    if not all(entry["at"] for entry in entries):
        return entries
    return sorted(entries, key=lambda entry: datetime.fromisoformat(entry["at"]))


def _offer(offer: wire.DisputeOffer) -> dict[str, Any]:
    amount = str(offer.offer_amount) if offer.offer_amount else None
    terms = {"event": offer.event_type, "type": offer.offer_type, "amount": amount}
    return _entry(offer.actor, offer.offer_time, offer.notes) | terms


def _evidence(evidence: wire.DisputeEvidence) -> dict[str, Any]:
    return _entry(evidence.source.removeprefix("SUBMITTED_BY_"), evidence.date, evidence.notes) | {
        "type": evidence.evidence_type,
        "files": [document.name for document in evidence.documents],
        "tracking": [
            {"carrier": one.carrier_name_other or one.carrier_name, "number": one.tracking_number}
            for one in evidence.tracking
        ],
        "refund_ids": evidence.refund_ids,
    }


def _entry(by: str, at: datetime | None, text: str) -> dict[str, Any]:
    return {"by": by, "at": at.isoformat() if at else None, "text": text}
