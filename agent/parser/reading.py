"""What the built-in parser makes of an operator's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from agent.parser.tokens import Amount


class Doubt(StrEnum):
    """Why a command that was understood still needs its requester's confirmation."""

    AMOUNT_IN_WORDS = "amount_in_words"  # "fifty bucks", "$1.2k"
    OTHER_AMOUNTS = "other_amounts"  # "$12, not the full $480"
    UNREAD_WORDS = "unread_words"  # words outside the reason that the grammar could not place
    NO_VERB = "no_verb"  # "and another $7": it holds only straight after a command of the same tool
    NO_NOUN = "no_noun"  # "cancel it": the kind of thing comes from the turn before


class Question(StrEnum):
    """The one thing to ask before a command can go on."""

    AMOUNT = "amount"
    WHICH_AMOUNT = "which_amount"  # "$20 or $30"
    UNCLEAR_AMOUNT = "unclear_amount"  # "$1.250", "twelve fifty", "$12.345"
    FOREIGN_CURRENCY = "foreign_currency"  # a refund in a currency that PayPal lacks; a share can answer it
    ID = "id"
    WHICH_ID = "which_id"
    DESCRIPTION = "description"
    PAYEE = "payee"  # an amount of a payout has nobody to go to
    WHICH_PAYEE = "which_payee"  # "pay X or Y"
    VALUE = "value"  # the argument that `Command.missing` names


class Refusal(StrEnum):
    """Why a message holds no command."""

    NOT_UNDERSTOOD = "not_understood"
    SMALL_TALK = "small_talk"  # a greeting, thanks, or a call for help
    NEGATED = "negated"  # also "never mind" in answer to a question
    NOT_AN_INSTRUCTION = "not_an_instruction"  # about the past, conditional, for later, or someone else's words
    INVALID_AMOUNT = "invalid_amount"  # "$0", "-$5", "$1e3", "1500.50 HUF"
    UNSUPPORTED_CURRENCY = "unsupported_currency"  # outside a refund, where no share can stand in


@dataclass(frozen=True, kw_only=True)
class Item:
    """One payment of a payout. While its command has no question, it has an amount and one of `address` and `payee`."""

    amount: Decimal | None = None
    currency: str | None = None  # None when the amount was a bare number
    address: str | None = None
    payee: str | None = None  # the words that name one: "courier", "Layla Haddad"
    invoice_ref: str | None = None
    purpose: str | None = None
    part_payment: bool = False


@dataclass(frozen=True, kw_only=True)
class Command:
    """One thing that the operator asked for. Its texts are spans of their words, as typed."""

    tool: str
    question: Question | None = None
    missing: str | None = None  # with `Question.VALUE`, the argument that is asked for
    doubts: frozenset[Doubt] = frozenset()

    # How much: at most one of `amount`, `share` and `rest`.
    amount: Decimal | None = None
    currency: str | None = None  # ISO 4217; None when the amount was a bare number
    share: Fraction | None = None  # of the whole payment: "half", "20%", "50 of an order of 375 riyals"
    rest: bool = False  # "in full", "all that is left"

    # Of what: at most one of `paypal_id`, `search`, `position` and `refers_back`.
    paypal_id: str | None = None
    search: str | None = None  # the words that describe a payment, product, plan, payee or invoice: "Layla Tuesday"
    position: int | None = None  # an index into the list just shown: 0 for "the first one", -1 for "the last one"
    refers_back: bool = False  # "it", "that payment"

    reason: str | None = None
    note_to_payer: str | None = None
    description: str | None = None
    days: int | None = None  # how far back a listing goes, or how soon an invoice is due
    period: str | None = None  # today, yesterday, this_week, last_week, this_month, last_month, this_year
    values: Mapping[str, str | bool] = field(default_factory=dict)  # further arguments, under the tool's own names
    items: tuple[Item, ...] = ()  # of a payout, which has no `amount` of its own


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Either commands, in the order given, or the reason that there are none."""

    language: str | None  # of the last message that shows one
    commands: tuple[Command, ...] = ()
    refusal: Refusal | None = None
    unsupported_currency: str | None = None  # as typed
    continues: bool = False  # the last message answered a question, and did not start afresh
    quoted: tuple[str, ...] = ()  # quoted, fenced or tagged blocks: a customer's text, never read as a command


@dataclass(frozen=True, kw_only=True)
class Terms:
    """All that the operator's own words hold, whether or not they are understood as a command."""

    own_text: str  # the message, with "[quoted text]" in place of each quotation
    amounts: tuple[Amount, ...] = ()
    numbers: tuple[Decimal, ...] = ()  # those that are no amount: quantities, days, order numbers
    ids: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    offers_a_choice: bool = False  # "$20 or $30", "$20-30", or two addresses joined in that way
    tools: tuple[str, ...] = ()  # those whose verbs or nouns occur, the likeliest first
    speaks_of_a_write: bool = False  # in any tense or mood
