"""Money that moves without the API: sales, dashboard refunds, reversals, and the bank's last word."""

from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..api import captures, invoice_state, refunds
from ..call import Call
from ..errors import invalid
from ..inputs import Input, ShortText, read_body
from ..messages import Response, json_response
from ..money import Money, parse_money
from ..records import Account, Capture, CaptureStatus, Item, Order, Refund
from ..routing import Routes
from .fields import Backdatable, Buyer, Notifying

routes = Routes()

_MAX_DESCRIPTION_LENGTH = 127


class SaleItem(Input):
    name: ShortText
    quantity: Annotated[int, Field(ge=1, lt=10**10)]
    unit_amount: str


class Sale(Backdatable, Buyer):
    account: str
    amount: str
    currency: str
    note: Annotated[str, Field(max_length=4000)] | None = None
    capture_id: Annotated[str, Field(pattern=r"^[A-Z0-9]{17}$")] | None = None
    items: Annotated[list[SaleItem], Field(max_length=100)] = Field(default_factory=list)
    invoice_id: ShortText | None = None
    custom_id: ShortText | None = None
    status: CaptureStatus = "COMPLETED"
    other_app: bool = False
    refundable: bool = True


class DashboardRefund(Backdatable):
    capture_id: str
    amount: str


class Settlement(Notifying):
    outcome: Literal["complete", "fail"]


@routes.control("POST /_sim/sales")
def make_sale(call: Call) -> Response:
    sale = read_body(call.request, Sale)
    if not sale.refundable and not sale.other_app:
        raise invalid("refundable", "Only a sale with other_app can be closed to refunds.")
    if sale.capture_id and (call.store.get(Capture, sale.capture_id) or call.store.get(Refund, sale.capture_id)):
        raise invalid("capture_id", "This id is taken.")
    order = _approved_order(call, sale)
    capture = captures.take(
        call,
        order,
        sale.status,
        at=order.created_at,
        notify=sale.notify,
        capture_id=sale.capture_id,
        refundable=sale.refundable,
    )
    return json_response({"order_id": order.id, "capture_id": capture.id})


@routes.control("POST /_sim/refunds")
def refund_in_dashboard(call: Call) -> Response:
    asked = read_body(call.request, DashboardRefund)
    capture = call.fetch(Capture, asked.capture_id)
    amount = parse_money(asked.amount, capture.amount.currency, field="amount")
    at = asked.moment(call, not_before=capture.created_at)
    refunds.require_merchant_may_refund(call, capture, amount, at=at)
    return json_response({"refund_id": refunds.give_back(call, capture, amount, at=at, notify=asked.notify).id})


@routes.control("POST /_sim/captures/{capture_id}/settle")
def settle_capture(call: Call, capture_id: str) -> Response:
    asked = read_body(call.request, Settlement)
    capture = call.fetch(Capture, capture_id)
    captures.settle(call, capture, "COMPLETED" if asked.outcome == "complete" else "DECLINED", notify=asked.notify)
    invoice_state.follow_payment(
        call, capture, "PAID" if asked.outcome == "complete" else "UPDATED", notify=asked.notify
    )
    return json_response({"capture_id": capture.id, "status": capture.status})


@routes.control("POST /_sim/refunds/{refund_id}/settle")
def settle_refund(call: Call, refund_id: str) -> Response:
    asked = read_body(call.request, Settlement)
    refund = call.fetch(Refund, refund_id)
    refunds.settle(call, refund, "COMPLETED" if asked.outcome == "complete" else "FAILED", notify=asked.notify)
    return json_response({"refund_id": refund.id, "status": refund.status})


@routes.control("POST /_sim/captures/{capture_id}/reverse")
def reverse_capture(call: Call, capture_id: str) -> Response:
    asked = read_body(call.request, Notifying)
    capture = call.fetch(Capture, capture_id)
    left = refunds.require_balance(call, capture)
    reversal = refunds.give_back(call, capture, left, at=call.now, origin="reversal", notify=asked.notify)
    return json_response({"refund_id": reversal.id})


def _approved_order(call: Call, sale: Sale) -> Order:
    amount = parse_money(sale.amount, sale.currency, field="amount")
    items = [
        Item(
            item.name,
            item.quantity,
            parse_money(item.unit_amount, sale.currency, field=f"items/{index}/unit_amount", allow_zero=True),
        )
        for index, item in enumerate(sale.items)
    ]
    at = sale.moment(call)
    return Order(
        id=ids.resource_id(),
        account=call.fetch(Account, sale.account).id,
        created_at=at,
        updated_at=at,
        status="APPROVED",
        amount=amount,
        breakdown=_breakdown(amount, items),
        items=items,
        description=sale.note[:_MAX_DESCRIPTION_LENGTH] if sale.note else None,
        note=sale.note or None,
        invoice_id=sale.invoice_id,
        custom_id=sale.custom_id,
        payer=sale.payer(),
        other_app=sale.other_app,
    )


def _breakdown(amount: Money, items: list[Item]) -> dict[str, Money]:
    """Whatever the items leave of the amount is shipping."""
    if not items:
        return {}
    item_total = amount.of(sum(item.total.minor for item in items))
    if item_total.minor > amount.minor:
        raise invalid("items", f"The items make {item_total}, which is more than the amount.")
    return {"item_total": item_total, "shipping": amount.of(amount.minor - item_total.minor)}
