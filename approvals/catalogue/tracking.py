"""Shipment tracking, which the buyer sees at PayPal and which answers a dispute."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from django.utils.translation import gettext_lazy as _
from pydantic import AfterValidator

from approvals.catalogue import documents
from approvals.catalogue.arguments import OneLine, Paged, PayPalId, WriteArguments, personal
from approvals.catalogue.base import Assessment, Check, Line, Outcome, ReadTool, WriteTool
from approvals.catalogue.payments import CaptureId
from approvals.models import Action
from approvals.states import IN_FLIGHT, State
from merchants.text import fold
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Connection, Mirrored, Payment, Shipment
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.watching import read_soon

_SENTENCE = phrase("create_shipment_tracking", _("Add tracking to payment {capture_id}"))
_SHIPMENT = phrase("get_shipment_tracking", _("The shipment of payment {id}: {status}."))
_UNTRACKED = phrase(
    "get_shipment_tracking.none",
    _("No tracking is known for payment {id}. If some was added elsewhere, ask again in a moment."),
)
_LISTED = phrase("list_shipment_tracking", _("Payments with tracking: {count}."))
_UNKNOWN = phrase("check.no_payment_to_track", _("This shop has no payment {capture_id}. Check the id."))


def _tracking_number(text: str) -> str:
    """As a label prints it, in groups, or as a phone types it, it is the same number."""
    number = fold(text).replace(" ", "").upper()
    if not re.fullmatch(r"[A-Z0-9][A-Z0-9._-]{2,63}", number):
        raise ValueError(_("Write the tracking number as the label shows it, in Latin letters and digits."))
    return number


TrackingNumber = Annotated[str, AfterValidator(_tracking_number)]
Carrier = Annotated[str, OneLine]


def shipment_document(payment: Payment | None, shipment: Shipment | None, *, capture_id: str) -> dict[str, Any]:
    known = documents.common(shipment) if shipment else {"id": capture_id, "status": None, "created_at": None}
    texts = {"payer_name": payment.payer_name if payment else "", "trackers": shipment.trackers if shipment else []}
    return known | {"capture_id": capture_id, "third_party": texts}


class TrackingArguments(WriteArguments):
    capture_id: PayPalId
    tracking_number: TrackingNumber = personal("The buyer sees this.", max_length=100)
    carrier: Carrier | None = personal("Such as DHL or Aramex.", max_length=64, default=None)


class CreateShipmentTracking(WriteTool[TrackingArguments]):
    name = "create_shipment_tracking"
    description = _("Add a tracking number to a payment.")
    arguments = TrackingArguments
    has_amount = False

    def sentence(self, arguments: TrackingArguments) -> Message:
        return _SENTENCE(capture_id=arguments.capture_id)

    def assess(self, action: Action, arguments: TrackingArguments) -> Assessment:
        exists = mirrored(Payment, action.connection, arguments.capture_id) is not None
        check = Check("not_found", exists, _UNKNOWN(capture_id=arguments.capture_id), look_up_first=True)
        return Assessment(checks=[check], lines=[Line()] if exists else [])

    def refresh(self, paypal: PayPal, arguments: TrackingArguments) -> None:
        reads.read_payment(paypal, arguments.capture_id)
        with suppress(Unknown):
            reads.read_shipment(paypal, arguments.capture_id, arguments.tracking_number)

    def request(self, action: Action, arguments: TrackingArguments) -> Request:
        return writes.add_tracker(
            capture_id=arguments.capture_id, tracking_number=arguments.tracking_number, carrier=arguments.carrier
        )

    def store_answer(self, action: Action, arguments: TrackingArguments, answer: Json, *, read_at: datetime) -> str:
        if answer.get("transaction_id") or answer.get("trackers"):
            mirror.store_shipment(action.connection, wire.Shipment.read(answer), read_at=read_at)
        else:
            read_soon(action.connection, Shipment, arguments.capture_id)
        return arguments.capture_id

    def read_back(self, paypal: PayPal, action: Action, arguments: TrackingArguments) -> None:
        if action.paypal_id:
            reads.read_shipment(paypal, arguments.capture_id, arguments.tracking_number)

    def outcome(self, action: Action, arguments: TrackingArguments) -> Outcome | None:
        capture_id = arguments.capture_id
        shipment = mirrored(Shipment, action.connection, capture_id)
        if not action.paypal_id and not (shipment and shipment.has_tracker(arguments.tracking_number)):
            return None
        result = shipment_document(None, shipment, capture_id=capture_id)
        return Outcome(state=State.SUCCEEDED, paypal_id=capture_id, result=result)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        if not isinstance(row, Shipment):
            return ()
        ours = Action.objects.filter(connection=row.connection_id, tool=self.name, state__in=IN_FLIGHT)
        return list(ours.filter(arguments__capture_id=row.paypal_id))


class GetShipmentTracking(ReadTool[CaptureId]):
    name = "get_shipment_tracking"
    description = _("Show a payment's tracking numbers.")
    arguments = CaptureId

    def run(self, connection: Connection, arguments: CaptureId) -> dict[str, Any]:
        payment = self.need(Payment, connection, arguments.capture_id)
        # PayPal has neither a list of trackers nor an event for them, so only asking finds one from elsewhere.
        read_soon(connection, Shipment, payment.paypal_id)
        shipment = mirrored(Shipment, connection, payment.paypal_id)
        return shipment_document(payment, shipment, capture_id=payment.paypal_id)

    def sentence(self, result: dict[str, Any]) -> Message:
        status = result["status"]
        return _SHIPMENT(id=result["id"], status=status_in_words(status)) if status else _UNTRACKED(id=result["id"])


class ListShipmentTracking(ReadTool[Paged]):
    name = "list_shipment_tracking"
    description = _("List the payments that have tracking, newest first.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        shipments = Shipment.objects.filter(connection=connection).order_by("-created_at", "-pk")
        start = (arguments.page - 1) * arguments.page_size
        shown = shipments[start : start + arguments.page_size].values("paypal_id")
        payments = {one.paypal_id: one for one in Payment.objects.filter(connection=connection, paypal_id__in=shown)}

        def document(shipment: Shipment) -> dict[str, Any]:
            return shipment_document(payments.get(shipment.paypal_id), shipment, capture_id=shipment.paypal_id)

        return documents.page_of(shipments, arguments, document) | {"count": shipments.count()}

    def sentence(self, result: dict[str, Any]) -> Message:
        return _LISTED(count=result["count"])


TOOLS = (CreateShipmentTracking(), GetShipmentTracking(), ListShipmentTracking())
