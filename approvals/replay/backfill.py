"""A new shop has no requests yet, so what was done at PayPal stands in, as though one clerk had asked for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals.catalogue.base import Line
from approvals.catalogue.payments import refund_facts
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.history import DAY
from approvals.decisions.spending import items_with
from approvals.erased import known_customer
from approvals.replay.past import Asking
from merchants.money import Money
from merchants.roles import Role
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Invoice, Payment, Payout, PayoutItem, Plan, Product, Refund
from policy.vocabulary import Value, clock_facts

_REFUND = phrase("replay.refund", _("Refund {amount} of payment {capture_id}"))
_PAY_ONE = phrase("replay.payout", _("Pay {amount} to a payee"))
_PAY_SEVERAL = phrase("replay.batch", _("Pay {amount} in a batch of {count}"))
_DRAFT = phrase("replay.invoice", _("Draft an invoice for {amount}"))
_SEND = phrase("replay.invoice_sent", _("Send invoice {invoice_id}"))
_PRODUCT = phrase("replay.product", _("Add a product"))
_PLAN = phrase("replay.plan", _("Make a plan of {amount}"))


@dataclass(frozen=True)
class _Deed:
    id: str
    at: datetime
    tool: str
    sentence: Message
    lines: Sequence[Line]
    effect: str = ""


def done_at_paypal(connection: Connection, *, since: datetime) -> list[Asking]:
    """Oldest first. Sales and subscriptions are the buyers' doing, so they are left out."""
    zone, found = connection.shop.zone, []
    deeds = (*_refunds(connection), *_payouts(connection, since), *_billing(connection))
    for deed in sorted((deed for deed in deeds if deed.at >= since), key=lambda deed: deed.at):
        asker = {"role": Role.CLERK.value, "requester": "", "asked_by": "person", **clock_facts(deed.at, zone)}
        items = items_with(deed.lines, {"tool": deed.tool, "effect": deed.effect, **asker})
        found.append(Asking(id=deed.id, at=deed.at, zone=zone, items=items, sentence=deed.sentence))
    return found


def _refunds(connection: Connection) -> Iterator[_Deed]:
    refunds = Refund.objects.filter(connection=connection).exclude(status__in=Refund.VOID)
    refunded = Payment.objects.filter(connection=connection, paypal_id__in=refunds.values("capture_id"))
    payments = {payment.paypal_id: payment for payment in refunded}
    returned, by_customer = Counter[str](), Counter[str]()
    for refund in refunds.order_by("created_at", "pk"):
        payment, amount, at = payments.get(refund.capture_id), refund.amount, refund.created_at
        if payment is None or payment.currency != refund.currency:
            continue
        customer, before = known_customer(payment) or payment.paypal_id, returned[payment.paypal_id]
        total = Money(before, amount.currency) + amount
        facts = refund_facts(
            payment, running_total=total, repeat=before > 0, customer_refunds=by_customer[customer], at=at
        )
        returned[payment.paypal_id] = total.minor
        by_customer[customer] += 1
        sentence = _REFUND(amount=amount, capture_id=payment.paypal_id)
        yield _Deed(refund.paypal_id, at, "create_refund", sentence, [Line(amount=amount, facts=facts)], "refund")


def _payouts(connection: Connection, since: datetime) -> Iterator[_Deed]:
    """Held against today's payee list. PayPal does not keep invoice references."""
    rows = PayoutItem.objects.filter(connection=connection, payout__created_at__gte=since - DAY)
    batches: dict[Payout, list[PayoutItem]] = defaultdict(list)
    for item in rows.exclude(status__in=PayoutItem.VOID).select_related("payout").order_by("payout__created_at", "pk"):
        batches[item.payout].append(item)
    directory = Directory()
    paid: dict[tuple[str, str], list[tuple[datetime, int]]] = defaultdict(list)
    for batch, items in batches.items():
        at, lines = batch.created_at, []
        for item in items:
            paid[directory.identity(item.receiver), item.currency].append((at, item.amount_minor))
        for item in items:
            identity, payee = directory.identity(item.receiver), directory.listed.get(item.receiver.lower())
            recent = (minor for then, minor in paid[identity, item.currency] if at - then < DAY)
            facts: dict[str, Value] = {
                "payee": identity,
                "payee_listed": payee is not None,
                "has_invoice_ref": False,
                "running_total": Money(sum(recent), item.currency),
            }
            if payee:
                facts |= {"category": payee.category.lower(), "merchant_category_code": payee.merchant_category_code}
            lines.append(Line(amount=item.amount, facts=facts))
        total = sum((item.amount for item in items[1:]), items[0].amount)
        sentence = _PAY_ONE(amount=total) if len(items) == 1 else _PAY_SEVERAL(amount=total, count=len(items))
        yield _Deed(batch.paypal_id, at, "create_payout", sentence, lines, "payout")


def _billing(connection: Connection) -> Iterator[_Deed]:
    for invoice in Invoice.objects.filter(connection=connection, amount_minor__gt=0):
        name, lines = invoice.paypal_id, [Line(amount=invoice.amount)]
        yield _Deed(name, invoice.created_at, "create_invoice", _DRAFT(amount=invoice.amount), lines)
        if invoice.first_sent_at:
            yield _Deed(f"{name}.sent", invoice.first_sent_at, "send_invoice", _SEND(invoice_id=name), lines)
    for product in Product.objects.filter(connection=connection):
        yield _Deed(product.paypal_id, product.created_at, "create_product", _PRODUCT(), [Line()])
    for plan in Plan.objects.filter(connection=connection, amount_minor__gt=0):
        if price := plan.amount:
            lines = [Line(amount=price)]
            yield _Deed(plan.paypal_id, plan.created_at, "create_subscription_plan", _PLAN(amount=price), lines)
