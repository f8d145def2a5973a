"""Transaction Search's pages and rows."""

from typing import Annotated, Any, Literal

from pydantic import AliasPath, AwareDatetime, Field

from paypal_gateway.wire.base import Amount, Id, Resource, SignedAmount, Text
from paypal_gateway.wire.payments import Phone


class TransactionInfo(Resource):
    transaction_id: Id
    transaction_event_code: Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,16}$")]
    transaction_status: Literal["S", "P", "D", "V"]
    transaction_initiation_date: AwareDatetime
    transaction_amount: Amount
    signed_amount: SignedAmount = Field(validation_alias=AliasPath("transaction_amount"))
    fee_amount: Amount | None = None
    signed_fee: SignedAmount | None = Field(None, validation_alias=AliasPath("fee_amount"))
    paypal_reference_id: Id | Literal[""] = ""
    invoice_id: Text = ""
    custom_field: Text = ""
    transaction_subject: Text = ""
    transaction_note: Text = ""


class _Payer(Resource):
    given_name: Text = Field("", validation_alias=AliasPath("payer_name", "given_name"))
    surname: Text = Field("", validation_alias=AliasPath("payer_name", "surname"))
    full_name: Text = Field("", validation_alias=AliasPath("payer_name", "alternate_full_name"))
    email_address: Text = ""
    phone_number: Phone = Phone()

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.surname}".strip() or self.full_name


class _Item(Resource):
    name: Text = Field("", validation_alias="item_name")
    quantity: Text = Field("1", validation_alias="item_quantity")


class SearchPage(Resource):
    transaction_details: list[Any]
    account_number: Annotated[Text, Field(max_length=200)] = ""
    total_pages: int = 0
    last_refreshed_datetime: AwareDatetime | None = None


class SearchRow(Resource):
    info: TransactionInfo = Field(validation_alias="transaction_info")
    payer: _Payer = Field(_Payer(), validation_alias="payer_info")
    items: list[_Item] = Field([], validation_alias=AliasPath("cart_info", "item_details"))
