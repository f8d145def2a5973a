"""One payment of a payout batch: its states, and what each does to the money."""

from datetime import datetime
from typing import Literal

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..events import announce
from ..messages import Json, present
from ..money import Money
from ..records import Movement, Posting, PostingStatus
from ..store import Record

ItemStatus = Literal[
    "PENDING", "SUCCESS", "UNCLAIMED", "ONHOLD", "FAILED", "BLOCKED", "RETURNED", "REFUNDED", "REVERSED"
]

_IN_SEARCH: dict[ItemStatus, PostingStatus] = {
    "PENDING": "P",
    "UNCLAIMED": "P",
    "ONHOLD": "P",
    "SUCCESS": "S",
    "FAILED": "D",
    "BLOCKED": "D",
    "RETURNED": "V",
    "REFUNDED": "V",
    "REVERSED": "V",
}
# The rest are named as their state is. PayPal lists no event for a reversal.
_EVENTS = {"SUCCESS": "SUCCEEDED", "ONHOLD": "HELD", "REVERSED": "REFUNDED"}
_ERRORS = {
    "UNCLAIMED": ("RECEIVER_UNREGISTERED", "The receiver has no PayPal account."),
    "FAILED": ("RECEIVER_ACCOUNT_INVALID", "The receiver's account cannot take this payment."),
}


class PayoutItem(Record):
    status: ItemStatus = "PENDING"
    processed_at: datetime | None = None
    cancelled: bool = False
    batch_id: str
    sender_batch_id: str | None
    transaction_id: str
    return_id: str  # Of the row in search that brings the money back, if it ever does.
    recipient_type: str
    receiver: str
    amount: Money
    fee: Money
    note: str | None
    sender_item_id: str | None
    purpose: str | None

    @property
    def refused(self) -> bool:
        return _IN_SEARCH[self.status] == "D"


def move(call: Call, item: PayoutItem, status: ItemStatus, *, notify: bool = True) -> None:
    """Stores the new state, and keeps the ledger, the statement and the events in step with it."""
    item.status = status
    item.processed_at = None if status == "PENDING" else call.now
    call.store.save(item)
    _keep_ledger(call, item)
    _keep_statement(call, item)
    if notify and status != "PENDING":
        announce(
            call,
            item.account,
            f"PAYMENT.PAYOUTS-ITEM.{'CANCELED' if item.cancelled else _EVENTS.get(status, status)}",
            summary=f"A payout item of {item.amount} is {status.lower()}.",
            resource_type="payouts_item",
            resource_version=None,
            resource=render(call, item) | present(sender_batch_id=item.sender_batch_id),
            transaction_ids=[item.id, item.batch_id, item.transaction_id],
        )


def wire(money: Money) -> Json:
    """Payouts has its own word for the currency."""
    return {"currency": money.currency, "value": money.value}


def render(call: Call, item: PayoutItem) -> Json:
    error = _ERRORS.get(item.status)
    return present(
        payout_item_id=item.id,
        payout_batch_id=item.batch_id,
        transaction_id=None if item.status == "PENDING" or item.refused else item.transaction_id,
        transaction_status=item.status,
        payout_item_fee=wire(item.fee.of(0) if item.refused else item.fee),
        payout_item=present(
            recipient_type=item.recipient_type,
            receiver=item.receiver,
            amount=wire(item.amount),
            note=item.note,
            sender_item_id=item.sender_item_id,
            purpose=item.purpose,
        ),
        time_processed=in_seconds(item.processed_at) if item.processed_at else None,
        errors={"name": error[0], "message": error[1], "debug_id": item.id.lower()} if error else None,
        links=[
            call.link("self", f"/v1/payments/payouts-item/{item.id}"),
            call.link("batch", f"/v1/payments/payouts/{item.batch_id}"),
        ],
    )


def _keep_ledger(call: Call, item: PayoutItem) -> None:
    if _IN_SEARCH[item.status] in ("D", "V"):
        call.store.delete(Movement, item.id)
        return
    call.store.save(
        Movement(
            id=item.id,
            account=item.account,
            created_at=item.created_at,
            kind="payout",
            amount=item.amount,
            balance_change=-item.amount.minor - item.fee.minor,
            pending=item.status != "SUCCESS",
            references={"receiver": item.receiver, "payout_batch_id": item.batch_id},
        )
    )


def _keep_statement(call: Call, item: PayoutItem) -> None:
    sent = Posting(
        id=item.transaction_id,
        account=item.account,
        created_at=item.created_at,
        updated_at=call.now,
        code="T0001",
        status=_IN_SEARCH[item.status],
        amount=item.amount.of(-item.amount.minor),
        fee=None if item.refused else item.fee.of(-item.fee.minor),
        party_id=ids.party_id(item.receiver),
        party_email=item.receiver if item.recipient_type == "EMAIL" else None,
        note=item.note,
        custom_id=item.sender_item_id,
    )
    call.store.save(sent)
    if sent.status != "V":
        call.store.delete(Posting, item.return_id)
        return
    back = {
        "id": item.return_id,
        "created_at": call.now,
        "code": "T1114" if item.status == "REVERSED" else "T1115",
        "status": "S",
        "amount": item.amount,
        "fee": item.fee,
        "reference_id": sent.id,
    }
    call.store.save(sent.model_copy(update=back))
