"""Tokens, and the roles that the grammar knows them by. No rule of the grammar names a word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum, auto
from fractions import Fraction


class Role(StrEnum):
    """What a word can do in a sentence. One word may have several roles."""

    # With a value.
    VERB = auto()
    NOUN = auto()
    CURRENCY = auto()  # its code, or the codes that a shared name may stand for, the default first
    FOREIGN = auto()  # a currency that PayPal lacks, by its family: "riyal"
    NUMBER = auto()
    SCALE = auto()
    FRACTION = auto()
    ORDINAL = auto()  # an index
    PERIOD = auto()  # in days
    DAY = auto()  # "past", "today", or nothing for a day that may be still to come
    ELLIPTIC = auto()  # the verb that it stands for after an amount: "$18 back"
    CAUSE = auto()  # a word of reasons: a "fault" (broken), a "thing" (parcel), or "vague" (mistake)

    # Around an amount.
    VAGUE_CURRENCY = auto()  # "pesos"
    CENT = auto()
    PERCENT = auto()
    REST = auto()
    OUT_OF = auto()
    RATE = auto()  # before what may be the price of one: "2 candles at $20"
    ARITHMETIC = auto()  # "each", "minus"

    # Around a payment.
    LABEL = auto()  # a verb that more often labels an id: "capture"
    NOMINAL = auto()  # a noun that can stand for its verb
    NUMBER_SIGN = auto()
    PRONOUN = auto()
    PARTY = auto()
    NAME = auto()  # a name that would otherwise be taken for, or cut into, other words
    MONTH = auto()
    EARLIER = auto()  # puts a day in the past: "last", "paid"
    AGO = auto()

    # Glue.
    GREETING = auto()
    POLITE = auto()
    SIGN_OFF = auto()  # may come before the writer's name: "thanks"
    REQUEST = auto()  # makes a question a request: "can you"
    INTENT = auto()  # "I need to"
    FILLER = auto()
    ARTICLE = auto()
    POSSESSIVE = auto()
    AUXILIARY = auto()
    LINK = auto()
    TO = auto()  # before a person
    FOR = auto()  # before what the money is for
    FROM = auto()  # before a source or a whole

    # Between clauses.
    AND = auto()
    THEN = auto()
    OR = auto()
    BECAUSE = auto()
    NOTE = auto()
    BREAK = auto()  # in a frame, how far it parts its sides, from 1 to 3
    COLON = auto()
    QUESTION_MARK = auto()
    QUOTE_MARK = auto()

    # What makes a sentence less, or more, than an instruction.
    NEGATION = auto()
    DENIAL = auto()  # a negation that describes, and cannot forbid: "won't"
    NO = auto()
    RETRACTION = auto()
    CORRECTION = auto()
    CONDITION = auto()  # also a later time
    QUESTION = auto()
    PAST = auto()
    REPORT = auto()
    WISH = auto()  # someone else's
    HEDGE = auto()
    SPEAKER = auto()  # "we", "my": at home in a reason, but not in a command
    ACT = auto()  # stands for any verb: "do it"

    # In a reason.
    DEED = auto()  # speaks of the command, and not of the sale: "amount", "decision"
    NARRATIVE = auto()  # bears on a command, but not once a statement has begun: "twice", "which"
    SEQUENCE = auto()  # a condition, unless it dates what happened: "broke after 2 days"
    CONTRAST = auto()  # a hedge, unless it joins two statements: "but"
    EXISTENCE = auto()  # opens a statement that has no subject: "there was"

    # A second sense, which only its neighbours bring out.
    OPENER = auto()  # is no name when it opens a message, before its verb: "anyway"
    EITHER = auto()  # "or", between two amounts
    AGAIN = auto()  # beside an amount: "another"
    LACK = auto()  # asks, when a sale is its subject: "needs"
    UNSURE = auto()  # after a choice, it only says that there is one: "not sure"
    WHETHER = auto()  # of a question that takes yes or no: "did", "yet", or a "passive" one
    PAID = auto()  # what such a question asks

    # In a frame.
    CHOICE = auto()  # the arguments that it sets: "status=overdue"
    ANSWER = auto()  # a choice only in answer to the question: "month"
    CUE = auto()  # the argument whose value follows: "called"
    CALENDAR = auto()  # "last_week"
    EACH = auto()

    # Found by shape, not in a word list.
    NUMERAL = auto()
    MALFORMED = auto()
    MINUS = auto()
    ID = auto()
    CONTACT = auto()
    REFERENCE = auto()
    CODE = auto()  # what follows the cue of a tracking number or an invoice reference
    AMOUNT = auto()
    QUANTITY = auto()
    QUOTED = auto()  # someone else's words
    VERBATIM = auto()  # a note in quotation marks


class Form(StrEnum):
    """What a word's spelling shows, whether or not it has a role."""

    PAST = auto()  # a verb: "peeled", "came"
    PRESENT = auto()  # a verb, or else a plural: "leaks"
    FUTURE = auto()  # a verb
    TENSELESS = auto()  # an order that is spelled like its own past: "رجع"
    ONGOING = auto()  # a verb: "looking"
    LINKING = auto()  # a verb that is seldom anything else: "looks"
    TRADE = auto()  # a verb of buying or receiving, after which a number counts goods
    DEFINITE = auto()  # a noun with its article attached
    DUAL = auto()  # a noun that counts two of itself
    INFLECTED = auto()  # too like a verb to be a signature


LINKS = frozenset({Role.LINK, Role.TO, Role.FOR, Role.FROM, Role.OUT_OF})
COURTESY = frozenset({Role.GREETING, Role.POLITE, Role.REQUEST, Role.INTENT})
GLUE = LINKS | COURTESY | {Role.FILLER, Role.ARTICLE, Role.POSSESSIVE, Role.NUMBER_SIGN, Role.EARLIER}
TERMS = frozenset({Role.AMOUNT, Role.ID})
AROUND_TERMS = GLUE | {Role.NOUN, Role.PARTY, Role.PRONOUN}  # These leave nothing unread.
UNITS = frozenset({Role.CURRENCY, Role.FOREIGN, Role.VAGUE_CURRENCY})
LATENT = frozenset({Role.NAME, Role.OPENER, Role.AGAIN, Role.LACK, Role.PAID, Role.ANSWER})  # These leave a word free.
CLUES = frozenset({Role.CONTACT, Role.REFERENCE, Role.DAY})


@dataclass(frozen=True, kw_only=True)
class Amount:
    """One mention of how much. With no value, share or rest, it is unclear."""

    value: Decimal | None = None
    currency: str | None = None
    foreign: str | None = None  # as typed
    family: str | None = None  # of the foreign currency
    share: Fraction | None = None
    rest: bool = False
    invalid: bool = False
    in_words: bool = field(default=False, compare=False)

    @property
    def is_bare(self) -> bool:
        return not (self.currency or self.foreign or self.share or self.rest or self.invalid)


@dataclass(frozen=True, slots=True)
class Token:
    start: int  # in the message as typed
    end: int
    text: str  # folded
    roles: Mapping[Role, str] = field(default_factory=dict)
    language: str | None = None
    capitalised: bool = False
    amount: Amount | None = None

    def has(self, *roles: Role) -> bool:
        return not self.roles.keys().isdisjoint(roles)

    @property
    def is_free(self) -> bool:
        """A word that the grammar has no use for: a name, or a word of a reason."""
        return bool(self.text) and self.roles.keys() <= LATENT

    @property
    def is_address(self) -> bool:
        return self.has(Role.CONTACT) and "@" in self.text

    def meanings(self, role: Role) -> list[str]:
        return self.roles.get(role, "").split()

    @property
    def is_suffix(self) -> bool:
        """A suffix takes up no room of its own, so that a text never ends in the middle of a word."""
        return bool(self.text) and self.start == self.end

    def without(self, *roles: Role) -> "Token":
        return replace(self, roles={role: value for role, value in self.roles.items() if role not in roles})


NOTHING = Token(-1, -1, "")


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def any_has(tokens: Iterable[Token], *roles: Role) -> bool:
    return any(token.has(*roles) for token in tokens)


def find(tokens: Sequence[Token], *roles: Role, start: int = 0) -> int | None:
    return next((index for index in range(start, len(tokens)) if tokens[index].has(*roles)), None)


def skip(tokens: Sequence[Token], index: int, roles: Iterable[Role], step: int = 1) -> int:
    """The first index from here on whose token has none of the roles. It looks a few tokens far, to stay linear."""
    skipped = tuple(roles)
    for _ in range(8):
        if not at(tokens, index).has(*skipped):
            break
        index += step
    return index


def trim(tokens: Sequence[Token], leading: Iterable[Role], trailing: Iterable[Role]) -> Sequence[Token]:
    start, end = 0, len(tokens)
    while start < end and tokens[start].has(*leading):
        start += 1
    while start < end and tokens[end - 1].has(*trailing):
        end -= 1
    return tokens[start:end]


def merge(tokens: Sequence[Token], role: Role, value: str = "", amount: Amount | None = None) -> Token:
    text = " ".join(token.text for token in tokens)
    return Token(tokens[0].start, tokens[-1].end, text, {role: value}, amount=amount)


def as_typed(message: str, tokens: Sequence[Token]) -> str:
    return message[tokens[0].start : tokens[-1].end] if tokens else ""
