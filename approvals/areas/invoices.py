"""Invoices."""

from dataclasses import replace
from datetime import date
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.access import active_policy
from approvals.areas.base import BUYER_SEES, Area, Detail, Document, Offer, Panel, Row
from approvals.areas.records import concerning, on_card, row_of, shown
from approvals.catalogue.figures import money_of
from approvals.catalogue.invoices.writing import CancelSentInvoice, CreateInvoice, SendInvoice, SendInvoiceReminder
from approvals.models import Action
from merchants.models import Member
from merchants.wording import render
from paypal_gateway.models import Invoice
from paypal_gateway.phrases import status_in_words

_NEXT_STEPS = (
    (SendInvoice, _("Send the invoice")),
    (SendInvoiceReminder, _("Send a reminder")),
    (CancelSentInvoice, _("Cancel the invoice")),
)
_TONES = {
    **dict.fromkeys(Invoice.UNPAID, "wait"),
    **dict.fromkeys(("PAID", "MARKED_AS_PAID"), "good"),
    Invoice.CLEARING: "busy",
}


def _row(invoice: Document) -> Row:
    texts = invoice["third_party"]
    return row_of(
        invoice,
        title=texts["recipient_name"] or texts["recipient"] or _("Buyer not named"),
        about=texts["description"],
        status=_("Overdue") if invoice["is_overdue"] else render(status_in_words(invoice["status"])),
        tone="bad" if invoice["is_overdue"] else _TONES.get(invoice["status"], "idle"),
    )


def _detail(member: Member, invoice_id: str) -> Detail:
    invoice = shown("get_invoice", invoice_id=invoice_id)
    sums = {name: money_of(invoice[name]) for name in ("due", "paid", "refunded") if invoice[name]}
    due_date = invoice["due_date"] and date.fromisoformat(invoice["due_date"])
    return Detail(
        row=_row(invoice),
        panel=Panel("areas/invoices/invoice.html", invoice | sums | {"due_date": due_date}),
        offers=[
            Offer(tool.name, label, {"invoice_id": invoice_id})
            for tool, label in _NEXT_STEPS
            if invoice["status"] in tool.acts_on
        ],
        actions=concerning("invoice_id", invoice_id),
    )


def _row_with_address(invoice: Document) -> Row:
    """An approver must see where it goes, whatever name it bears."""
    row = _row(invoice)
    return replace(row, title=invoice["third_party"]["recipient"] or row.title)


def _card(action: Action) -> Panel | None:
    panel = on_card(action, area="invoices", tool="get_invoice", id_name="invoice_id", row=_row_with_address)
    if panel is None or action.tool != CreateInvoice.name:
        return panel
    invoice, more = panel.data["document"], {}
    if invoice["status"] == Invoice.DRAFT and SendInvoice.name not in active_policy().tools_off:
        form = reverse("ask", args=[action.shop_id, SendInvoice.name])
        more = {"send_url": f"{form}?{urlencode({'invoice_id': invoice['id']})}"}
    return Panel("areas/invoices/draft_card.html", panel.data | more)


AREAS = (
    Area(
        slug="invoices",
        label=_("Invoices"),
        icon="invoice",
        empty=_("Invoices made here or in PayPal appear on this page."),
        list_tool="list_invoices",
        reads=["get_invoice"],
        row=_row,
        detail=_detail,
        filters=[
            (_("All"), {}),
            (_("Overdue"), {"status": "overdue"}),
            (_("Unpaid"), {"status": "unpaid"}),
            (_("Drafts"), {"status": "draft"}),
        ],
        offers=[Offer(CreateInvoice.name, _("New invoice"))],
        card_panels=dict.fromkeys([CreateInvoice.name, *(tool.name for tool, _label in _NEXT_STEPS)], _card),
        labels={
            "invoice_id": _("Invoice"),
            "due_date": _("Due date"),
            "create_invoice.recipient": _("The buyer's email"),
            **{f"{tool.name}.note": _("Note to the buyer") for tool, _label in _NEXT_STEPS},
        },
        hints={f"{tool.name}.note": BUYER_SEES for tool, _label in _NEXT_STEPS},
        checks={
            "status": _("Its status allows this"),
            "due_date": _("The due date has not passed"),
            "invoice_complete": _("The draft has an amount and an address"),
            "reminded": _("No reminder went out in the last 24 hours"),
        },
    ),
)
