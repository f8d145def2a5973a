"""What follows when the mirror learns something, whether from a webhook, a poll or our own call."""

from contextlib import suppress

from django.apps import apps
from django.urls import reverse

from approvals import phrases
from approvals.balances import balance_of
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.orders import CreateOrder, PayOrder
from approvals.catalogue.references import makers_of
from approvals.decisions.proposing import Origin, propose
from approvals.execution.settling import follow_record
from approvals.models import Channel
from audit import chain
from audit.chain import system
from audit.selectors import entries
from merchants.errors import NotAllowed
from merchants.models import Shop
from merchants.notifications import notify
from merchants.selectors import owners
from paypal_gateway.models import Order, Payment, Refund
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.watching import read_soon

_OUTSIDE_REFUND = "refund.made_outside"


def follow_mirror(shop: Shop, subject: str) -> None:
    kind, row_id = subject.split(":")
    with chain.locked(shop.pk):
        row = apps.get_model("paypal_gateway", kind).objects.select_related("connection").get(pk=row_id)
        for tool in WRITE_TOOLS.values():
            for action in tool.affected_by(row):
                follow_record(action)
        if isinstance(row, Refund):
            _follow_refund(row)
        elif isinstance(row, Order) and row.status == "APPROVED" and row.connection.is_active:
            _collect(row)


def _follow_refund(refund: Refund) -> None:
    if not refund.capture_id:
        return
    # The payment's status has changed with it.
    read_soon(refund.connection, Payment, refund.capture_id)
    payment = mirrored(Payment, refund.connection, refund.capture_id)
    is_outside = refund in balance_of(payment).outside if payment else refund.status not in Refund.VOID
    if is_outside and not entries(refund.shop_id).filter(subject=refund.paypal_id, type=_OUTSIDE_REFUND).exists():
        data = {
            "paypal_id": refund.paypal_id,
            "capture_id": refund.capture_id,
            "amount": refund.amount.amount,
            "currency": refund.currency,
        }
        chain.record(refund.shop_id, _OUTSIDE_REFUND, actor=system("paypal"), subject=refund.paypal_id, data=data)
        notify(
            members=owners(),
            message=phrases.OUTSIDE_REFUND(amount=refund.amount, capture_id=refund.capture_id),
            path=reverse("payment", args=[refund.shop_id, refund.capture_id]),
        )


def _collect(order: Order) -> None:
    """The buyer has approved an order of ours: capture it for whoever made it, once."""
    for maker in makers_of(order, tool=CreateOrder.name):
        # If they have left the shop, the refusal is logged and anyone else can collect it.
        with suppress(NotAllowed):
            propose(
                member=maker.requester,
                tool_name=PayOrder.name,
                arguments={"order_id": order.paypal_id},
                idempotency_key=order.paypal_id,
                origin=Origin(channel=Channel.SYSTEM),
            )
