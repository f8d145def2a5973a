"""The one form between a sentence and a draft. The descriptions are what a model is told of each field."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

MAX_CHARACTERS = 2000
MAX_CLAUSES = 20  # Drafting holds each against all the others.

Subject = Literal["refunds", "payouts", "checkouts", "invoices", "disputes", "dispute_claims", "purchases"]
Comparing = Literal["over", "at_least", "up_to", "under"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Hours = Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$")]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class _Strict(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, json_schema_serialization_defaults_required=True
    )


class Amount(_Strict):
    value: str = Field(pattern=r"^[0-9]{1,13}(\.[0-9]{1,2})?$")
    currency: str | None = Field(None, description='An ISO code; "$" for a dollar of no named country; null if unsaid.')


class AmountBound(_Strict):
    comparison: Comparing
    amounts: list[Amount] = Field(description="One for each currency that the clause names.")


class Measure(_Strict):
    of: Literal["age_in_hours", "age_in_days", "age_in_weeks", "refunded_percent", "customer_refunds"] = Field(
        description="The payment's age, the share of it refunded, or how many other refunds the customer has had."
    )
    comparison: Comparing
    number: Count


class Cap(_Strict):
    """The most that is allowed over a period, as amounts or as a count. The clause's outcome applies beyond it."""

    window: Literal["day", "week", "month", "hours", "days"]
    length: Count | None = Field(None, description="How many hours or days, for those two windows.")
    per: Literal["requester", "payee", "customer"] | None = None
    amounts: list[Amount] = []
    count: Count | None = None


class Clause(_Strict):
    text: str = Field(description="The clause, copied exactly from the sentence.")
    subjects: list[Subject] = Field([], description="Empty when it goes on about the previous clause's subject.")
    outcome: Literal["allow", "needs_approval", "deny"]
    approver: Literal["manager", "owner"] = "manager"
    approver_count: int = Field(1, ge=1, le=10)
    relation: Literal["more", "less", "rest"] | None = Field(
        None, description='For "anything more", "anything less" and "anything else", which have no number.'
    )
    amount: list[AmountBound] = []
    measures: list[Measure] = []
    roles: list[Literal["clerk", "manager", "owner"]] = Field([], description="Of the person who asks.")
    weekdays: list[Weekday] = []
    hours: list[Hours] = []
    categories: list[str] = Field([], description="Of the payee, in the singular, such as courier.")
    looks_like: list[Literal["gift_card", "subscription", "crypto"]] = Field([], description="Of an item purchased.")
    repeat: bool | None = Field(None, description="The payment already has another refund.")
    payee_listed: bool | None = None
    has_invoice_ref: bool | None = None
    cap: Cap | None = None


class Clauses(_Strict):
    clauses: list[Clause] = Field(max_length=MAX_CLAUSES)


class Why(StrEnum):
    WORDS = "words"
    TOO_LONG = "too_long"
    TOO_MANY = "too_many"
    NUMBER = "number"
    CURRENCY = "currency"
    EACH_CURRENCY = "each_currency"
    SUBJECT = "subject"
    IMPOSSIBLE = "impossible"
    QUALIFIED = "qualified"
    WITHHELD = "withheld"

    @property
    def message(self) -> str:
        return {
            Why.WORDS: _("This part was not understood. Say it another way, or use the form."),
            Why.TOO_LONG: _("This is too long. The limit is {count} characters.").format(count=MAX_CHARACTERS),
            Why.TOO_MANY: _("This says too much at once. Send up to {count} rules at a time.").format(
                count=MAX_CLAUSES
            ),
            Why.NUMBER: _("A number here could not be read with certainty, or is out of range."),
            Why.CURRENCY: _("This is not in one of the policy's currencies, and amounts are never converted."),
            Why.EACH_CURRENCY: _("Give an amount for each of the policy's currencies, as in “$30 or €25”."),
            Why.SUBJECT: _("It is not clear what this part refers to. Name the kind of request and the amount."),
            Why.IMPOSSIBLE: _("No request of this kind could meet these conditions."),
            Why.QUALIFIED: _("It depends on the words after it, which were not understood."),
            Why.WITHHELD: _("It was held back, because a part that was not understood may have narrowed it."),
        }[self]


class NotUnderstood(Exception):
    def __init__(self, why: Why = Why.WORDS) -> None:
        super().__init__(why)
        self.why = why


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """What a text is written for, which decides the words that it may use."""

    is_mandate: bool = False
    categories: frozenset[str] = frozenset()  # Of the shop's payees and its wallet.


OF_ANY_SHOP = Dialect()


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Read:
    span: Span
    clause: Clause


@dataclass(frozen=True)
class Unread:
    span: Span
    why: Why


@dataclass(frozen=True)
class Reading:
    """Every word of the sentence, except those that only join clauses, is in one of its parts."""

    sentence: str
    parts: tuple[Read | Unread, ...]
    dialect: Dialect = OF_ANY_SHOP
