"""Shipment tracking."""

from django.utils import timezone

from paypal_gateway import mirror, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Shipment


def read_shipment(paypal: PayPal, capture_id: str, tracking_number: str = "") -> Shipment:
    """Raises Unknown when there is no tracker. Naming the number is the sure way to find one of several."""
    read_at = timezone.now()
    query = {"transaction_id": capture_id} | ({"tracking_number": tracking_number} if tracking_number else {})
    shipment = wire.Shipment.read({"trackers": []} | paypal.get("/v1/shipping/trackers", query))
    if not shipment.trackers:
        raise Unknown
    return mirror.store_shipment(paypal.connection, shipment, read_at=read_at)
