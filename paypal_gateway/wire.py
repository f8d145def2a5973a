"""The parts of PayPal's answers that we use. Unknown fields are ignored, since PayPal adds them freely."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasPath,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from merchants.money import Money
from merchants.text import storable
from paypal_gateway.errors import Unreadable


def _money(value: Any) -> Money:
    """Debits are negative in some APIs; the mirror keeps amounts unsigned."""
    match value:
        case {"currency_code": str(currency), "value": str(amount)}:
            return Money.parse(amount.removeprefix("-"), currency)
    raise ValueError("not an amount")


Amount = Annotated[Money, PlainValidator(_money)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]


class Resource(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        return (
            {name: value for name, value in fields.items() if value is not None} if isinstance(fields, dict) else fields
        )

    @classmethod
    def read(cls, answer: Any) -> Self:
        try:
            return cls.model_validate(answer)
        except ValidationError as error:
            raise Unreadable from error


class Link(Resource):
    rel: str
    href: Annotated[Text, AfterValidator(lambda url: url if url.startswith(("https://", "http://")) else "")]


class Linked(Resource):
    links: list[Link] = []

    def link(self, *rels: str) -> str:
        return next((link.href for link in self.links if link.rel in rels), "")

    def parent_id(self, collection: str) -> str:
        """The id at the end of the `up` link. Links name other hosts, so they are never followed."""
        _, found, paypal_id = self.link("up").rpartition(f"/{collection}/")
        return paypal_id if found and paypal_id.isascii() and paypal_id.isalnum() and len(paypal_id) <= 64 else ""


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
