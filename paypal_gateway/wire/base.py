"""The shapes that PayPal's APIs share."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import (
    AfterValidator,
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
        case {"currency_code": str(currency), "value": str(amount)} | {"currency": str(currency), "value": str(amount)}:
            return Money.parse(amount.removeprefix("-"), currency)
    raise ValueError("not an amount")


def _signed_money(value: Any) -> Money:
    money = _money(value)
    return Money(-money.minor, money.currency) if value["value"].startswith("-") else money


SignedAmount = Annotated[Money, PlainValidator(_signed_money)]
Amount = Annotated[Money, PlainValidator(_money)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]

Url = Annotated[Text, AfterValidator(lambda url: url if url.startswith(("https://", "http://")) else "")]
# Some of PayPal's own samples leave out the zone.
Moment = Annotated[datetime, AfterValidator(lambda moment: moment if moment.tzinfo else moment.replace(tzinfo=UTC))]


def in_utc(moment: datetime, timespec: str = "seconds") -> str:
    return moment.astimezone(UTC).isoformat(timespec=timespec).replace("+00:00", "Z")


def reference_in(text: str) -> str:
    """The text, if it has the form of an action's reference."""
    with suppress(ValueError):
        if str(UUID(text)) == text:
            return text
    return ""


def minor_in(currency: str, amount: Money | None) -> int:
    """A fee or a part in another currency cannot be stored beside the amount."""
    return amount.minor if amount and amount.currency == currency else 0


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
    rel: str = ""
    href: Url = ""


class Linked(Resource):
    links: list[Link] = []

    def link(self, *rels: str) -> str:
        return next((link.href for link in self.links if link.rel in rels), "")

    def parent_id(self, collection: str) -> str:
        """The id at the end of the `up` link. Links name other hosts, so they are never followed."""
        _, found, paypal_id = self.link("up").rpartition(f"/{collection}/")
        return paypal_id if found and paypal_id.isascii() and paypal_id.isalnum() and len(paypal_id) <= 64 else ""
