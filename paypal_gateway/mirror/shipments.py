"""Shipment tracking."""

from datetime import datetime

from audit import chain
from paypal_gateway import wire
from paypal_gateway.errors import Unreadable
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Shipment


def store_shipment(connection: Connection, shipment: wire.Shipment, *, read_at: datetime) -> Shipment:
    """An answer may show only one of a payment's trackers, so the others are kept."""
    if not shipment.trackers:
        raise Unreadable
    capture_id = shipment.trackers[0].capture_id
    with chain.locked(connection.shop_id):
        row = Shipment.objects.filter(connection=connection, paypal_id=capture_id).first()
        known = {tracker["number"]: tracker for tracker in row.trackers} if row else {}
        read = {tracker.tracking_number: _entry(tracker) for tracker in shipment.trackers}
        if row and row.read_at > read_at:
            read, read_at = read | known, row.read_at
        trackers = list((known | read).values())
        return upsert(
            Shipment,
            connection,
            capture_id,
            status=trackers[-1]["status"],
            created_at=None,
            read_at=read_at,
            current={"trackers": trackers},
        )


def _entry(tracker: wire.Tracker) -> dict[str, str]:
    carrier = tracker.carrier_name_other or tracker.carrier
    return {"number": tracker.tracking_number, "carrier": carrier, "status": tracker.status}
