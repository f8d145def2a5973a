"""The buyer's approval of an order, from its page or from a script."""

from html import escape

from ..api import orders
from ..call import Call
from ..errors import Refusal
from ..inputs import read_body
from ..messages import Response, json_response
from ..records import Order
from ..routing import Routes
from .fields import Approval, Buyer
from .pages import button, page, way_back

routes = Routes()


@routes.control("POST /_sim/orders/{order_id}/approve")
def approve_order(call: Call, order_id: str) -> Response:
    asked = read_body(call.request, Approval)
    order = orders.fetch(call, order_id)
    orders.approve(call, order, asked.payer(order.buyer_email), notify=asked.notify)
    return json_response({"order_id": order.id, "status": order.status})


@routes.control(f"GET {orders.BUYER_PAGE}")
@routes.control(f"POST {orders.BUYER_PAGE}")
def buyer_page(call: Call) -> Response:
    try:
        order = orders.fetch(call, call.request.query.get("token", ""))
    except Refusal:
        return page("<h1>This order is unknown, or has expired.</h1>", 404)
    if call.request.method == "POST":
        orders.approve(call, order, Buyer().payer(order.buyer_email))
    items = "".join(f"<li>{item.quantity} × <bdi>{escape(item.name)}</bdi>: {item.total}</li>" for item in order.items)
    description = f'<p dir="auto">{escape(order.description or "")}</p>'
    return page(f"<h1>{order.amount}</h1>{description}<ul>{items}</ul>{_next_step(order)}")


def _next_step(order: Order) -> str:
    if order.payer is None:
        return button("Approve")
    back = way_back(order.return_url, token=order.id, PayerID=order.payer.id)
    return f'<p role="status">You approved this order.</p>{back}'
