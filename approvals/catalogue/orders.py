"""Checkout orders."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals import phrases, states
from approvals.catalogue import documents
from approvals.catalogue.arguments import Address, MoneyArguments, OneLine, PayPalId, WriteArguments, personal
from approvals.catalogue.base import Assessment, Check, Line, Outcome, WriteTool
from approvals.catalogue.order_reads import GetOrder, ListOrders
from approvals.catalogue.references import made_by, makers_of
from approvals.catalogue.wallet_links import is_wallet_link, sellers_of
from approvals.checkouts.links import links_of
from approvals.models import Action
from approvals.states import State
from merchants.models import Notification
from merchants.notifications import notify
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Mirrored, Order, Payment
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import mirrored
from policy.language import Decision

_CREATE = phrase("create_order", _("Make a checkout for {amount}"))
_PAY = phrase("pay_order", _("Collect the payment for order {order_id}"))
_UNKNOWN = phrase("check.unknown_order", _("This shop has no order {order_id}. Check the id, and ask again."))
_OTHER_APP = phrase("check.other_app", _("This order was not made in Tillguard. Collect it in the app that made it."))
_NOT_APPROVED = phrase(
    "check.not_approved", _("The buyer has not approved this order. Send them its link; it is collected when they do.")
)
_OTHER_LINK = phrase(
    "check.other_link",
    _("The buyer has used another link to this sale already. Approve this only if they mean to pay twice."),
)
_PAID = phrase("news.checkout_paid", _("The buyer has paid {amount} for checkout {order_id}."))


class OrderArguments(MoneyArguments):
    description: Annotated[str, OneLine] = personal("What is sold. The buyer sees this.", max_length=127)
    buyer_email: Address | None = personal("Who is expected to pay.", max_length=254, default=None)


class CreateOrder(WriteTool[OrderArguments]):
    name = "create_order"
    description = _("Make a checkout link for a buyer.")
    arguments = OrderArguments

    def sentence(self, arguments: OrderArguments) -> Message:
        return _CREATE(amount=arguments.money)

    def assess(self, action: Action, arguments: OrderArguments) -> Assessment:
        return Assessment(lines=[Line(amount=arguments.money)])

    def refresh(self, paypal: PayPal, arguments: OrderArguments) -> None:
        """A new order depends on nothing at PayPal."""

    def request(self, action: Action, arguments: OrderArguments) -> Request:
        return writes.create_order(
            amount=arguments.money,
            description=arguments.description,
            buyer_email=arguments.buyer_email,
            reference=action.reference,
            invoice_id=action.idempotency_key if is_wallet_link(action) else "",
        )

    def store_answer(self, action: Action, arguments: OrderArguments, answer: Json, *, read_at: datetime) -> str:
        return mirror.store_order(action.connection, wire.Order.read(answer), read_at=read_at).paypal_id

    def read_back(self, paypal: PayPal, action: Action, arguments: OrderArguments) -> None:
        # Orders cannot be listed, so without its id only a replay or a webhook finds this one.
        if action.paypal_id:
            reads.read_order(paypal, action.paypal_id)

    def outcome(self, action: Action, arguments: OrderArguments) -> Outcome | None:
        order = Order.objects.filter(made_by(action)).first()
        if order is None:
            return None
        notice = None if order.amount == arguments.money else phrases.MISMATCH(found=order.amount)
        state = State.UNCERTAIN if notice else State.SUCCEEDED
        result = documents.order_summary(order) | ({"approval_url": None} if is_wallet_link(action) else {})
        return Outcome(state=state, paypal_id=order.paypal_id, result=result, notice=notice)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        return makers_of(row, tool=self.name) if isinstance(row, Order) else ()

    def follow(self, row: Mirrored) -> None:
        """Tell whoever made the link that it is paid, once."""
        if not isinstance(row, Order | Payment):
            return
        order = row if isinstance(row, Order) else mirrored(Order, row.connection, row.order_id)
        payment = mirrored(Payment, row.connection, order.capture_id) if order else None
        if order is None or payment is None or payment.status != "COMPLETED":
            return
        for maker in sellers_of(order):
            path = maker.get_absolute_url()
            if not Notification.objects.filter(member=maker.requester, path=path, message__phrase=_PAID.key).exists():
                message = _PAID(amount=payment.amount, order_id=order.paypal_id)
                notify(members=[maker.requester], message=message, path=path)


class PayArguments(WriteArguments):
    order_id: PayPalId


class PayOrder(WriteTool[PayArguments]):
    name = "pay_order"
    description = _("Collect the payment for an order that its buyer has approved.")
    arguments = PayArguments

    def sentence(self, arguments: PayArguments) -> Message:
        return _PAY(order_id=arguments.order_id)

    def assess(self, action: Action, arguments: PayArguments) -> Assessment:
        order = mirrored(Order, action.connection, arguments.order_id)
        checks = [Check("not_found", order is not None, _UNKNOWN(order_id=arguments.order_id), look_up_first=True)]
        if order is None:
            return Assessment(checks=checks)
        # An order that is captured already is only adopted, and nothing is sent.
        if not order.capture_id:
            makers = sellers_of(order)
            if others := {link.paypal_id for maker in makers for link in links_of(maker) if link != maker} - {""}:
                is_first = not self._is_collecting(others, before=action)
                checks.append(Check("other_link", is_first, _OTHER_LINK(), Decision.NEEDS_APPROVAL))
            checks += [
                Check("other_app", bool(makers), _OTHER_APP()),
                Check("not_approved", order.status == "APPROVED", _NOT_APPROVED(), look_up_first=True),
            ]
        return Assessment(checks=checks, lines=[Line(amount=order.amount)])

    def refresh(self, paypal: PayPal, arguments: PayArguments) -> None:
        reads.read_order(paypal, arguments.order_id)

    def request(self, action: Action, arguments: PayArguments) -> Request:
        return writes.capture_order(order_id=arguments.order_id, reference=action.reference)

    def store_answer(self, action: Action, arguments: PayArguments, answer: Json, *, read_at: datetime) -> str:
        return mirror.store_order(action.connection, wire.Order.read(answer), read_at=read_at).paypal_id

    def read_back(self, paypal: PayPal, action: Action, arguments: PayArguments) -> None:
        if action.paypal_id:
            reads.read_order(paypal, action.paypal_id)

    def outcome(self, action: Action, arguments: PayArguments) -> Outcome | None:
        order = mirrored(Order, action.connection, arguments.order_id)
        return outcome_of_capture(order) if order else None

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        if not isinstance(row, Order | Payment):
            return ()
        order_id = row.paypal_id if isinstance(row, Order) else row.order_id
        return list(Action.objects.filter(connection=row.connection_id, tool=self.name, arguments__order_id=order_id))

    def _is_collecting(self, order_ids: set[str], *, before: Action) -> bool:
        """Whether any of these orders is paid, or ahead of this action on its way to be."""
        paid = Payment.objects.filter(order_id__in=order_ids, status__in={*Payment.PAID, "PENDING"})
        is_ahead = Q(state__in=states.WORKING) | Q(state__in=states.OPEN, created_at__lt=before.created_at)
        ahead = Action.objects.filter(is_ahead, tool=self.name, arguments__order_id__in=list(order_ids))
        return paid.exists() or ahead.exists()


def outcome_of_capture(order: Order) -> Outcome | None:
    capture = mirrored(Payment, order.connection, order.capture_id)
    if capture is None:
        return None
    # A COMPLETED order can hold a capture that is pending or declined.
    state, notice = State.SUBMITTED, None
    if capture.status in {"DECLINED", "FAILED", "REVERSED"}:
        state, notice = State.FAILED, phrases.ENDED_AS(status=status_in_words(capture.status))
    elif capture.amount != order.amount:
        state, notice = State.UNCERTAIN, phrases.MISMATCH(found=capture.amount)
    elif capture.status in Payment.PAID:
        state = State.SUCCEEDED
    result = documents.order_summary(order) | {"capture_status": capture.status}
    return Outcome(state=state, paypal_id=order.paypal_id, result=result, notice=notice)


TOOLS = (CreateOrder(), GetOrder(), ListOrders(), PayOrder())
