"""Answering a dispute. PayPal has no key for any of these, and answers with links, so each reads the dispute next."""

import re
from collections.abc import Sequence
from dataclasses import replace

from merchants.money import Money
from paypal_gateway.client import Json, Request
from paypal_gateway.request import Attachment
from paypal_gateway.writes.base import filled, money
from paypal_gateway.writes.carriers import carrier_fields

EVIDENCE_FILE_TYPES = {"application/pdf": "pdf", "image/gif": "gif", "image/jpeg": "jpg", "image/png": "png"}


def accept_claim(*, dispute_id: str, note: str | None, reference: str) -> Request:
    """Refunds the disputed amount. The refund carries the reference, as one of our own does."""
    return _action(
        dispute_id, "accept-claim", {"note": note or "The seller accepts the claim.", "invoice_id": reference}
    )


def send_dispute_message(*, dispute_id: str, message: str) -> Request:
    return _action(dispute_id, "send-message", {"message": message})


def make_dispute_offer(*, dispute_id: str, amount: Money, note: str, reference: str) -> Request:
    """PayPal refunds it, under the reference, whenever the buyer accepts."""
    body = {"note": note, "offer_type": "REFUND", "offer_amount": money(amount), "invoice_id": reference}
    return _action(dispute_id, "make-offer", body)


def provide_dispute_evidence(
    *,
    dispute_id: str,
    evidence_type: str,
    notes: str | None = None,
    tracking_number: str | None = None,
    carrier: str | None = None,
    refund_id: str | None = None,
    files: Sequence[Attachment] = (),
) -> Request:
    """Each file's type must be one of EVIDENCE_FILE_TYPES."""
    tracking = carrier_fields("carrier_name", carrier or "Unknown") | {"tracking_number": tracking_number}
    info = filled(tracking_info=tracking_number and [tracking], refund_ids=refund_id and [refund_id])
    evidence = filled(evidence_type=evidence_type, evidence_info=info, notes=notes)
    request = _action(dispute_id, "provide-evidence", {"evidences": [evidence]})
    return replace(request, is_multipart=True, files=[_renamed(file, n) for n, file in enumerate(files, start=1)])


def _renamed(file: Attachment, number: int) -> Attachment:
    """PayPal takes only plain ASCII names with one dot. The number keeps apart those that lose their letters."""
    words = re.findall(r"[A-Za-z0-9]+", file["name"].rpartition(".")[0] or file["name"])
    stem = "-".join([str(number), *(words or ["file"])])[:100]
    name = f"{stem}.{EVIDENCE_FILE_TYPES[file['content_type']]}"
    return {"name": name, "content_type": file["content_type"], "sha256": file["sha256"]}


def _action(dispute_id: str, action: str, body: Json) -> Request:
    path = f"/v1/customer/disputes/{dispute_id}"
    return Request(path=f"{path}/{action}", body=body, shown_at=path)
