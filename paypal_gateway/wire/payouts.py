"""Batches of payouts, and their items."""

from pydantic import AliasPath, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Moment, Resource, Text


class PayoutItem(Resource):
    id: Id = Field(validation_alias="payout_item_id")
    batch_id: Id = Field(validation_alias="payout_batch_id")
    status: Id = Field("PENDING", validation_alias="transaction_status")
    amount: Amount = Field(validation_alias=AliasPath("payout_item", "amount"))
    receiver: Text = Field(validation_alias=AliasPath("payout_item", "receiver"))
    note: Text | None = Field(None, validation_alias=AliasPath("payout_item", "note"))
    sender_item_id: Text | None = Field(None, validation_alias=AliasPath("payout_item", "sender_item_id"))
    transaction_id: Id | None = None
    fee: Amount | None = Field(None, validation_alias="payout_item_fee")
    error: Id | None = Field(None, validation_alias=AliasPath("errors", "name"))
    time_processed: Moment | None = None

    @property
    def position(self) -> int | None:
        text = self.sender_item_id or ""
        return int(text) if text.isdecimal() and len(text) <= 5 else None


class PayoutHeader(Resource):
    id: Id = Field(validation_alias="payout_batch_id")
    status: Id = Field(validation_alias="batch_status")
    sender_batch_id: Text = Field("", validation_alias=AliasPath("sender_batch_header", "sender_batch_id"))
    amount: Amount | None = None  # The answer to a new batch has neither this nor items.
    time_created: Moment | None = None


class Payout(Linked):
    header: PayoutHeader = Field(validation_alias="batch_header")
    items: list[PayoutItem] = []
    total_items: int = 0

    @property
    def has_more(self) -> bool:
        return len(self.items) < self.total_items if self.total_items else bool(self.link("next"))
