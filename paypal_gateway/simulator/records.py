"""What the simulator remembers about accounts and their money."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from .messages import Json
from .money import Money
from .store import Record

Feature = Literal["disputes", "transaction_search", "payouts"]
CaptureStatus = Literal["COMPLETED", "PENDING", "DECLINED"]
RefundStatus = Literal["COMPLETED", "PENDING", "FAILED"]
RefundOrigin = Literal["merchant", "reversal", "chargeback"]
PostingStatus = Literal["S", "P", "D", "V"]
Turn = Literal["SELLER", "BUYER", "PAYPAL"]
DisputeOutcome = Literal["RESOLVED_BUYER_FAVOUR", "RESOLVED_SELLER_FAVOUR", "RESOLVED_WITH_PAYOUT", "CANCELED_BY_BUYER"]


class Account(Record):
    client_secret: str
    merchant_id: str
    certificate_id: str
    features: dict[Feature, bool]
    top_up: bool = True  # Its bank covers what a payout lacks.


class Token(Record):
    expires_at: datetime


@dataclass(frozen=True)
class Phone:
    country_code: str
    national_number: str


@dataclass(frozen=True)
class Payer:
    id: str
    name: str
    email: str
    phone: Phone | None = None

    @property
    def name_parts(self) -> dict[str, str]:
        given, _, surname = self.name.rpartition(" ")
        return {"given_name": given, "surname": surname} if given else {"given_name": self.name}


@dataclass(frozen=True)
class Item:
    name: str
    quantity: int
    unit_amount: Money
    tax: Money | None = None

    @property
    def total(self) -> Money:
        return self.unit_amount.of(self.unit_amount.minor * self.quantity)


@dataclass(frozen=True)
class Bill:
    """What a payment was for, when it was not a checkout."""

    kind: Literal["invoice", "subscription"]
    id: str
    subject: str
    invoice_id: str | None = None
    custom_id: str | None = None


class Order(Record):
    status: Literal["CREATED", "PAYER_ACTION_REQUIRED", "APPROVED", "COMPLETED"]
    updated_at: datetime
    amount: Money
    breakdown: dict[str, Money]
    items: list[Item]
    reference_id: str = "default"
    description: str | None = None
    invoice_id: str | None = None
    custom_id: str | None = None
    return_url: str | None = None
    buyer_email: str | None = None  # Whom the merchant expects.
    payer: Payer | None = None
    note: str | None = None
    capture_id: str | None = None
    other_app: bool = False
    bill: Bill | None = None


class Capture(Record):
    status: CaptureStatus
    updated_at: datetime
    order_id: str
    amount: Money
    fee: Money
    invoice_id: str | None
    custom_id: str | None
    other_app: bool
    refundable: bool
    bill: Bill | None = None


class Refund(Record):
    status: RefundStatus
    updated_at: datetime
    capture_id: str
    amount: Money
    origin: RefundOrigin
    invoice_id: str | None
    custom_id: str | None
    note_to_payer: str | None
    other_app: bool  # Made outside this app, on a sale that another app took.


@dataclass(frozen=True)
class Message:
    posted_by: Literal["BUYER", "SELLER"]
    at: datetime
    content: str


@dataclass(frozen=True)
class OfferStep:
    event: Literal["PROPOSED", "ACCEPTED", "DENIED"]
    at: datetime
    offer_type: str
    amount: Money | None
    note: str | None
    invoice_id: str | None


class Dispute(Record):
    updated_at: datetime
    capture_id: str
    buyer_transaction_id: str
    amount: Money
    reason: str
    chargeback: bool  # Raised through the buyer's bank. A claim at PayPal has that stage too.
    stage: Literal["INQUIRY", "CHARGEBACK"]
    turn: Turn = "SELLER"
    turn_began_at: datetime
    messages: list[Message]
    offers: list[OfferStep] = Field(default_factory=list)
    evidences: list[Json] = Field(default_factory=list)
    outcome: DisputeOutcome | None = None
    amount_refunded: Money | None = None

    @property
    def open_offer(self) -> OfferStep | None:
        negotiating = self.outcome is None and self.stage == "INQUIRY"
        return self.offers[-1] if negotiating and self.offers and self.offers[-1].event == "PROPOSED" else None


class Movement(Record):
    """Money that moved or is on its way: a row of the ledger, unless it is banking. It has the id of what moves it."""

    kind: Literal["capture", "refund", "payout", "banking"]
    amount: Money
    balance_change: int
    held: int = 0  # What a hold takes from the available balance. Its release is negative.
    pending: bool
    references: dict[str, str | None]

    @property
    def withheld(self) -> int:
        return self.held + (max(self.balance_change, 0) if self.pending else 0)


class Posting(Record):
    """A row of Transaction Search that is neither a payment nor its refund. Debits are negative."""

    updated_at: datetime
    code: str
    status: PostingStatus = "S"
    amount: Money
    fee: Money | None = None
    reference_id: str | None = None
    party_id: str | None = None
    party_email: str | None = None
    note: str | None = None
    custom_id: str | None = None


class Effect(Record):
    """A write through the API that changed something, as a replay or a refusal does not."""

    operation: str
    object_id: str


class Webhook(Record):
    url: str
    event_types: list[str]


class Event(Record):
    event_type: str
    transaction_ids: list[str]
    body: str  # Frozen text, since the signature covers its exact bytes.


class Delivery(Record):
    event_id: str
    webhook_id: str
    due_at: datetime
    attempts: int = 0
    timing: Literal["on_time", "early", "after_next"] = "on_time"
