"""Disputes."""

from django.db import models

from paypal_gateway.models.base import Priced


class Dispute(Priced):
    CLOSED = "RESOLVED"

    capture_id = models.CharField(max_length=64)
    reason = models.CharField(max_length=64, blank=True)
    respond_by = models.DateTimeField(null=True)

    class Meta(Priced.Meta):
        indexes = [models.Index(fields=["connection", "capture_id"], name="dispute_by_capture")]
