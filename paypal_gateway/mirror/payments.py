"""Orders, captures and refunds."""

from datetime import datetime
from typing import Any

from audit import chain
from paypal_gateway import wire
from paypal_gateway.errors import Unreadable
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Order, Payment, Refund


def store_capture(connection: Connection, capture: wire.Capture, *, read_at: datetime, **context: Any) -> Payment:
    own = {"order_id": capture.order_id, "invoice_id": capture.invoice_id, "custom_id": capture.custom_id}
    return upsert(
        Payment,
        connection,
        capture.id,
        status=capture.status,
        amount=capture.amount,
        created_at=capture.create_time,
        read_at=read_at,
        is_from_search=False,
        current=None,
        fee_minor=wire.minor_in(capture.amount.currency, capture.fee),
        **context | {name: value for name, value in own.items() if value},
    )


def store_refund(connection: Connection, refund: wire.Refund, *, read_at: datetime, capture_id: str = "") -> Refund:
    return upsert(
        Refund,
        connection,
        refund.id,
        status=refund.status,
        amount=refund.amount,
        created_at=refund.create_time,
        read_at=read_at,
        capture_id=refund.parent_id("captures") or capture_id,
        invoice_id=refund.invoice_id,
    )


def store_order(connection: Connection, order: wire.Order, *, read_at: datetime) -> Order:
    """Stores its captures and refunds too."""
    first = order.purchase_units[0]
    # A declined attempt stays on the order beside the one that paid.
    capture = max(first.captures, key=lambda one: one.status not in {"DECLINED", "FAILED"}, default=None)
    amount = first.amount or (capture.amount if capture else None)
    if amount is None:
        raise Unreadable
    with chain.locked(connection.shop_id):
        for unit in order.purchase_units:
            _store_unit(connection, order, unit, read_at=read_at)
        return upsert(
            Order,
            connection,
            order.id,
            status=order.status,
            amount=amount,
            created_at=order.create_time,
            read_at=read_at,
            invoice_id=first.invoice_id,
            description=first.description,
            approval_url=order.link("payer-action", "approve"),
            capture_id=capture.id if capture else "",
            payer_id=order.payer.payer_id,
        )


def _store_unit(connection: Connection, order: wire.Order, unit: wire.PurchaseUnit, *, read_at: datetime) -> None:
    for capture in unit.captures:
        store_capture(
            connection,
            capture,
            read_at=read_at,
            order_id=order.id,
            invoice_id=unit.invoice_id,
            custom_id=unit.custom_id,
            payer_name=f"{order.payer.given_name} {order.payer.surname}".strip(),
            payer_email=order.payer.email_address,
            payer_phone=order.payer.phone.number,
            note=unit.description,
            items=[item.model_dump() for item in unit.items],
        )
    only_capture = unit.captures[0].id if len(unit.captures) == 1 else ""
    for refund in unit.refunds:
        store_refund(connection, refund, read_at=read_at, capture_id=only_capture)
