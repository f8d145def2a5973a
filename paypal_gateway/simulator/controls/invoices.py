"""The payment of an invoice, from its page or from a script."""

from html import escape
from typing import Literal

from ..api import captures, invoice_state
from ..api.invoice_state import PAYABLE, PAYER_PAGE, Invoice
from ..call import Call
from ..errors import invalid, unprocessable
from ..inputs import read_body
from ..messages import Response, json_response
from ..money import parse_money
from ..records import Bill, Capture
from ..routing import Routes
from .fields import Approval
from .pages import button, page

routes = Routes()


class Payment(Approval):
    amount: str | None = None
    status: Literal["COMPLETED", "PENDING"] = "COMPLETED"


@routes.control("POST /_sim/invoices/{invoice_id}/pay")
def pay_invoice(call: Call, invoice_id: str) -> Response:
    asked = read_body(call.request, Payment)
    invoice = call.fetch(Invoice, invoice_id)
    if not _payable(call, invoice):
        raise unprocessable("NOT_PAYABLE", "The invoice is not waiting for a payment.")
    capture = _pay(call, invoice, asked)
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
