"""The payments of a payout in the making, and what is still to ask about them."""

from dataclasses import dataclass, field, replace

from agent.parser.reading import Item, Question
from agent.parser.tokens import Amount


@dataclass
class Line:
    """One payment, once it has exactly one amount and one payee."""

    amounts: list[Amount] = field(default_factory=list)
    payees: list[str] = field(default_factory=list)
    values: dict[str, str | bool] = field(default_factory=dict)
    is_for_each: bool = False
    is_a_choice: bool = False

    @property
    def question(self) -> Question | None:
        if len(self.payees) > 1:
            return Question.WHICH_PAYEE
        if len(self.amounts) != 1:
            return Question.WHICH_AMOUNT if self.amounts else Question.AMOUNT
        if self.is_for_each or not self.amounts[0].value:
            return Question.UNCLEAR_AMOUNT
        return None if self.payees else Question.PAYEE

    def spread(self) -> list["Line"]:
        """A line for each payee of "A and B, $20 each"."""
        if not self.is_for_each or self.is_a_choice or len(self.payees) < 2 or len(self.amounts) > 1:
            return [self]
        return [Line([*self.amounts], [payee], {**self.values}) for payee in self.payees]

    def item(self) -> Item:
        texts = {name: value for name, value in self.values.items() if isinstance(value, str)}
        item = Item(
            invoice_ref=texts.get("invoice_ref"),
            purpose=texts.get("purpose"),
            part_payment="part_payment" in self.values,
        )
        if len(self.amounts) == 1 and not self.is_for_each:
            item = replace(item, amount=self.amounts[0].value, currency=self.amounts[0].currency)
        if len(self.payees) != 1:
            return item
        return replace(item, address=self.payees[0]) if "@" in self.payees[0] else replace(item, payee=self.payees[0])


@dataclass
class Batch:
    lines: list[Line] = field(default_factory=list)

    @property
    def amounts(self) -> list[Amount]:
        return [amount for line in self.lines for amount in line.amounts]

    @property
    def currencies(self) -> list[str | None]:
        return list(dict.fromkeys(amount.currency for amount in self.amounts))

    @property
    def currency(self) -> str | None:
        return self.currencies[0] if len(self.currencies) == 1 else None

    @property
    def open_line(self) -> Line | None:
        return next((line for line in self.lines if line.question), None)

    @property
    def question(self) -> Question | None:
        if line := self.open_line:
            return line.question
        if len(set(self.currencies) - {None}) > 1:
            return Question.UNCLEAR_AMOUNT
        return None if self.lines else Question.AMOUNT

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(line.item() for line in self.lines)

    def by_currency(self) -> list["Batch"]:
        """PayPal takes one currency in a batch."""
        if self.open_line or None in self.currencies or not self.lines:
            return [self]
        return [Batch([line for line in self.lines if line.amounts[0].currency == code]) for code in self.currencies]
