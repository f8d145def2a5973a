"""Disputes."""

from pydantic import AliasPath, AwareDatetime, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Resource


class Dispute(Resource):
    dispute_id: Id
    status: Id
    dispute_amount: Amount
    reason: Id | None = None
    create_time: AwareDatetime | None = None
    seller_response_due_date: AwareDatetime | None = None
    capture_id: Id | None = Field(None, validation_alias=AliasPath("disputed_transactions", 0, "seller_transaction_id"))


class DisputePage(Linked):
    items: list[Dispute] = []
