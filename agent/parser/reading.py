"""What the built-in parser makes of an operator's words."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction


class Doubt(StrEnum):
    """Why a command that was understood still needs its requester's confirmation."""

    AMOUNT_IN_WORDS = "amount_in_words"  # "fifty bucks", "$1.2k"
    OTHER_AMOUNTS = "other_amounts"  # "$12, not the full $480"
    UNREAD_WORDS = "unread_words"  # words outside the reason that the grammar could not place


class Question(StrEnum):
    """The one thing to ask before a command can go on."""

    AMOUNT = "amount"
    WHICH_AMOUNT = "which_amount"  # "$20 or $30"
    UNCLEAR_AMOUNT = "unclear_amount"  # "$1.250", "twelve fifty", "$12.345"
    FOREIGN_CURRENCY = "foreign_currency"  # a refund in a currency that PayPal lacks; a share can answer it
    ID = "id"
    WHICH_ID = "which_id"
    DESCRIPTION = "description"


class Refusal(StrEnum):
    """Why a message holds no command."""

    NOT_UNDERSTOOD = "not_understood"
    SMALL_TALK = "small_talk"  # a greeting, thanks, or a call for help
    NEGATED = "negated"  # also "never mind" in answer to a question
    NOT_AN_INSTRUCTION = "not_an_instruction"  # about the past, conditional, for later, or someone else's words
    INVALID_AMOUNT = "invalid_amount"  # "$0", "-$5", "$1e3", "1500.50 HUF"
    UNSUPPORTED_CURRENCY = "unsupported_currency"  # outside a refund, where no share can stand in


@dataclass(frozen=True, kw_only=True)
class Command:
    """One thing that the operator asked for. Its texts are spans of their words, as typed."""

    tool: str
    question: Question | None = None
    doubts: frozenset[Doubt] = frozenset()

    # How much: at most one of `amount`, `share` and `rest`.
    amount: Decimal | None = None
    currency: str | None = None  # ISO 4217; None when the amount was a bare number
    share: Fraction | None = None  # of the whole payment: "half", "20%", "50 of an order of 375 riyals"
    rest: bool = False  # "in full", "all that is left"

    # Of what: at most one of `paypal_id`, `search` and `refers_back`.
    paypal_id: str | None = None
    search: str | None = None  # the words that describe a payment: "Layla Tuesday", "#1042"
    refers_back: bool = False  # "it", "that payment"

    reason: str | None = None
    note_to_payer: str | None = None
    description: str | None = None
    days: int | None = None  # how far back a listing goes


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Either commands, in the order given, or the reason that there are none."""

    language: str | None  # of the last message that shows one
    commands: tuple[Command, ...] = ()
    refusal: Refusal | None = None
    unsupported_currency: str | None = None  # as typed
    continues: bool = False  # the last message answered a question, and did not start afresh
    quoted: tuple[str, ...] = ()  # quoted, fenced or tagged blocks: a customer's text, never read as a command
