"""Shipment tracking."""

from django.db import models

from paypal_gateway.models.base import Mirrored


class Shipment(Mirrored):
    """The tracking of one payment. Its `paypal_id` is the capture id, and its status is its newest tracker's."""

    trackers = models.JSONField(default=list)  # [{"number", "carrier", "status"}]

    @property
    def standing_trackers(self) -> list[dict[str, str]]:
        return [one for one in self.trackers if one["number"] and one["status"] != "CANCELLED"]

    def has_tracker(self, number: str) -> bool:
        return any(one["number"] == number for one in self.standing_trackers)
