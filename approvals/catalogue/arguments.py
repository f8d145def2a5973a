"""The building blocks of tools' arguments."""

import re
from datetime import date
from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field, model_validator

from audit.chain import Personal
from merchants.money import EXPONENTS, InvalidMoney, Money
from merchants.schemas import FieldProblem, Strict

PERSONAL = {"x-personal": True}
_TOO_LARGE = 10**12
_EMAIL = re.compile(r"[\w%+'-]{1,64}(\.[\w%+'-]{1,64}){0,8}@([a-z0-9][a-z0-9-]{0,62}\.){1,8}[a-z]{2,24}", re.IGNORECASE)


def _supported(currency: str) -> str:
    if currency not in EXPONENTS:
        raise ValueError(_("PayPal does not have this currency. Use a code such as USD or EUR."))
    return currency


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(_("This is required."))
    return text


def _one_line(text: str) -> str:
    if not text.strip() or text.splitlines() != [text]:
        raise ValueError(_("Write one line of text."))
    return text


def _address(text: str) -> str:
    """In lower case, so that no spelling of it escapes a rule. ASCII only, so that none merely looks like another."""
    address = text.strip()
    if not address.isascii() or not _EMAIL.fullmatch(address):
        raise ValueError(_("Write an email address in Latin letters, as in name@example.com."))
    return address.lower()


def _day(text: str) -> str:
    try:
        date.fromisoformat(text)
    except ValueError:
        raise ValueError(_("There is no such day.")) from None
    return text


PayPalId = Annotated[str, Field(pattern=r"^[A-Z0-9]{6,36}$", examples=["2GG279541U471931P"])]
HyphenatedId = Annotated[str, Field(pattern=r"^[A-Z0-9][A-Z0-9-]{5,49}$")]
Amount = Annotated[str, Field(description="A decimal string.", examples=["12.50"])]
Currency = Annotated[str, AfterValidator(_supported), Field(json_schema_extra={"enum": [*sorted(EXPONENTS)]})]
OneLine = AfterValidator(_one_line)
Address = Annotated[str, AfterValidator(_address)]
Day = Annotated[str, Field(pattern=r"^2[0-9]{3}-[0-9]{2}-[0-9]{2}$", examples=["2027-01-31"]), AfterValidator(_day)]


def personal(description: str, *, max_length: int, default: Any = ...) -> Any:
    """Free text, which the log holds only as a digest."""
    return Field(default, description=description, max_length=max_length, json_schema_extra=dict(PERSONAL))


class Arguments(Strict):
    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def for_the_log(self) -> dict[str, Any]:
        fields = type(self).model_fields
        return {
            name: Personal(value) if fields[name].json_schema_extra == PERSONAL else _for_the_log(getattr(self, name))
            for name, value in self.stored().items()
        }


def _for_the_log(value: Any) -> Any:
    if isinstance(value, list):
        return [_for_the_log(item) for item in value]
    return value.for_the_log() if isinstance(value, Arguments) else value


class WriteArguments(Arguments):
    reason: str | None = personal("Why. It stays inside the shop.", max_length=2000, default=None)


class MoneyArguments(WriteArguments):
    amount: Amount
    currency: Currency

    @property
    def money(self) -> Money:
        return Money.parse(self.amount, self.currency)

    @model_validator(mode="after")
    def _amount_fits_currency(self) -> Self:
        self.amount = exact_amount(self.amount, self.currency)
        return self


class Paged(Arguments):
    page: int = Field(1, ge=1, le=1000)
    page_size: int = Field(100, ge=1, le=500)


def exact_amount(amount: str, currency: str, *, field: str = "amount") -> str:
    """With all of the currency's decimals. Raises FieldProblem."""
    try:
        money = Money.parse(amount, currency)
    except InvalidMoney as error:
        if error.problem == "too_precise":
            raise FieldProblem(field, _("This amount has more decimals than its currency.")) from None
        raise FieldProblem(field, _("Write the amount in digits, as in 12.50.")) from None
    if not money.minor:
        raise FieldProblem(field, _("The amount must be more than zero."))
    require_summable(money, field=field)
    return money.amount


def require_summable(money: Money, *, field: str) -> None:
    """A stored total with more digits than an amount may have could not be read back."""
    if money.decimal >= _TOO_LARGE:
        raise FieldProblem(field, _("This is far more than PayPal can send. Check the amount."))
