"""Captures: the money that an order brings in."""

from datetime import datetime

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import unprocessable
from ..events import announce
from ..messages import Json, Response, json_response, present
from ..money import Money
from ..records import Bill, Capture, CaptureStatus, Movement, Order, Payer, Refund
from ..routing import Routes

routes = Routes()

_FEE_BASIS_POINTS = 349
_FEE_FIXED_MINOR = 49


@routes.api("GET /v2/payments/captures/{capture_id}", "get_capture")
def get_capture(call: Call, capture_id: str) -> Response:
    return json_response(render(call, call.fetch(Capture, capture_id)))


def take(
    call: Call,
    order: Order,
    status: CaptureStatus,
    *,
    at: datetime,
    notify: bool = True,
    capture_id: str | None = None,
    refundable: bool = True,
) -> Capture:
    """Completes the order, whatever the status of its capture."""
    if order.bill is None:
        _require_unused_invoice_id(call, order)
    capture = Capture(
        id=capture_id or ids.resource_id(),
        account=order.account,
        created_at=at,
        updated_at=at,
        status=status,
        order_id=order.id,
        amount=order.amount,
        fee=_fee(order.amount),
        invoice_id=order.invoice_id,
        custom_id=order.custom_id,
        other_app=order.other_app,
        refundable=refundable,
        bill=order.bill,
    )
    order.status, order.capture_id, order.updated_at = "COMPLETED", capture.id, at
    call.store.save(order)
    _record(call, capture, notify=notify)
    return capture


def collect(
    call: Call, account: str, bill: Bill, amount: Money, payer: Payer, status: CaptureStatus = "COMPLETED"
) -> Capture:
    """Takes a payment towards an invoice or a subscription, which has its own events, and no order to be seen."""
    order = Order(
        id=ids.resource_id(),
        account=account,
        created_at=call.now,
        updated_at=call.now,
        status="APPROVED",
        amount=amount,
        breakdown={},
        items=[],
        description=bill.subject,
        invoice_id=bill.invoice_id,
        custom_id=bill.custom_id,
        payer=payer,
        bill=bill,
    )
    return take(call, order, status, at=call.now)


def settle(call: Call, capture: Capture, status: CaptureStatus, *, notify: bool) -> None:
    if capture.status != "PENDING":
        raise unprocessable("NOT_PENDING", f"The capture is {capture.status}, not PENDING.")
    capture.status, capture.updated_at = status, call.now
    _record(call, capture, notify=notify)


def _require_unused_invoice_id(call: Call, order: Order) -> None:
    earlier = call.store.find(Capture, order.account, invoice_id=order.invoice_id) if order.invoice_id else []
    if any(capture.status != "DECLINED" for capture in earlier):
        raise unprocessable("DUPLICATE_INVOICE_ID", "A payment with this invoice_id exists.")


def refunds_of(call: Call, capture: Capture) -> list[Refund]:
    return call.store.find(Refund, capture.account, capture_id=capture.id)


def refunded(call: Call, capture: Capture) -> Money:
    """A pending refund counts, and a failed one does not."""
    return capture.amount.of(sum(each.amount.minor for each in refunds_of(call, capture) if each.status != "FAILED"))


def remaining(call: Call, capture: Capture) -> Money:
    return capture.amount.of(capture.amount.minor - refunded(call, capture).minor)


def shown_status(call: Call, capture: Capture) -> str:
    given_back = refunded(call, capture)
    if given_back.minor == 0:
        return capture.status
    return "REFUNDED" if given_back == capture.amount else "PARTIALLY_REFUNDED"


def render(call: Call, capture: Capture) -> Json:
    path = f"/v2/payments/captures/{capture.id}"
    breakdown = {
        "gross_amount": capture.amount.wire(),
        "paypal_fee": capture.fee.wire(),
        "net_amount": capture.amount.of(capture.amount.minor - capture.fee.minor).wire(),
    }
    return present(
        id=capture.id,
        status=shown_status(call, capture),
        status_details={"reason": "ECHECK"} if capture.status == "PENDING" else None,
        amount=capture.amount.wire(),
        final_capture=True,
        invoice_id=capture.invoice_id,
        custom_id=capture.custom_id,
        seller_receivable_breakdown=breakdown if capture.status == "COMPLETED" else None,
        supplementary_data={"related_ids": {"order_id": capture.order_id}},
        create_time=in_seconds(capture.created_at),
        update_time=in_seconds(capture.updated_at),
        links=[
            call.link("self", path),
            call.link("refund", f"{path}/refund", "POST"),
            call.link("up", f"/v2/checkout/orders/{capture.order_id}"),
        ],
    )


def _fee(amount: Money) -> Money:
    share = (amount.minor * _FEE_BASIS_POINTS + 5_000) // 10_000
    return amount.of(min(share + _FEE_FIXED_MINOR, amount.minor))


def _record(call: Call, capture: Capture, *, notify: bool) -> None:
    """Stores the capture's new status, and keeps the ledger and the events in step with it."""
    call.store.save(capture)
    if capture.status == "DECLINED":
        call.store.delete(Movement, capture.id)
    else:
        call.store.save(
            Movement(
                id=capture.id,
                account=capture.account,
                created_at=capture.created_at,
                kind="capture",
                amount=capture.amount,
                balance_change=capture.amount.minor - capture.fee.minor,
                pending=capture.status == "PENDING",
                references={"capture_id": capture.id},
            )
        )
    if notify and not capture.other_app and capture.bill is None:
        announce(
            call,
            capture.account,
            f"PAYMENT.CAPTURE.{capture.status}",
            summary=f"A payment of {capture.amount} is {capture.status.lower()}.",
            resource_type="capture",
            resource=render(call, capture),
            transaction_ids=[capture.id, capture.order_id],
        )
