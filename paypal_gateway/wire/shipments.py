"""Shipment tracking."""

from typing import Any

from pydantic import Field, model_validator

from paypal_gateway.wire.base import Id, Resource, Text


class Tracker(Resource):
    capture_id: Id = Field(validation_alias="transaction_id")
    status: Id
    tracking_number: Text = ""
    carrier: Text = ""
    carrier_name_other: Text = ""


class Shipment(Resource):
    trackers: list[Tracker]

    @model_validator(mode="before")
    @classmethod
    def _one_or_many(cls, fields: Any) -> Any:
        """PayPal describes the answer as one tracker, though a payment can have several."""
        return {"trackers": [fields]} if isinstance(fields, dict) and "transaction_id" in fields else fields
