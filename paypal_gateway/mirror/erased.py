"""Where PayPal's records hold a person, and keeping an erased one out of them however they are read again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from merchants.digests import customer_digest
from paypal_gateway import invoice_numbers, wire
from paypal_gateway.models import (
    Dispute,
    ErasureMark,
    Invoice,
    Mirrored,
    Order,
    Payment,
    Payout,
    PayoutItem,
    Plan,
    Product,
    Refund,
    Shipment,
    Subscription,
    Transaction,
)

Record: TypeAlias = Mirrored | Transaction
Kind = ErasureMark.Kind

_A_WORD = re.compile(r"[^\W\d_]{4}|@|[^\x00-\x7f]")
# Of an entry in a dispute. Its amounts, times and kinds say what happened to the money, and stay.
_WORDS_OF_AN_ENTRY: dict[str, Any] = {"text": "", "files": [], "tracking": []}


@dataclass(frozen=True, kw_only=True)
class Places:
    """One kind of record's columns."""

    address: str = ""
    role: Kind = Kind.BUYER
    name: str = ""
    identity: tuple[str, ...] = ()  # Whatever else tells who they are.
    words: tuple[str, ...] = ()
    references: tuple[str, ...] = ()  # The shop's own numbers, which its books need, though some stores put a name in.
    parent: str = ""  # The id of the payment that it belongs to.

    @property
    def all(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.address, self.name, *self.identity, *self.words, *self.references)))


PLACES: dict[Any, Places] = {
    Payment: Places(
        address="payer_email",
        name="payer_name",
        identity=("payer_phone",),
        words=("note", "items"),
        references=("invoice_id", "custom_id"),
    ),
    Invoice: Places(
        address="recipient",
        name="recipient_name",
        identity=("payer_url",),
        words=("description",),
        references=("number",),
    ),
    Subscription: Places(address="subscriber_email", name="subscriber_name", identity=("approval_url",)),
    PayoutItem: Places(address="receiver", role=Kind.RECEIVER, words=("note",)),
    Dispute: Places(name="buyer_name", words=("messages", "offers", "evidence"), parent="capture_id"),
    Order: Places(
        identity=("payer_id", "approval_url"), words=("description",), references=("invoice_id",), parent="capture_id"
    ),
    Refund: Places(references=("invoice_id",), parent="capture_id"),
    Shipment: Places(words=("trackers",), parent="paypal_id"),
    Payout: Places(references=("sender_batch_id",)),
    Product: Places(words=("name", "description")),
    Plan: Places(words=("name",)),
    Transaction: Places(address="payee", role=Kind.RECEIVER, references=("invoice_id",), parent="reference_id"),
}


def keep_out(records: Sequence[Record], *, before: Mapping[str, Any] | None = None) -> None:
    """Take erased people out of records that are about to be saved. The caller holds the lock.

    `before` is what the changed columns of one stored record held.
    """
    before = before or {}
    asked = [(record, list(_keys(record, before))) for record in records]
    found = ErasureMark.objects.filter(key__in={key for _, keys in asked for _, key in keys})
    marks = {(mark.kind, mark.key): mark for mark in found}
    for record, keys in asked:
        mark = next((marks[key] for key in keys if key in marks and _covers(marks[key], record)), None)
        if mark is None:
            continue
        clear(record, mark)
        for column in PLACES[type(record)].references:
            is_new = not before or column in before
            if is_new and _may_name_someone(getattr(record, column)):
                setattr(record, column, before.get(column, ""))
        if mark.kind in {Kind.BUYER, Kind.RECEIVER}:
            # So that its disputes and refunds, which bear no address, are known too.
            put_mark(Kind.RECORD, record.paypal_id, like=mark)


def clear(record: Record, mark: ErasureMark) -> None:
    """It does not save, and leaves the references to the caller."""
    places = PLACES[type(record)]
    for column in places.words:
        setattr(record, column, _without_words(column, getattr(record, column)))
    if mark.kind == Kind.MENTION:
        return
    for column in filter(None, (places.name, *places.identity)):
        setattr(record, column, "")
    if places.address and getattr(record, places.address):
        # Other records are matched with their requests by the address, and a payment is searched by it.
        setattr(record, places.address, "" if isinstance(record, Payment) else mark.alias)


def put_mark(kind: Kind, key: str, *, like: ErasureMark) -> None:
    values = {"alias": like.alias, "customer": like.customer, "at": like.at}
    ErasureMark.objects.update_or_create(shop_id=like.shop_id, kind=kind, key=key, defaults=values)


def _keys(record: Record, before: Mapping[str, Any]) -> Iterator[tuple[Kind, str]]:
    places = PLACES[type(record)]
    yield Kind.RECORD, record.paypal_id
    if places.parent and (parent := getattr(record, places.parent)):
        yield Kind.RECORD, parent
    # A stored record that has its address still is one that the erasure had to leave for later.
    is_newly_named = not before or before.get(places.address) == ""
    if places.address and is_newly_named and (address := getattr(record, places.address)):
        yield places.role, customer_digest(address)
    yield Kind.MENTION, record.paypal_id


def _covers(mark: ErasureMark, record: Record) -> bool:
    """What they buy or dispute afterwards is new business, and nobody can answer a dispute without its words."""
    if isinstance(record, Dispute):
        return not record.is_open and record.created_at <= mark.at
    made_at = record.at if isinstance(record, Transaction) else record.created_at
    return mark.kind in {Kind.RECORD, Kind.MENTION} or made_at <= mark.at


def _without_words(column: str, value: Any) -> Any:
    if isinstance(value, str):
        return "…" if column == "name" else ""
    entries = (entry for entry in value if "text" in entry)
    return [{key: _WORDS_OF_AN_ENTRY.get(key, held) for key, held in entry.items()} for entry in entries]


def _may_name_someone(reference: str) -> bool:
    """The name is gone, so any word might be it."""
    is_ours = wire.reference_in(reference) or invoice_numbers.reference_of(reference)
    return not is_ours and bool(_A_WORD.search(reference))
