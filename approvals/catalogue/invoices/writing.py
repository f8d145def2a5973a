"""Drafting, sending, reminding of and cancelling an invoice."""

from datetime import date, datetime, timedelta
from typing import Annotated, Any

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals.catalogue.arguments import Address, Day, HyphenatedId, MoneyArguments, OneLine, WriteArguments, personal
from approvals.catalogue.base import Assessment, Check, Line, W
from approvals.catalogue.invoices.reading import invoice_document
from approvals.catalogue.records import ChangingTool, MakingTool, RecordTool
from approvals.models import Action
from approvals.states import State
from merchants.digests import stable_digest
from merchants.models import Notification
from merchants.notifications import notify
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Connection, Invoice, Mirrored
from policy.language import Decision

_REMINDERS_APART = timedelta(hours=24)

_CREATE = phrase("create_invoice", _("Draft an invoice for {amount}"))
_SEND = phrase("send_invoice", _("Send invoice {invoice_id}"))
_REMIND = phrase("send_invoice_reminder", _("Send a reminder of invoice {invoice_id}"))
_CANCEL = phrase("cancel_sent_invoice", _("Cancel invoice {invoice_id}"))
_PAST = phrase("check.due_date", _("The due date has passed already. Choose today or a later day."))
_INCOMPLETE = phrase(
    "check.invoice_incomplete", _("This draft lacks an amount or an email address. Make a new invoice instead.")
)
_REMINDED = phrase(
    "check.reminded", _("A reminder of this invoice went out in the last 24 hours, so another needs approval.")
)
_NOT_A_DRAFT = phrase("check.not_a_draft", _("Only a draft can be sent. This invoice's status is: {status}."))
_SENT_ALREADY = phrase("check.invoice_sent", _("This invoice has been sent already. Send a reminder instead."))
_NOT_OWED = phrase("check.not_owed", _("Only a sent, unpaid invoice has reminders. This one's status is: {status}."))
_NOT_CANCELLABLE = phrase(
    "check.not_cancellable",
    _("Only a sent invoice with no payment can be cancelled. This one's status is: {status}."),
)
_CANCELLED_ALREADY = phrase("check.invoice_cancelled", _("This invoice is cancelled already."))
_PAID = phrase("news.invoice_paid", _("Invoice {invoice_id} for {amount} has been paid."))
_PARTLY_PAID = phrase("news.invoice_partly_paid", _("Invoice {invoice_id} has been paid in part. Still due: {due}."))


class _InvoiceTool(RecordTool[W, Invoice]):
    model = Invoice
    id_name = "invoice_id"

    def store(self, connection: Connection, answer: Json, *, read_at: datetime) -> Invoice:
        return mirror.store_invoice(connection, wire.Invoice.read(answer), read_at=read_at)

    def document(self, row: Invoice) -> dict[str, Any]:
        return invoice_document(row)


class InvoiceArguments(MoneyArguments):
    description: Annotated[str, OneLine] = personal("What is billed. The buyer sees this.", max_length=200)
    recipient: Address = personal("The buyer's email address.", max_length=254)
    due_date: Day | None = None

    @property
    def due_on(self) -> date | None:
        return date.fromisoformat(self.due_date) if self.due_date else None


class CreateInvoice(_InvoiceTool[InvoiceArguments], MakingTool[InvoiceArguments, Invoice]):
    name = "create_invoice"
    description = _("Draft an invoice. It is not sent yet.")
    arguments = InvoiceArguments
    has_amount = True

    def sentence(self, arguments: InvoiceArguments) -> Message:
        return _CREATE(amount=arguments.money)

    def assess(self, action: Action, arguments: InvoiceArguments) -> Assessment:
        asked_on = timezone.localdate(action.created_at, action.shop.zone)
        checks = [Check("due_date", arguments.due_on >= asked_on, _PAST())] if arguments.due_on else []
        return Assessment(checks=checks, lines=[Line(amount=arguments.money)])

    def request(self, action: Action, arguments: InvoiceArguments) -> Request:
        return writes.create_invoice(
            amount=arguments.money,
            description=arguments.description,
            recipient=arguments.recipient,
            due_date=arguments.due_on,
            reference=action.reference,
        )

    def find(self, paypal: PayPal, action: Action, arguments: InvoiceArguments) -> None:
        reads.find_invoice(paypal, action.reference)

    def matches(self, row: Invoice, arguments: InvoiceArguments) -> bool:
        return (row.amount, row.recipient.lower()) == (arguments.money, arguments.recipient)

    def follow(self, row: Mirrored) -> None:
        if isinstance(row, Invoice) and row.status in Invoice.PAID:
            _tell_requesters(row, _PAID(invoice_id=row.paypal_id, amount=row.amount))
        elif isinstance(row, Invoice) and row.status == Invoice.PARTLY_PAID:
            _tell_requesters(row, _PARTLY_PAID(invoice_id=row.paypal_id, due=row.due))


class NoticeArguments(WriteArguments):
    invoice_id: HyphenatedId
    note: str | None = personal("The buyer sees this.", max_length=4000, default=None)


class _Notice(_InvoiceTool[NoticeArguments], ChangingTool[NoticeArguments, Invoice]):
    """Each of these writes to the buyer."""

    arguments = NoticeArguments

    def assess_record(self, action: Action, row: Invoice) -> Assessment:
        return Assessment(lines=[Line()], seen=_terms_of(row))


class SendInvoice(_Notice):
    name = "send_invoice"
    description = _("Send a draft invoice to its buyer.")
    has_amount = True
    acts_on = frozenset({Invoice.DRAFT})
    leads_to = (Invoice.OPEN | Invoice.PAID | {Invoice.CANCELLED}) - acts_on
    refusal = _NOT_A_DRAFT
    refusals = dict.fromkeys(Invoice.UNPAID, _SENT_ALREADY)

    def sentence(self, arguments: NoticeArguments) -> Message:
        return _SEND(invoice_id=arguments.invoice_id)

    def assess_record(self, action: Action, row: Invoice) -> Assessment:
        whole = Check("invoice_complete", bool(row.amount_minor and row.recipient), _INCOMPLETE(), look_up_first=True)
        return Assessment(checks=[whole], lines=[Line(amount=row.amount)] if whole.passed else [], seen=_terms_of(row))

    def request(self, action: Action, arguments: NoticeArguments) -> Request:
        return writes.send_invoice(invoice_id=arguments.invoice_id, note=arguments.note)


class SendInvoiceReminder(_Notice):
    name = "send_invoice_reminder"
    description = _("Remind a buyer of an unpaid invoice.")
    acts_on = Invoice.UNPAID
    refusal = _NOT_OWED

    def sentence(self, arguments: NoticeArguments) -> Message:
        return _REMIND(invoice_id=arguments.invoice_id)

    def assess_record(self, action: Action, row: Invoice) -> Assessment:
        since = timezone.now() - _REMINDERS_APART
        ours = self.actions_on(row).filter(dispatch__first_sent_at__gte=since).exclude(pk=action.pk)
        is_recent = row.was_reminded(since=since) or ours.exclude(state=State.FAILED).exists()
        check = Check("reminded", not is_recent, _REMINDED(), Decision.NEEDS_APPROVAL)
        return Assessment(checks=[check], lines=[Line()], seen=_terms_of(row))

    def request(self, action: Action, arguments: NoticeArguments) -> Request:
        return writes.remind_of_invoice(invoice_id=arguments.invoice_id, note=arguments.note)

    def store_answer(self, action: Action, arguments: NoticeArguments, answer: Json, *, read_at: datetime) -> str:
        mirror.note_reminder(action.connection, arguments.invoice_id, sent_at=read_at)
        return super().store_answer(action, arguments, answer, read_at=read_at)

    def shows(self, row: Invoice, *, since: datetime) -> bool:
        return row.was_reminded(since=since)


class CancelSentInvoice(_Notice):
    name = "cancel_sent_invoice"
    description = _("Cancel an invoice that was sent and is unpaid.")
    acts_on = Invoice.UNPAID - {Invoice.PARTLY_PAID}
    leads_to = frozenset({Invoice.CANCELLED})
    refusal = _NOT_CANCELLABLE
    refusals = dict.fromkeys(leads_to, _CANCELLED_ALREADY)

    def sentence(self, arguments: NoticeArguments) -> Message:
        return _CANCEL(invoice_id=arguments.invoice_id)

    def request(self, action: Action, arguments: NoticeArguments) -> Request:
        return writes.cancel_invoice(invoice_id=arguments.invoice_id, note=arguments.note)


def _terms_of(invoice: Invoice) -> frozenset[str]:
    """An invoice can be edited in PayPal after it was approved here. A keyed digest, since this reaches the log."""
    terms = repr((str(invoice.amount), invoice.recipient, invoice.description, str(invoice.due_date)))
    return frozenset({f"invoice:{stable_digest('invoice', terms)}"})


def _tell_requesters(invoice: Invoice, news: Message) -> None:
    """Whoever drafted it or sent it, once."""
    ours = Q(tool__in=[CreateInvoice.name, SendInvoice.name], paypal_id=invoice.paypal_id)
    if invoice.reference:
        ours |= Q(pk=invoice.reference)
    actions = Action.objects.filter(ours, connection=invoice.connection_id).select_related("requester")
    path = reverse("record", args=[invoice.shop_id, "invoices", invoice.paypal_id])
    told = {one.member_id for one in Notification.objects.filter(path=path) if one.message == news}
    notify(members=[one.requester for one in actions if one.requester_id not in told], message=news, path=path)
