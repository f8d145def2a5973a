"""The building blocks of tools' arguments."""

from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field, model_validator

from audit.chain import Personal
from merchants.money import EXPONENTS, InvalidMoney, Money
from merchants.schemas import FieldProblem, Strict

PERSONAL = {"x-personal": True}


def _supported(currency: str) -> str:
    if currency not in EXPONENTS:
        raise ValueError(_("PayPal does not have this currency. Use a code such as USD or EUR."))
    return currency


def _one_line(text: str) -> str:
    if not text.strip() or text.splitlines() != [text]:
        raise ValueError(_("Write one line of text."))
    return text


PayPalId = Annotated[str, Field(pattern=r"^[A-Z0-9]{6,36}$", examples=["2GG279541U471931P"])]
Amount = Annotated[str, Field(description="A decimal string.", examples=["12.50"])]
Currency = Annotated[str, AfterValidator(_supported), Field(json_schema_extra={"enum": [*sorted(EXPONENTS)]})]
OneLine = AfterValidator(_one_line)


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
        try:
            money = self.money
        except InvalidMoney as error:
            if error.problem == "too_precise":
                raise FieldProblem("amount", _("This amount has more decimals than its currency.")) from None
            raise FieldProblem("amount", _("Write the amount in digits, as in 12.50.")) from None
        if not money.minor:
            raise FieldProblem("amount", _("The amount must be more than zero."))
        self.amount = money.amount
        return self
