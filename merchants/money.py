"""Money as PayPal counts it: integer minor units and a currency."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import total_ordering
from typing import Literal, Self

from babel.numbers import format_currency

_TWO_DECIMALS = "AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD ILS MXN MYR NOK NZD PHP PLN SEK SGD THB USD"
# PayPal's exponents, not ISO 4217's, which gives HUF and TWD two decimals.
EXPONENTS: dict[str, int] = dict.fromkeys(_TWO_DECIMALS.split(), 2) | {"HUF": 0, "JPY": 0, "TWD": 0}

# Thirteen whole digits keep minor units exact in JSON numbers, which the audit log uses.
_PLAIN_DECIMAL = re.compile(r"(?P<whole>[0-9]{1,13})(?:\.(?P<fraction>[0-9]{1,18}))?")

MoneyProblem = Literal["unsupported_currency", "malformed_amount", "too_precise"]


class InvalidMoney(ValueError):
    def __init__(self, problem: MoneyProblem) -> None:
        super().__init__(problem)
        self.problem = problem


class CurrencyMismatch(TypeError):
    """Amounts in different currencies were added or compared, which is always a bug."""


@total_ordering
@dataclass(frozen=True, slots=True)
class Money:
    minor: int
    currency: str

    @classmethod
    def parse(cls, amount: str, currency: str) -> Self:
        """Read an unsigned decimal in ASCII digits, such as "12.50". It never rounds."""
        if currency not in EXPONENTS:
            raise InvalidMoney("unsupported_currency")
        match = _PLAIN_DECIMAL.fullmatch(amount)
        if not match:
            raise InvalidMoney("malformed_amount")
        exponent = EXPONENTS[currency]
        fraction = (match["fraction"] or "").rstrip("0")
        if len(fraction) > exponent:
            raise InvalidMoney("too_precise")
        return cls(int(match["whole"] + fraction.ljust(exponent, "0")), currency)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """The inverse of `str()`."""
        amount, _, currency = text.partition(" ")
        return cls.parse(amount, currency)

    @property
    def decimal(self) -> Decimal:
        return Decimal(self.minor).scaleb(-EXPONENTS[self.currency])

    @property
    def amount(self) -> str:
        """The decimal string that PayPal and the API use."""
        return f"{self.decimal:f}"

    def display(self) -> str:
        """The form for people. It is the same in every language, so that no reader mistakes the decimal mark."""
        pattern = "¤#,##0.00" if EXPONENTS[self.currency] else "¤#,##0"
        return format_currency(self.decimal, self.currency, pattern, locale="en_US", currency_digits=False)

    def __str__(self) -> str:
        return f"{self.amount} {self.currency}"

    def __add__(self, other: "Money") -> "Money":
        return Money(self.minor + self._minor_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money(self.minor - self._minor_of(other), self.currency)

    def __lt__(self, other: "Money") -> bool:
        return self.minor < self._minor_of(other)

    def _minor_of(self, other: "Money") -> int:
        if other.currency != self.currency:
            raise CurrencyMismatch(f"{self.currency} and {other.currency}")
        return other.minor
