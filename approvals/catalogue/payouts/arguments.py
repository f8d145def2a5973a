"""What a batch of payouts is asked for with."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from approvals.catalogue.arguments import (
    Address,
    Amount,
    Arguments,
    Currency,
    OneLine,
    WriteArguments,
    exact_amount,
    personal,
    require_summable,
)
from merchants.money import Money
from policy.vocabulary import MOST_ITEMS

LONGEST_ADDRESS = 127  # PayPal's limit.


class ItemArguments(Arguments):
    recipient: Address = personal("The payee's email address.", max_length=LONGEST_ADDRESS)
    amount: Amount
    invoice_ref: Annotated[str, OneLine] | None = personal("The payee's invoice number.", max_length=127, default=None)
    purpose: Annotated[str, OneLine] | None = personal("The payee sees this.", max_length=500, default=None)
    category: Annotated[str, OneLine] | None = personal("Only shown.", max_length=50, default=None)
    part_payment: bool | None = Field(None, description="True if part of this invoice was paid before.")


class PayoutArguments(WriteArguments):
    currency: Currency
    items: list[ItemArguments] = Field(min_length=1, max_length=MOST_ITEMS)

    @property
    def amounts(self) -> list[Money]:
        return [Money.parse(item.amount, self.currency) for item in self.items]

    @property
    def total(self) -> Money:
        return Money(sum(amount.minor for amount in self.amounts), self.currency)

    @model_validator(mode="after")
    def _amounts_fit_currency(self) -> Self:
        for position, item in enumerate(self.items):
            item.amount = exact_amount(item.amount, self.currency, field=f"items.{position}.amount")
        require_summable(self.total, field="items")
        return self
