"""Checkouts, and what a buyer is given: a link to pay with, or a word about their refund."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.areas.base import Area, Detail, Document, Offer, Panel, Row
from approvals.areas.records import shown
from approvals.catalogue.order_reads import GetOrder, ListOrders
from approvals.catalogue.orders import CreateOrder, PayOrder
from approvals.catalogue.payments import CreateRefund
from approvals.checkouts.refund_notes import notes_about
from approvals.checkouts.standing import payment_of, standings_of
from approvals.models import Action
from merchants.models import Member
from merchants.money import Money
from merchants.wording import render
from paypal_gateway.phrases import status_in_words
from policy.signals.scanner import scan

_TONES = {"awaited": "wait", "pending": "busy", "received": "good", "missed": "idle"}


def _row(order: Document) -> Row:
    description = order["third_party"]["description"]
    return Row(
        id=order["id"],
        title=description or order["id"],
        amount=Money.parse(order["amount"], order["currency"]),
        at=datetime.fromisoformat(order["created_at"]),
        status=render(status_in_words(order["capture_status"] or order["status"])),
        tone=_TONES[payment_of(order["status"], order["capture_status"])],
        has_instructing_text=bool(scan(description)),
    )


def _detail(member: Member, order_id: str) -> Detail:
    order = shown(GetOrder.name, order_id=order_id)
    collect = Offer(PayOrder.name, _("Collect the payment"), {"order_id": order_id})
    return Detail(
        row=_row(order),
        panel=Panel("areas/checkouts/detail.html", order),
        offers=[collect] if order["status"] == "APPROVED" else [],
        actions=Q(tool=CreateOrder.name, paypal_id=order_id) | Q(tool=PayOrder.name, arguments__order_id=order_id),
    )


def _link_panels(actions: Sequence[Action]) -> dict[UUID, Panel]:
    return {
        pk: Panel("areas/checkouts/card.html", standing, is_live=standing.payment in {"awaited", "pending"})
        for pk, standing in standings_of(actions).items()
    }


def _refund_panel(action: Action) -> Panel | None:
    notes = notes_about(action)
    return Panel("areas/checkouts/refund_notes.html", notes) if notes else None


AREAS = (
    Area(
        slug="checkouts",
        label=_("Checkouts"),
        icon="cart",
        empty=_("A checkout is a link or a QR code that a buyer pays with."),
        list_tool=ListOrders.name,
        reads=[GetOrder.name],
        row=_row,
        detail=_detail,
        offers=[Offer(CreateOrder.name, _("New checkout"))],
        card_panels={CreateRefund.name: _refund_panel},
        card_panels_at_once={CreateOrder.name: _link_panels},
        labels={"buyer_email": _("The buyer's email")},
        checks={
            "other_app": _("The order was made in Tillguard"),
            "not_approved": _("The buyer has approved it"),
            "other_link": _("No other link to this sale was paid"),
        },
    ),
)
