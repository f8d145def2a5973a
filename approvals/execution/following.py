"""What follows when the mirror learns something, whether from a webhook, a poll or our own call."""

from django.apps import apps
from django.urls import reverse

from approvals import phrases
from approvals.alerts.deadlines import follow_deadline
from approvals.announcements import tell
from approvals.balances import balance_of
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.disputes.reading import NEW_DISPUTE
from approvals.catalogue.orders import PayOrder
from approvals.catalogue.wallet_links import sellers_of
from approvals.decisions.proposing import Origin, propose
from approvals.execution.settling import follow_record
from approvals.models import Channel
from approvals.selectors import every_action
from approvals.states import State
from approvals.transitions import amend, log
from audit import chain
from audit.chain import system
from audit.selectors import entries
from merchants.errors import NotAllowed
from merchants.models import Notification, Shop
from merchants.notifications import notify, post_to_chats
from merchants.roles import Permission
from merchants.selectors import members_who_can, owners
from paypal_gateway.dispute_words import reason_in_words
from paypal_gateway.models import Dispute, Order, Payment, Refund, Shipment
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
            tool.follow(row)
        if isinstance(row, Refund):
            _follow_refund(row)
        elif isinstance(row, Dispute):
            _follow_dispute(row)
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
        _match_restricted(refund)


def _follow_dispute(dispute: Dispute) -> None:
    connection = dispute.connection
    path = reverse("record", args=[dispute.shop_id, "disputes", dispute.paypal_id])
    if dispute.is_open and not Notification.objects.filter(path=path, message__phrase=NEW_DISPUTE.key).exists():
        message = NEW_DISPUTE(amount=dispute.amount, reason=reason_in_words(dispute.reason or "OTHER"))
        notify(members=members_who_can(Permission.READ), message=message, path=path)
        post_to_chats(message=message, path=path)
        if dispute.capture_id:
            # What an answer needs. Nothing else would bring in tracking that another app added.
            read_soon(connection, Shipment, dispute.capture_id)
            read_soon(connection, Payment, dispute.capture_id)
    follow_deadline(dispute)
    if not dispute.is_open and dispute.capture_id:
        read_soon(connection, Payment, dispute.capture_id)
    # A refund that passed for an offer's is an outside one after all, if that offer has come to nothing.
    since = max(dispute.created_at, connection.created_at)
    for refund in Refund.objects.filter(connection=connection, capture_id=dispute.capture_id, created_at__gte=since):
        _follow_refund(refund)


def _match_restricted(refund: Refund) -> None:
    """Someone was told to make this refund in the app that took the payment, and it seems that they have."""
    restricted = every_action().filter(
        connection=refund.connection_id,
        state=State.FAILED,
        notice__code="REFUND_IS_RESTRICTED",
        movements__capture_id=refund.capture_id,
        movements__amount_minor=refund.amount_minor,
    )
    if action := restricted.order_by("created_at").first():
        notice = {"code": "refunded_elsewhere", "message": phrases.REFUNDED_ELSEWHERE(refund_id=refund.paypal_id)}
        amend(action, notice=notice, dismissed=True)
        data = {"tool": action.tool, "state": action.state, "paypal_id": refund.paypal_id, "notice": notice}
        log(action, "matched", actor=system("paypal"), data=data)
        tell([action.requester], phrases.WAS_DONE_ELSEWHERE, action)


def _collect(order: Order) -> None:
    """The buyer has approved an order of ours: capture it for whoever made it, once."""
    for maker in sellers_of(order):
        try:
            propose(
                member=maker.requester,
                tool_name=PayOrder.name,
                arguments={"order_id": order.paypal_id},
                idempotency_key=order.paypal_id,
                origin=Origin(channel=Channel.SYSTEM),
            )
        except NotAllowed:
            message = phrases.NOT_COLLECTED(order_id=order.paypal_id)
            notify(members=members_who_can(Permission.APPROVE), message=message, path=maker.get_absolute_url())
