"""Orders, captures and refunds."""

from pydantic import AliasPath, AwareDatetime, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Resource, Text


class Capture(Linked):
    id: Id
    status: Id
    amount: Amount
    create_time: AwareDatetime | None = None
    invoice_id: Text = ""
    custom_id: Text = ""
    fee: Amount | None = Field(None, validation_alias=AliasPath("seller_receivable_breakdown", "paypal_fee"))
    related_order_id: Id | None = Field(
        None, validation_alias=AliasPath("supplementary_data", "related_ids", "order_id")
    )

    @property
    def order_id(self) -> str:
        return self.related_order_id or self.parent_id("orders")


class Refund(Linked):
    id: Id
    status: Id
    amount: Amount
    create_time: AwareDatetime | None = None
    invoice_id: Text = ""


class Item(Resource):
    name: Text = ""
    quantity: Text = "1"


class PurchaseUnit(Resource):
    amount: Amount | None = None  # The answer to a capture may leave it out.
    invoice_id: Text = ""
    custom_id: Text = ""
    description: Text = ""
    items: list[Item] = []
    captures: list[Capture] = Field([], validation_alias=AliasPath("payments", "captures"))
    refunds: list[Refund] = Field([], validation_alias=AliasPath("payments", "refunds"))


class Phone(Resource):
    country_code: Text = ""
    national_number: Text = ""

    @property
    def number(self) -> str:
        is_whole = self.country_code and self.national_number
        return f"+{self.country_code}{self.national_number}" if is_whole else self.national_number


class Payer(Resource):
    payer_id: Id | None = None
    given_name: Text = Field("", validation_alias=AliasPath("name", "given_name"))
    surname: Text = Field("", validation_alias=AliasPath("name", "surname"))
    email_address: Text = ""
    phone: Phone = Field(Phone(), validation_alias=AliasPath("phone", "phone_number"))


class Order(Linked):
    id: Id
    status: Id
    create_time: AwareDatetime | None = None
    purchase_units: list[PurchaseUnit] = Field(min_length=1)
    payer: Payer = Payer()
