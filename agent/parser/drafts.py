"""A command in the making: all that was said for it, and what that comes to."""

from dataclasses import dataclass, field

from agent.parser.batches import Batch
from agent.parser.mood import Refused
from agent.parser.reading import Command, Doubt, Question, Refusal
from agent.parser.tokens import Amount, Role, Token
from agent.parser.tools import Slot, Tool
from merchants.text import fold

MOST_COMMANDS = 20  # in one message


@dataclass
class Draft:
    tool: Tool
    amounts: list[Amount] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    search: list[str] = field(default_factory=list)
    refers_back: bool = False
    reason: str | None = None
    note: str | None = None
    description: str | None = None
    days: int | None = None
    period: str | None = None
    position: int | None = None
    values: dict[str, str | bool] = field(default_factory=dict)
    unclear: list[str] = field(default_factory=list)  # arguments that were given in two ways, or unreadably
    batch: Batch = field(default_factory=Batch)
    is_framed: bool = False

    has_alternatives: bool = False  # "20 or $30": even a bare number is then a candidate
    has_choice_words: bool = False  # "or", "I mean": unread, unless they leave a choice to ask about
    has_other_amounts: bool = False
    loose_currencies: list[Amount] = field(default_factory=list)  # named apart from any number: "in euros"
    needs_arithmetic: bool = False
    lacks_its_verb: bool = False
    lacks_its_noun: bool = False
    has_unread_words: bool = False
    # Words that do for a search, whose result is confirmed anyway, but that are unread beside an id.
    has_loose_words: bool = False

    @property
    def names_a_target(self) -> bool:
        return bool(self.ids or self.search) or self.position is not None

    @property
    def is_a_choice(self) -> bool:
        return len(self.candidate_ids) > 1 or len(self.candidate_amounts) > 1

    @property
    def is_partly_unread(self) -> bool:
        return (
            self.has_unread_words
            or (self.has_choice_words and not self.is_a_choice)
            or (self.has_loose_words and bool(self.ids))
        )

    @property
    def stands_alone(self) -> bool:
        """Whether something was said for everything that the tool needs."""
        return bool(self.tool.needs) and all(map(self.mentions, self.tool.needs))

    def mentions(self, need: str) -> bool:
        said: dict[str, object] = {
            Slot.AMOUNT: self.amounts,
            Slot.ID: self.names_a_target,
            Slot.SEARCH: self.search,
            Slot.DESCRIPTION: self.description,
            Slot.ITEMS: self.batch.lines,
        }
        return any(said.get(name) or name in self.values for name in need.split("|"))

    def set(self, name: str, value: str | bool) -> None:
        if name == Slot.SEARCH:
            self.search.append(str(value))
        elif name == Slot.DESCRIPTION:
            self.has_unread_words |= bool(self.description)
            self.description = self.description or str(value)
        elif name not in self.unclear and self.values.setdefault(name, value) != value:
            del self.values[name]
            self.unclear.append(name)

    def differs_from(self, other: "Draft") -> bool:
        """Whether two drafts of one tool are about different things."""
        if self.ids and other.ids:
            return self.ids[0] != other.ids[0]
        if self.description and other.description:
            return fold(self.description) != fold(other.description)
        return self.names_a_target and other.names_a_target and self.search[:1] != other.search[:1]

    @property
    def candidate_ids(self) -> list[str]:
        return list(dict.fromkeys(self.ids))

    @property
    def candidate_amounts(self) -> list[Amount]:
        distinct = list(dict.fromkeys(self.amounts))
        explicit = [amount for amount in distinct if not amount.is_bare]
        return distinct if self.has_alternatives or not explicit else explicit

    def absorb(self, other: "Draft") -> None:
        self.amounts += other.amounts
        self.ids += other.ids
        self.search += other.search
        self.refers_back |= other.refers_back
        self.reason = self.reason or other.reason
        self.note = self.note or other.note
        self.description = self.description or other.description
        self.days = self.days or other.days
        self.position = other.position if self.position is None else self.position
        self.unclear += other.unclear
        for name, value in other.values.items():
            self.set(name, value)
        self.has_alternatives |= other.has_alternatives
        self.has_choice_words |= other.has_choice_words
        self.loose_currencies += other.loose_currencies
        self.has_other_amounts |= other.has_other_amounts
        self.needs_arithmetic |= other.needs_arithmetic
        self.has_unread_words |= other.has_unread_words
        self.has_loose_words |= other.has_loose_words

    def add_loose_currency(self, unit: Token, typed: str) -> str | None:
        """Returns its code, if PayPal has it."""
        currency = unit.roles.get(Role.CURRENCY, "")[:3] or None
        self.loose_currencies.append(Amount(currency=currency, foreign=typed if unit.has(Role.FOREIGN) else None))
        return currency

    def forget_amounts(self) -> None:
        self.amounts, self.loose_currencies = [], []
        self.has_alternatives = self.has_choice_words = self.has_other_amounts = self.needs_arithmetic = False

    def question_about(self, slot: str) -> Question | None:
        if slot == Slot.AMOUNT:
            return self._question_about_amount()
        if slot == Slot.DESCRIPTION:
            return None if self.description else Question.DESCRIPTION
        if slot == Slot.ITEMS:
            return self.batch.question
        if slot != Slot.ID:
            return None if self.mentions(slot) and slot not in self.unclear else Question.VALUE
        if len(self.candidate_ids) > 1:
            return Question.WHICH_ID
        return None if self.names_a_target or self.refers_back else Question.ID

    def _question_about_amount(self) -> Question | None:
        match self.candidate_amounts:
            case []:
                return Question.AMOUNT
            case amounts if self.foreign_currency and all(amount.foreign or amount.is_bare for amount in amounts):
                return Question.FOREIGN_CURRENCY
            case [amount] if amount.value and any(
                not other.currency or other.currency != amount.currency for other in self.loose_currencies
            ):
                return Question.UNCLEAR_AMOUNT
            case [amount] if self.needs_arithmetic or not (amount.value or amount.share or amount.rest):
                return Question.UNCLEAR_AMOUNT
            case [_]:
                return None
        return Question.WHICH_AMOUNT

    @property
    def open_slots(self) -> list[str]:
        further = [need for choice, need in self.tool.further_needs.items() if choice in self.values.values()]
        slots = dict.fromkeys([*self.unclear, *self.tool.needs, *further])
        return [slot for slot in slots if self.question_about(slot)]

    @property
    def foreign_currency(self) -> str | None:
        amounts = self.amounts + self.loose_currencies + self.batch.amounts
        return next((amount.foreign for amount in amounts if amount.foreign), None)

    def check_amounts(self) -> None:
        if any(amount.invalid for amount in self.amounts + self.batch.amounts):
            raise Refused(Refusal.INVALID_AMOUNT)
        if self.foreign_currency and Slot.SHARE not in self.tool.takes:
            raise Refused(Refusal.UNSUPPORTED_CURRENCY, self.foreign_currency)

    def command(self) -> Command:
        open_slots = self.open_slots
        amount = self.candidate_amounts[0] if self.amounts and Slot.AMOUNT not in open_slots else Amount()
        doubts = {
            Doubt.AMOUNT_IN_WORDS: any(one.in_words for one in [amount, *self.batch.amounts]),
            Doubt.OTHER_AMOUNTS: amount != Amount() and (self.has_other_amounts or len(set(self.amounts)) > 1),
            Doubt.UNREAD_WORDS: self.is_partly_unread,
            Doubt.NO_VERB: self.lacks_its_verb,
            Doubt.NO_NOUN: self.lacks_its_noun,
        }
        question = self.question_about(open_slots[0]) if open_slots else None
        return Command(
            tool=self.tool.name,
            question=question,
            missing=open_slots[0].partition("|")[0] if question is Question.VALUE else None,
            doubts=frozenset(doubt for doubt, applies in doubts.items() if applies),
            amount=amount.value,
            currency=amount.currency or self.batch.currency,
            share=amount.share,
            rest=amount.rest,
            paypal_id=self.ids[0] if len(self.candidate_ids) == 1 else None,
            search=" ".join(dict.fromkeys(self.search))
            if self.search and not self.ids and self.position is None
            else None,
            position=None if self.ids else self.position,
            refers_back=self.refers_back and not self.names_a_target,
            reason=self.reason,
            note_to_payer=self.note,
            description=self.description,
            days=self.days,
            period=self.period,
            values=dict(self.values),
            items=self.batch.items,
        )
