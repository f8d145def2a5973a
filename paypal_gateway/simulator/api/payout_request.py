"""Reads a create-payout request. One malformed item refuses them all."""

import re
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..errors import Refusal, invalid, payout_refusal
from ..inputs import Input, OpenInput, ShortText, read_body
from ..money import parse_money
from .payout_items import PayoutItem

_FEE_MINOR = 25
_RECEIVERS = {"EMAIL": r"[^@\s]+@[^@\s]+\.[^@\s]+", "PHONE": r"\+?[0-9 ()-]{5,}", "PAYPAL_ID": r"[2-9A-HJ-NP-Z]{13}"}

RecipientType = Literal["EMAIL", "PHONE", "PAYPAL_ID"]
Purpose = Literal[
    "AWARDS", "PRIZES", "DONATIONS", "GOODS", "SERVICES", "REBATES", "CASHBACK", "DISCOUNTS", "NON_GOODS_OR_SERVICES"
]


class Header(Input):
    """Stricter than PayPal, where a misspelt `sender_batch_id` lets a resend pay twice."""

    sender_batch_id: Annotated[str, Field(min_length=1, max_length=256)] | None = None
    recipient_type: RecipientType | None = None
    email_subject: Annotated[str, Field(max_length=255)] | None = None
    email_message: Annotated[str, Field(max_length=1000)] | None = None
    note: Annotated[str, Field(max_length=1000)] | None = None


class PayoutAmount(Input):
    currency: str
    value: str


class Line(OpenInput):
    recipient_type: RecipientType | None = None
    receiver: ShortText
    amount: PayoutAmount
    note: Annotated[str, Field(max_length=4000)] | None = None
    sender_item_id: Annotated[str, Field(max_length=63)] | None = None
    purpose: Purpose | None = None


class PayoutRequest(Input):
    sender_batch_header: Header
    items: Annotated[list[Line], Field(min_length=1, max_length=15_000)]


def read_payout(call: Call, batch_id: str) -> tuple[Header, list[PayoutItem]]:
    try:
        asked = read_body(call.request, PayoutRequest)
        return asked.sender_batch_header, [_item(call, batch_id, asked, index) for index in range(len(asked.items))]
    except Refusal as refusal:
        field = re.sub(r"/([0-9]+)", r"[\1]", refusal.field or "").strip("/").replace("/", ".")
        raise payout_refusal("VALIDATION_ERROR", refusal.message, field=field or "body") from None


def _item(call: Call, batch_id: str, asked: PayoutRequest, index: int) -> PayoutItem:
    line, header, place = asked.items[index], asked.sender_batch_header, f"/items/{index}"
    recipient_type = line.recipient_type or header.recipient_type
    if recipient_type is None:
        raise invalid(f"{place}/recipient_type", "Give it in the item or in the header.")
    if not re.fullmatch(_RECEIVERS[recipient_type], line.receiver):
        raise invalid(f"{place}/receiver", f"The receiver does not fit the type {recipient_type}.")
    if line.amount.currency != asked.items[0].amount.currency:
        raise invalid(f"{place}/amount/currency", "A batch has one currency.")
    amount = parse_money(line.amount.value, line.amount.currency, field=f"{place}/amount")
    return PayoutItem(
        id=ids.payout_id(),
        account=call.account.id,
        created_at=call.now,
        batch_id=batch_id,
        sender_batch_id=header.sender_batch_id,
        transaction_id=ids.resource_id(),
        return_id=ids.resource_id(),
        recipient_type=recipient_type,
        receiver=line.receiver,
        amount=amount,
        fee=amount.of(_FEE_MINOR),
        note=line.note or header.note or None,
        sender_item_id=line.sender_item_id or None,
        purpose=line.purpose,
    )
