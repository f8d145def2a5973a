"""Amounts as whole minor units, with PayPal's currencies and its refusals."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from .errors import Refusal, unprocessable
from .messages import Json

_DECIMALS = {
    **dict.fromkeys(["AUD", "BRL", "CAD", "CHF", "CNY", "CZK", "DKK", "EUR", "GBP", "HKD", "ILS"], 2),
    **dict.fromkeys(["MXN", "MYR", "NOK", "NZD", "PHP", "PLN", "SEK", "SGD", "THB", "USD"], 2),
    **dict.fromkeys(["HUF", "JPY", "TWD"], 0),
}
_NUMBER = re.compile(r"(?P<sign>-?)(?=[0-9.])(?P<whole>[0-9]{0,31})(?:\.(?P<fraction>[0-9]{1,31}))?")
_MAX_WHOLE_DIGITS = 15


@dataclass(frozen=True)
class Money:
    minor: int
    currency: str

    @property
    def value(self) -> str:
        decimals = _DECIMALS[self.currency]
        whole, fraction = divmod(abs(self.minor), 10**decimals)
        sign = "-" if self.minor < 0 else ""
        return f"{sign}{whole}.{fraction:0{decimals}}" if decimals else f"{sign}{whole}"

    def __str__(self) -> str:
        return f"{self.value} {self.currency}"

    def of(self, minor: int) -> "Money":
        """Another amount in the same currency."""
        return Money(minor, self.currency)

    def wire(self) -> Json:
        return {"currency_code": self.currency, "value": self.value}


def parse_money(
    value: str, currency: str, *, field: str, allow_zero: bool = False, issues: Mapping[str, str] | None = None
) -> Money:
    """`issues` renames refusals, since PayPal's APIs do not all use the same code for the same mistake."""

    def refuse(issue: str, message: str) -> Refusal:
        return unprocessable((issues or {}).get(issue, issue), message, field)

    number = _NUMBER.fullmatch(value)
    if not number:
        raise Refusal(400, 'Write an amount like "12.50".', issue="INVALID_PARAMETER_SYNTAX", field=field)
    if currency not in _DECIMALS:
        raise refuse("INVALID_CURRENCY_CODE", f"PayPal does not support the currency {currency!r}.")
    decimals, fraction = _DECIMALS[currency], number["fraction"] or ""
    if len(fraction) > decimals:
        raise refuse(
            "DECIMAL_PRECISION" if decimals else "DECIMALS_NOT_SUPPORTED", f"{currency} has {decimals} decimals."
        )
    if len(number["whole"]) > _MAX_WHOLE_DIGITS:
        raise refuse("MAX_VALUE_EXCEEDED", f"An amount has at most {_MAX_WHOLE_DIGITS} whole digits.")
    minor = int(number["sign"] + number["whole"] + fraction.ljust(decimals, "0"))
    if allow_zero and minor < 0:
        raise refuse("CANNOT_BE_NEGATIVE", "The amount cannot be negative.")
    if not allow_zero and minor <= 0:
        raise refuse("CANNOT_BE_ZERO_OR_NEGATIVE", "The amount must be more than zero.")
    return Money(minor, currency)
