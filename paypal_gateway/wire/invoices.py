"""Invoices."""

from datetime import date

from pydantic import AliasPath, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Moment, Resource, SignedAmount, Text, Url

_BILLING = ("primary_recipients", 0, "billing_info")
_METADATA = ("detail", "metadata")


class _Payment(Resource):
    type: Text = ""
    payment_id: Id | None = None


class _Item(Resource):
    name: Text = ""


class Invoice(Linked):
    id: Id
    status: Id
    amount: Amount
    due_amount: SignedAmount | None = None
    number: Text | None = Field(None, validation_alias=AliasPath("detail", "invoice_number"))
    due_date: date | None = Field(None, validation_alias=AliasPath("detail", "payment_term", "due_date"))
    create_time: Moment | None = Field(None, validation_alias=AliasPath(*_METADATA, "create_time"))
    first_sent_time: Moment | None = Field(None, validation_alias=AliasPath(*_METADATA, "first_sent_time"))
    last_sent_time: Moment | None = Field(None, validation_alias=AliasPath(*_METADATA, "last_sent_time"))
    payer_url: Url | None = Field(None, validation_alias=AliasPath(*_METADATA, "recipient_view_url"))
    recipient: Text | None = Field(None, validation_alias=AliasPath(*_BILLING, "email_address"))
    recipient_name: Text | None = Field(None, validation_alias=AliasPath(*_BILLING, "name", "full_name"))
    items: list[_Item] = []
    paid: Amount | None = Field(None, validation_alias=AliasPath("payments", "paid_amount"))
    payments: list[_Payment] = Field([], validation_alias=AliasPath("payments", "transactions"))
    refunded: Amount | None = Field(None, validation_alias=AliasPath("refunds", "refund_amount"))


class _Found(Resource):
    id: Id
    number: Text | None = Field(None, validation_alias=AliasPath("detail", "invoice_number"))


class InvoiceSearch(Resource):
    items: list[_Found] = []
