"""A payment with what has become of it: its refunds, ours and others', and its disputes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.urls import reverse

from approvals.balances import Balance, balances_of
from approvals.catalogue.orders import CreateOrder
from approvals.models import Action, Movement
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message
from paypal_gateway.models import Connection, Dispute, Payment, Refund
from paypal_gateway.phrases import status_in_words
from policy.signals.scanner import scan


@dataclass(frozen=True, kw_only=True)
class RefundLine:
    amount: Money
    at: datetime
    paypal_id: str
    # One of ours has an action and its state; one that was made elsewhere has PayPal's status.
    action_id: UUID | None = None
    url: str = ""
    state: State | None = None
    status: Message | None = None


@dataclass(frozen=True, kw_only=True)
class DisputeLine:
    paypal_id: str
    amount: Money
    at: datetime
    status: Message
    is_open: bool
    respond_by: datetime | None


@dataclass(frozen=True, kw_only=True)
class Sale:
    capture_id: str
    url: str
    amount: Money
    left: Money
    at: datetime
    status: Message
    is_paid: bool
    is_untouched: bool
    buyer: str
    email: str
    phone: str
    order_number: str
    note: str
    items: list[dict[str, Any]]
    refunds: list[RefundLine]
    has_unlisted_refund: bool
    disputes: list[DisputeLine]

    @property
    def is_disputed(self) -> bool:
        return any(dispute.is_open for dispute in self.disputes)

    @property
    def has_instructing_text(self) -> bool:
        texts = [self.buyer, self.email, self.order_number, self.note, *(str(item["name"]) for item in self.items)]
        return bool(scan("\n".join(texts)))

    @property
    def is_refundable(self) -> bool:
        return self.is_paid and bool(self.left.minor) and not self.is_disputed

    def apart_from(self, action_id: UUID) -> Self:
        return replace(self, refunds=[refund for refund in self.refunds if refund.action_id != action_id])


def sales_of(payments: Sequence[Payment]) -> list[Sale]:
    disputes = Dispute.objects.filter(capture_id__in={payment.paypal_id for payment in payments}).order_by("created_at")
    checkouts = Action.objects.filter(tool=CreateOrder.name, paypal_id__in={payment.order_id for payment in payments})
    our_orders = set(checkouts.exclude(paypal_id="").values_list("paypal_id", flat=True))
    return [
        _sale(balance, [dispute for dispute in disputes if _is_about(dispute, balance.payment)], our_orders)
        for balance in balances_of(payments)
    ]


def sales_by_id(connection: Connection, capture_ids: Collection[str]) -> dict[str, Sale]:
    payments = list(Payment.objects.filter(connection=connection, paypal_id__in=capture_ids))
    return {sale.capture_id: sale for sale in sales_of(payments)}


def _is_about(dispute: Dispute, payment: Payment) -> bool:
    return (dispute.connection_id, dispute.capture_id) == (payment.connection_id, payment.paypal_id)


def _sale(balance: Balance, disputes: list[Dispute], our_orders: set[str]) -> Sale:
    payment = balance.payment
    is_our_checkout = payment.order_id in our_orders
    refunds = [*map(_our_refund, balance.ours + balance.waiting), *map(_outside_refund, balance.outside)]
    return Sale(
        capture_id=payment.paypal_id,
        url=reverse("payment", args=[payment.shop_id, payment.paypal_id]),
        amount=payment.amount,
        left=balance.left,
        at=payment.created_at,
        status=status_in_words(payment.status),
        is_paid=payment.status in Payment.PAID,
        is_untouched=payment.status == "COMPLETED",
        buyer=payment.payer_name,
        email=payment.payer_email,
        phone=payment.payer_phone,
        order_number="" if is_our_checkout else payment.invoice_id,
        # A checkout made here has our reference for a number, and what was sold for a note.
        note="" if is_our_checkout else payment.note,
        items=[{"name": payment.note, "quantity": "1"}] if is_our_checkout else payment.items,
        refunds=sorted(refunds, key=lambda refund: refund.at),
        has_unlisted_refund=balance.has_unlisted_refund,
        disputes=[_dispute(dispute) for dispute in disputes],
    )


def _our_refund(movement: Movement) -> RefundLine:
    action = movement.action
    return RefundLine(
        amount=movement.amount,
        at=action.created_at,
        paypal_id=action.paypal_id,
        action_id=action.pk,
        url=action.get_absolute_url(),
        state=State(action.state),
    )


def _outside_refund(refund: Refund) -> RefundLine:
    status = status_in_words(refund.status)
    return RefundLine(amount=refund.amount, at=refund.created_at, paypal_id=refund.paypal_id, status=status)


def _dispute(dispute: Dispute) -> DisputeLine:
    return DisputeLine(
        paypal_id=dispute.paypal_id,
        amount=dispute.amount,
        at=dispute.created_at,
        status=status_in_words(dispute.status),
        is_open=dispute.status != Dispute.CLOSED,
        respond_by=dispute.respond_by,
    )
