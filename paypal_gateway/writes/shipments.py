"""Shipment tracking."""

from urllib.parse import urlencode

from paypal_gateway.client import Request
from paypal_gateway.writes.carriers import carrier_fields


def add_tracker(*, capture_id: str, tracking_number: str, carrier: str | None = None) -> Request:
    identity = {"transaction_id": capture_id, "tracking_number": tracking_number}
    tracker = identity | {"status": "SHIPPED"} | (carrier_fields("carrier", carrier) if carrier else {})
    return Request(
        path="/v1/shipping/trackers-batch",
        body={"trackers": [tracker]},
        shown_at=f"/v1/shipping/trackers?{urlencode(identity)}",
    )
