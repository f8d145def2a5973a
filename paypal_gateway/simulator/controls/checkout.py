"""The buyer's approval of an order, from its page or from a script."""

from html import escape
from urllib.parse import urlencode

from ..api import orders
from ..call import Call
from ..errors import Refusal
from ..inputs import read_body
from ..messages import Response, json_response
from ..records import Order
from ..routing import Routes
from .fields import Buyer, Notifying

routes = Routes()

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>PayPal simulator</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 26rem; margin: 3rem auto; padding: 0 1rem; }}
main {{ overflow-wrap: anywhere; }}
button {{ font: inherit; width: 100%; padding: .75rem; }}
</style>
<main>
<p>PayPal simulator. No real money moves.</p>
{content}
</main>
</html>
"""
_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'"}


class Approval(Buyer, Notifying):
    pass


@routes.control("POST /_sim/orders/{order_id}/approve")
def approve_order(call: Call, order_id: str) -> Response:
    asked = read_body(call.request, Approval)
    order = orders.fetch(call, order_id)
    orders.approve(call, order, asked.payer(), notify=asked.notify)
    return json_response({"order_id": order.id, "status": order.status})


@routes.control(f"GET {orders.BUYER_PAGE}")
@routes.control(f"POST {orders.BUYER_PAGE}")
def buyer_page(call: Call) -> Response:
    try:
        order = orders.fetch(call, call.request.query.get("token", ""))
    except Refusal:
        return _page("<h1>This order is unknown, or has expired.</h1>", 404)
    if call.request.method == "POST":
        orders.approve(call, order, Buyer().payer())
    items = "".join(f"<li>{item.quantity} × <bdi>{escape(item.name)}</bdi>: {item.total}</li>" for item in order.items)
    description = f'<p dir="auto">{escape(order.description or "")}</p>'
    return _page(f"<h1>{order.amount}</h1>{description}<ul>{items}</ul>{_next_step(order)}")


def _next_step(order: Order) -> str:
    if order.payer is None:
        return '<form method="post"><button>Approve</button></form>'
    step = '<p role="status">You approved this order.</p>'
    if order.return_url and order.return_url.startswith(("http://", "https://")):
        separator = "&" if "?" in order.return_url else "?"
        url = order.return_url + separator + urlencode({"token": order.id, "PayerID": order.payer.id})
        step += f'<p><a href="{escape(url)}">Return to the shop</a></p>'
    return step


def _page(content: str, status: int = 200) -> Response:
    return Response(status, _PAGE.format(content=content).encode(), "text/html; charset=utf-8", _HEADERS)
