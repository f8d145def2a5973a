"""An invoice made in PayPal's dashboard, and the payment of any invoice, from its page or from a script."""

from dataclasses import replace
from datetime import date
from html import escape
from typing import Literal

from .. import ids
from ..api import captures, invoice_state
from ..api.invoice_request import Number
from ..api.invoice_state import PAYABLE, PAYER_PAGE, Invoice
from ..call import Call
from ..errors import invalid, unprocessable
from ..inputs import Email, read_body
from ..messages import Response, json_response, present
from ..money import parse_money
from ..records import Account, Bill, Capture
from ..routing import Routes
from .fields import Approval, Backdatable
from .pages import button, page

routes = Routes()


class DashboardInvoice(Backdatable):
    account: str
    amount: str
    currency: str
    description: str
    recipient: Email
    recipient_name: str | None = None
    number: Number | None = None
    due_date: date | None = None
    draft: bool = False


class Payment(Approval, Backdatable):
    amount: str | None = None
    status: Literal["COMPLETED", "PENDING"] = "COMPLETED"


@routes.control("POST /_sim/invoices")
def make_invoice(call: Call) -> Response:
    """A number that the account has used gives that invoice."""
    asked = read_body(call.request, DashboardInvoice)
    account, then = call.fetch(Account, asked.account).id, replace(call, now=asked.moment(call))
    existing = {invoice.number: invoice for invoice in call.store.find(Invoice, account)}
    number = asked.number or f"D-{len(existing) + 1:04}"
    if (invoice := existing.get(number)) is None:
        amount = parse_money(asked.amount, asked.currency, field="amount")
        name = {"full_name": asked.recipient_name} if asked.recipient_name else None
        sent_at = None if asked.draft else then.now
        invoice = Invoice(
            id=ids.invoice_id(),
            account=account,
            created_at=then.now,
            updated_at=then.now,
            stage="DRAFT" if asked.draft else "SENT",
            first_sent_at=sent_at,
            last_sent_at=sent_at,
            number=number,
            issued_on=then.now.date(),
            due_on=asked.due_date,
            amount=amount,
            recipient_email=asked.recipient,
            detail={
                "currency_code": amount.currency,
                "payment_term": {"term_type": "DUE_ON_DATE_SPECIFIED" if asked.due_date else "NO_DUE_DATE"},
            },
            parts={
                "primary_recipients": [{"billing_info": present(email_address=asked.recipient, name=name)}],
                "items": [{"name": asked.description, "quantity": "1", "unit_amount": amount.wire()}],
            },
        )
        invoice_state.record(then, invoice, "CREATED", notify=asked.notify)
    return json_response({"invoice_id": invoice.id, "status": invoice_state.status(call, invoice)})


@routes.control("POST /_sim/invoices/{invoice_id}/pay")
def pay_invoice(call: Call, invoice_id: str) -> Response:
    asked = read_body(call.request, Payment)
    invoice = call.fetch(Invoice, invoice_id)
    if not _payable(call, invoice):
        raise unprocessable("NOT_PAYABLE", "The invoice is not waiting for a payment.")
    capture = _pay(replace(call, now=asked.moment(call, not_before=invoice.created_at)), invoice, asked)
    return json_response({"capture_id": capture.id, "status": invoice_state.status(call, invoice)})


@routes.control(f"GET {PAYER_PAGE}/{{invoice_id}}")
@routes.control(f"POST {PAYER_PAGE}/{{invoice_id}}")
def payer_page(call: Call, invoice_id: str) -> Response:
    invoice = call.store.get(Invoice, invoice_id)
    if invoice is None or invoice.first_sent_at is None:
        return page("<h1>This invoice is unknown, or has not been sent.</h1>", 404)
    if call.request.method == "POST" and _payable(call, invoice):
        _pay(call, invoice, Payment())
    status = invoice_state.status(call, invoice).replace("_", " ").lower()
    step = button("Pay") if _payable(call, invoice) else f'<p role="status">This invoice is now: {status}.</p>'
    items = "".join(f"<li><bdi>{escape(item['name'])}</bdi></li>" for item in invoice.parts["items"])
    due = invoice_state.due(call, invoice)
    return page(f"<h1>{invoice.amount}</h1><p>Invoice {escape(invoice.number)}. Due: {due}.</p><ul>{items}</ul>{step}")


def _payable(call: Call, invoice: Invoice) -> bool:
    return invoice_state.status(call, invoice) in PAYABLE and invoice_state.due(call, invoice).minor > 0


def _pay(call: Call, invoice: Invoice, asked: Payment) -> Capture:
    due = invoice_state.due(call, invoice)
    amount = due if asked.amount is None else parse_money(asked.amount, due.currency, field="amount")
    if amount.minor > due.minor:
        raise invalid("amount", f"Only {due} is due.")
    bill = Bill("invoice", invoice.id, f"Invoice {invoice.number}", invoice_id=invoice.number)
    capture = captures.collect(call, invoice.account, bill, amount, asked.payer(invoice.recipient_email), asked.status)
    invoice.capture_ids.append(capture.id)
    invoice_state.record(call, invoice, "PAID", notify=asked.notify)
    return capture
