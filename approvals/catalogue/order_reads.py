"""Checkout orders as the mirror has them."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from approvals.catalogue import documents
from approvals.catalogue.arguments import Arguments, Paged, PayPalId
from approvals.catalogue.base import NotInMirror, ReadTool
from approvals.catalogue.wallet_links import WALLET_LINKS, is_for_the_holder_alone
from approvals.models import Action
from audit.format import timestamp
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Order, Payment

_ORDER = phrase("get_order", _("Order {id} for {amount} on {at}: {status}."))
_ORDERS = phrase("list_orders", _("Checkouts shown: {count}, newest first."))


class OrderId(Arguments):
    order_id: PayPalId


class GetOrder(ReadTool[OrderId]):
    name = "get_order"
    description = _("Show a checkout order.")
    arguments = OrderId

    def run(self, connection: Connection, arguments: OrderId) -> dict[str, Any]:
        order = self.need(Order, connection, arguments.order_id)
        if is_for_the_holder_alone(order):
            raise NotInMirror(Order, arguments.order_id)
        return _in_full(_with_captures(connection).get(pk=order.pk))

    def sentence(self, result: dict[str, Any]) -> Message:
        return _ORDER(**documents.in_words(result))


class ListOrders(ReadTool[Paged]):
    name = "list_orders"
    description = _("List the checkouts made here, newest first.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        ours = (
            Action.objects.filter(connection=connection, tool="create_order").exclude(WALLET_LINKS).values("paypal_id")
        )
        orders = _with_captures(connection).filter(paypal_id__in=ours).order_by("-created_at", "-pk")
        return documents.page_of(orders, arguments, _in_full)

    def sentence(self, result: dict[str, Any]) -> Message:
        return _ORDERS(count=len(result["results"]))


def _with_captures(connection: Connection) -> QuerySet[Any]:
    capture = Payment.objects.filter(connection=connection, paypal_id=OuterRef("capture_id"))
    return Order.objects.filter(connection=connection).annotate(capture_status=Subquery(capture.values("status")))


def _in_full(order: Any) -> dict[str, Any]:
    return documents.order_summary(order) | {
        "capture_status": order.capture_status,
        "expires_at": order.expires_at and timestamp(order.expires_at),
        "third_party": {"description": order.description},
    }
