"""Writing PayPal's objects into the mirror. Each is upserted on its id, so repeats and any order end the same."""

from datetime import datetime
from typing import Any, TypeVar

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.money import Money
from paypal_gateway import wire
from paypal_gateway.errors import Unreadable
from paypal_gateway.models import Connection, Dispute, Mirrored, Order, Payment, Refund
from paypal_gateway.search.index import file_payment

Row = TypeVar("Row", bound=Mirrored)

# Its subject is "<model name>:<row id>".
MIRROR_CHANGED = JobType("approvals.execution.following.follow_mirror", Queue.DECIDER, in_background=True)


def upsert(
    model: type[Row],
    connection: Connection,
    paypal_id: str,
    *,
    status: str,
    amount: Money,
    created_at: datetime | None,
    read_at: datetime,
    is_from_search: bool = False,
    **details: Any,
) -> Row:
    """Sources know different details, so a blank never replaces a value, and an older read only fills blanks.

    Transaction Search counts as older than any direct read. A row is written only when it changes.
    """
    details = {name: value for name, value in details.items() if value}
    state = {
        "status": status,
        "amount_minor": amount.minor,
        "currency": amount.currency,
        "is_from_search": is_from_search,
    }
    with chain.locked(connection.shop_id):
        row = model.objects.filter(connection=connection, paypal_id=paypal_id).first()
        earlier_status = row.status if row else None
        if row is None:
            row = model(shop_id=connection.shop_id, connection=connection, paypal_id=paypal_id)
            changes = state | details | {"created_at": created_at or read_at, "read_at": read_at}
        elif (not is_from_search, read_at) >= (not row.is_from_search, row.read_at):
            differences = {name: value for name, value in (state | details).items() if getattr(row, name) != value}
            changes = differences and differences | {"read_at": read_at}
        else:
            changes = {name: value for name, value in details.items() if not getattr(row, name)}
        if not changes:
            return row
        for name, value in changes.items():
            setattr(row, name, value)
        row.save()
        if isinstance(row, Payment):
            file_payment(row, is_new=earlier_status is None)
        if _is_news(row, earlier_status, connection):
            schedule(MIRROR_CHANGED, shop_id=connection.shop_id, subject=f"{model._meta.model_name}:{row.pk}")
    return row


def _is_news(row: Mirrored, earlier_status: str | None, connection: Connection) -> bool:
    is_history = row.created_at < connection.created_at.replace(microsecond=0)
    if earlier_status is not None:
        return row.status != earlier_status and not (is_history and row.is_from_search)
    # Nothing waits on a sale that is seen for the first time.
    is_a_sale = isinstance(row, Payment) or (isinstance(row, Order) and row.status not in Order.OPEN)
    return not is_history and not is_a_sale


def store_capture(connection: Connection, capture: wire.Capture, *, read_at: datetime, **context: Any) -> Payment:
    fee = capture.fee.minor if capture.fee and capture.fee.currency == capture.amount.currency else 0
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
        fee_minor=fee,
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
        )


def expire_order(order: Order, *, read_at: datetime) -> None:
    with chain.locked(order.shop_id):
        still_open = Order.objects.filter(pk=order.pk, status__in=Order.OPEN)
        still_open.update(status=Order.EXPIRED, approval_url="", read_at=read_at)


def store_dispute(connection: Connection, dispute: wire.Dispute, *, read_at: datetime, capture_id: str = "") -> Dispute:
    return upsert(
        Dispute,
        connection,
        dispute.dispute_id,
        status=dispute.status,
        amount=dispute.dispute_amount,
        created_at=dispute.create_time,
        read_at=read_at,
        capture_id=dispute.capture_id or capture_id,
        reason=dispute.reason,
        respond_by=dispute.seller_response_due_date,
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
