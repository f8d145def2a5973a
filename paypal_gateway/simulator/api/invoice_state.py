"""An invoice as it is kept, shown and announced. Its status follows the payments made towards it."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from ..call import Call
from ..clock import in_seconds
from ..events import announce
from ..messages import Json, present
from ..money import Money
from ..records import Capture
from ..store import Record
from . import captures

PATH = "/v2/invoicing/invoices"
PAYER_PAGE = "/invoice/p"
PAYABLE = ("SENT", "UNPAID", "PARTIALLY_PAID")

Change = Literal["CREATED", "UPDATED", "SCHEDULED", "PAID", "REFUNDED", "CANCELLED"]


class Invoice(Record):
    stage: Literal["DRAFT", "SCHEDULED", "SENT", "UNPAID", "CANCELLED"] = "DRAFT"
    updated_at: datetime
    first_sent_at: datetime | None = None
    last_sent_at: datetime | None = None
    cancelled_at: datetime | None = None
    number: str
    issued_on: date
    due_on: date | None
    amount: Money
    recipient_email: str | None
    detail: Json  # This and `parts` are shown as the merchant wrote them.
    parts: Json
    capture_ids: list[str] = Field(default_factory=list)


def payments(call: Call, invoice: Invoice) -> list[Capture]:
    made = [call.fetch(Capture, capture_id) for capture_id in invoice.capture_ids]
    return [capture for capture in made if capture.status != "DECLINED"]


def due(call: Call, invoice: Invoice) -> Money:
    paid = sum(capture.amount.minor for capture in payments(call, invoice) if capture.status == "COMPLETED")
    return invoice.amount.of(invoice.amount.minor - paid)


def status(call: Call, invoice: Invoice) -> str:
    made = payments(call, invoice)
    if not made:
        return invoice.stage
    if any(capture.status == "PENDING" for capture in made):
        return "PAYMENT_PENDING"
    if any(captures.refunded(call, capture).minor for capture in made):
        return "PARTIALLY_REFUNDED" if any(captures.remaining(call, capture).minor for capture in made) else "REFUNDED"
    return "PARTIALLY_PAID" if due(call, invoice).minor else "PAID"


def record(call: Call, invoice: Invoice, change: Change, *, notify: bool = True) -> None:
    invoice.updated_at = call.now
    call.store.save(invoice)
    if notify:
        announce(
            call,
            invoice.account,
            f"INVOICING.INVOICE.{change}",
            summary=f"Invoice {invoice.number} was {change.lower()}.",
            resource_type="invoices",
            resource={"invoice": render(call, invoice)},
            transaction_ids=[invoice.id, *invoice.capture_ids],
        )


def follow_payment(call: Call, capture: Capture, change: Change, *, notify: bool) -> None:
    """Records the change on the invoice that this payment was for, if it was for one."""
    if capture.bill and capture.bill.kind == "invoice":
        record(call, call.fetch(Invoice, capture.bill.id), change, notify=notify)


def payer_link(call: Call, invoice: Invoice) -> Json:
    return call.link("payer-view", f"{PAYER_PAGE}/{invoice.id}")


def render(call: Call, invoice: Invoice) -> Json:
    times = present(
        create_time=invoice.created_at,
        last_update_time=invoice.updated_at,
        first_sent_time=invoice.first_sent_at,
        last_sent_time=invoice.last_sent_at,
        cancel_time=invoice.cancelled_at,
    )
    metadata = {name: in_seconds(moment) for name, moment in times.items()}
    metadata["recipient_view_url"] = payer_link(call, invoice)["href"]
    detail = invoice.detail | {
        "invoice_number": invoice.number,
        "invoice_date": invoice.issued_on,
        "metadata": metadata,
    }
    if invoice.due_on:
        detail["payment_term"] = invoice.detail["payment_term"] | {"due_date": invoice.due_on}
    made, left = payments(call, invoice), due(call, invoice)
    paid = {
        "paid_amount": left.of(invoice.amount.minor - left.minor).wire(),
        "transactions": [_render_payment(capture) for capture in made],
    }
    refunded = left.of(sum(captures.refunded(call, capture).minor for capture in made))
    return present(
        id=invoice.id,
        status=status(call, invoice),
        detail=detail,
        **invoice.parts,
        amount=invoice.amount.wire() | {"breakdown": {"item_total": invoice.amount.wire()}},
        due_amount=left.wire(),
        payments=paid if made else None,
        refunds={"refund_amount": refunded.wire()} if refunded.minor else None,
        links=[call.link("self", f"{PATH}/{invoice.id}")],
    )


def _render_payment(capture: Capture) -> Json:
    return {
        "type": "PAYPAL",
        "method": "PAYPAL",
        "payment_id": capture.id,
        "payment_date": capture.created_at.date(),
        "amount": capture.amount.wire(),
    }
