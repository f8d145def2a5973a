"""Orders: created by the merchant, approved by the buyer, then captured."""

from datetime import timedelta

from ..call import Call
from ..clock import in_seconds
from ..errors import not_found, unprocessable
from ..events import announce
from ..idempotency import once
from ..inputs import OpenInput, read_body
from ..messages import Json, Response, json_response, present
from ..records import Account, Capture, CaptureStatus, Item, Order, Payer
from ..routing import Routes
from . import captures, refunds
from .order_request import read_order

routes = Routes()

BUYER_PAGE = "/checkoutnow"
_KEYS_REMEMBERED = timedelta(hours=6)
_TIME_PER_STEP = timedelta(hours=3)


@routes.api("POST /v2/checkout/orders", "create_order")
def create_order(call: Call) -> Response:
    order, is_new = once(call, Order, _KEYS_REMEMBERED, lambda: _create(call))
    # Where the buyer has yet to act even the first answer is 200, so a 200 does not prove a replay.
    status = 201 if is_new and order.status != "PAYER_ACTION_REQUIRED" else 200
    return json_response(call.as_preferred(render(call, order)), status)


@routes.api("GET /v2/checkout/orders/{order_id}", "get_order")
def get_order(call: Call, order_id: str) -> Response:
    return json_response(render(call, fetch(call, order_id)))


@routes.api("POST /v2/checkout/orders/{order_id}/capture", "capture_order")
def capture_order(call: Call, order_id: str) -> Response:
    order, is_new = once(call, Order, _KEYS_REMEMBERED, lambda: _capture(call, order_id))
    return json_response(call.as_preferred(render(call, order)), 201 if is_new else 200)


def fetch(call: Call, order_id: str) -> Order:
    """An abandoned order has no state of its own: it is simply gone. Another app's or a bill's is out of sight."""
    order = call.fetch(Order, order_id)
    if order.other_app or order.bill or (order.status != "COMPLETED" and call.now >= order.updated_at + _TIME_PER_STEP):
        raise not_found("order", order_id)
    return order


def approve(call: Call, order: Order, payer: Payer, *, notify: bool = True) -> None:
    """Moves no money. A second approval changes nothing."""
    if order.status in ("APPROVED", "COMPLETED"):
        return
    order.status, order.payer, order.updated_at = "APPROVED", payer, call.now
    call.store.save(order)
    if notify:
        announce(
            call,
            order.account,
            "CHECKOUT.ORDER.APPROVED",
            summary="A buyer approved an order.",
            resource_type="checkout-order",
            resource=render(call, order),
            transaction_ids=[order.id],
        )


def _create(call: Call) -> Order:
    order = read_order(call)
    call.store.save(order)
    if order.status == "APPROVED":
        _take(call, order)
    return order


def _capture(call: Call, order_id: str) -> Order:
    read_body(call.request, OpenInput)
    order = fetch(call, order_id)
    if order.status == "COMPLETED":
        raise unprocessable("ORDER_ALREADY_CAPTURED", "This order has been captured.")
    if order.status != "APPROVED":
        raise unprocessable("ORDER_NOT_APPROVED", "The buyer has not approved this order.")
    _take(call, order)
    return order


def _take(call: Call, order: Order) -> None:
    status: CaptureStatus = "COMPLETED"
    if call.faulted("pending"):
        status = "PENDING"
    elif call.faulted("declined"):
        status = "DECLINED"
    captures.take(call, order, status, at=call.now)


def render(call: Call, order: Order) -> Json:
    breakdown = {part: money.wire() for part, money in order.breakdown.items()}
    email = order.payer.email if order.payer and order.buyer_email else order.buyer_email
    unit = present(
        reference_id=order.reference_id,
        amount=order.amount.wire() | present(breakdown=breakdown or None),
        payee={"merchant_id": call.fetch(Account, order.account).merchant_id},
        description=order.description,
        invoice_id=order.invoice_id,
        custom_id=order.custom_id,
        items=[_render_item(item) for item in order.items] or None,
        payments=_render_payments(call, call.fetch(Capture, order.capture_id)) if order.capture_id else None,
    )
    return present(
        id=order.id,
        intent="CAPTURE",
        status=order.status,
        purchase_units=[unit],
        payment_source={"paypal": {"email_address": email}} if email else None,
        payer=_render_payer(order.payer) if order.payer else None,
        create_time=in_seconds(order.created_at),
        update_time=in_seconds(order.updated_at),
        links=_links(call, order),
    )


def _render_item(item: Item) -> Json:
    return present(
        name=item.name,
        quantity=str(item.quantity),
        unit_amount=item.unit_amount.wire(),
        tax=item.tax.wire() if item.tax else None,
    )


def _render_payments(call: Call, capture: Capture) -> Json:
    return present(
        captures=[captures.render(call, capture)],
        refunds=[refunds.render(call, refund) for refund in captures.refunds_of(call, capture)] or None,
    )


def _render_payer(payer: Payer) -> Json:
    return present(
        payer_id=payer.id,
        name=payer.name_parts,
        email_address=payer.email,
        phone={"phone_number": vars(payer.phone)} if payer.phone else None,
    )


def _links(call: Call, order: Order) -> list[Json]:
    path = f"/v2/checkout/orders/{order.id}"
    links = [call.link("self", path)]
    if order.status in ("CREATED", "PAYER_ACTION_REQUIRED"):
        rel = "approve" if order.status == "CREATED" else "payer-action"
        links.append(call.link(rel, f"{BUYER_PAGE}?token={order.id}"))
    if order.status in ("CREATED", "APPROVED"):
        links.append(call.link("capture", f"{path}/capture", "POST"))
    return links
