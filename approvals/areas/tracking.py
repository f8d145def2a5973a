"""Tracking."""

from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.areas.base import Area, Detail, Document, Offer, Panel, Row
from approvals.catalogue.tracking import CreateShipmentTracking, GetShipmentTracking, ListShipmentTracking
from approvals.reading import read_or_look_up
from merchants.models import Member
from merchants.wording import render
from paypal_gateway.phrases import status_in_words
from paypal_gateway.writes.carriers import carrier_name

_TONES = {"DELIVERED": "good", "SHIPPED": "busy", "IN_TRANSIT": "busy", "ON_HOLD": "wait"}


def trackers_shown(trackers: list[dict[str, str]]) -> list[Document]:
    """As areas/tracking/trackers.html takes them."""
    return [
        {"number": one["number"], "carrier": carrier_name(one["carrier"]), "status": status_in_words(one["status"])}
        for one in trackers
    ]


def _row(shipment: Document) -> Row:
    status, texts = shipment["status"], shipment["third_party"]
    return Row(
        id=shipment["id"],
        title=texts["payer_name"] or _("Buyer not named"),
        about=" · ".join(f"{carrier_name(one['carrier'])} {one['number']}".strip() for one in texts["trackers"]),
        at=datetime.fromisoformat(shipment["created_at"]) if status else None,
        status=render(status_in_words(status)) if status else _("No tracking yet"),
        tone=_TONES.get(status, "idle"),
    )


def _detail(member: Member, capture_id: str) -> Detail:
    named = {"capture_id": capture_id}
    shipment = read_or_look_up(member=member, tool_name=GetShipmentTracking.name, arguments=named)
    trackers = trackers_shown(shipment["third_party"]["trackers"])
    return Detail(
        row=_row(shipment),
        panel=Panel("areas/tracking/detail.html", named | {"trackers": trackers}),
        offers=[Offer(CreateShipmentTracking.name, _("Add tracking"), named)],
        actions=Q(tool=CreateShipmentTracking.name, arguments__capture_id=capture_id),
    )


AREAS = (
    Area(
        slug="tracking",
        label=_("Tracking"),
        icon="truck",
        empty=_("Add a tracking number from a payment's page. It is your best evidence if a buyer disputes."),
        list_tool=ListShipmentTracking.name,
        reads=[GetShipmentTracking.name],
        row=_row,
        detail=_detail,
        offers=[Offer(CreateShipmentTracking.name, _("Choose a payment to track"), route="payments")],
        labels={"tracking_number": _("Tracking number"), "carrier": _("Carrier")},
        hints={"carrier": _("Such as DHL or Aramex.")},
    ),
)
