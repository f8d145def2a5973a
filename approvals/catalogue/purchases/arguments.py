"""What a purchase is asked for with. It has no total and no category: code finds both."""

import unicodedata
from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field, model_validator

from approvals.catalogue.arguments import (
    Address,
    Amount,
    Arguments,
    Currency,
    OneLine,
    WriteArguments,
    exact_amount,
    not_blank,
    personal,
    require_summable,
)
from approvals.catalogue.payouts.arguments import LONGEST_ADDRESS
from approvals.models import Task
from audit.chain import Personal
from merchants.money import Money
from merchants.schemas import FieldProblem
from merchants.text import is_storable

MOST_ITEMS = 50
MOST_TEXTS = 20
LONGEST_NAME = 300
MOST_CONTEXT = 100_000  # Characters in all.


def _text(text: str) -> str:
    if not is_storable(text):
        raise ValueError(_("This holds a character that is not text."))
    return text


def _require_short(text: str, *, longest: int, field: str) -> None:
    """As the checks will read it: one ligature can stand for eighteen letters."""
    if len(text) > longest or len(unicodedata.normalize("NFKC", text)) > longest:
        raise FieldProblem(field, _("This is too long. The limit is {count} characters.").format(count=longest))


class CartLine(Arguments):
    name: Annotated[str, OneLine] = personal("What it is, as its seller names it.", max_length=LONGEST_NAME)
    quantity: int = Field(ge=1, le=100_000)
    unit_amount: Amount
    description: str | None = personal("What its seller says of it.", max_length=1000, default=None)


class PurchaseArguments(WriteArguments):
    instruction: Annotated[str, AfterValidator(not_blank)] = personal(
        "What you were asked to buy, word for word.", max_length=Task.LONGEST
    )
    currency: Currency
    items: list[CartLine] = Field(min_length=1, max_length=MOST_ITEMS)
    supplier: Address | None = personal(
        "The payee's email address. Without one, the owner's wallet pays this shop.",
        max_length=LONGEST_ADDRESS,
        default=None,
    )
    invoice_ref: Annotated[str, OneLine] | None = personal("The seller's invoice number.", max_length=127, default=None)
    context: list[Annotated[str, AfterValidator(_text)]] | None = personal(
        f"The texts that you read before choosing, {MOST_CONTEXT} characters at most in all.",
        max_length=MOST_TEXTS,
        default=None,
    )
    task_id: str | None = Field(
        None,
        pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$",
        description="The owner's task that this fulfils. The cart is then held against the task's instruction.",
    )

    @property
    def amounts(self) -> list[Money]:
        return [
            Money(Money.parse(item.unit_amount, self.currency).minor * item.quantity, self.currency)
            for item in self.items
        ]

    @property
    def total(self) -> Money:
        return Money(sum(amount.minor for amount in self.amounts), self.currency)

    def summary(self, longest: int) -> str:
        """The cart in one line, for PayPal."""
        line = ", ".join(f"{item.quantity} × {item.name.strip()}" for item in self.items)
        return line if len(line) <= longest else f"{line[: longest - 1]}…"

    def for_the_log(self) -> dict[str, Any]:
        texts = {"context": [Personal(text) for text in self.context]} if self.context is not None else {}
        return super().for_the_log() | texts

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        for position, item in enumerate(self.items):
            item.unit_amount = exact_amount(item.unit_amount, self.currency, field=f"items.{position}.unit_amount")
            _require_short(item.name, longest=LONGEST_NAME, field=f"items.{position}.name")
        require_summable(self.total, field="items")
        _require_short("".join(self.context or ()), longest=MOST_CONTEXT, field="context")
        return self
