"""Payouts: a batch is accepted, then processed, and each of its items meets its own end."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import Refusal, payout_refusal
from ..events import announce
from ..idempotency import Key
from ..inputs import read_query
from ..messages import Json, Response, json_response, present
from ..money import Money
from ..routing import Routes
from ..store import Record
from ..timers import set_timer, timed
from . import funds, payout_items
from .paging import PageQuery, numbered
from .payout_items import ItemStatus, PayoutItem, wire
from .payout_request import read_payout

routes = Routes()

_PATH = "/v1/payments/payouts"
_BATCH_IDS_REMEMBERED = timedelta(days=30)
_TIME_TO_CLAIM = timedelta(days=30)

BatchStatus = Literal["PENDING", "PROCESSING", "SUCCESS", "DENIED"]


class PayoutBatch(Record):
    status: BatchStatus = "PENDING"
    completed_at: datetime | None = None
    sender_header: Json
    item_ids: list[str]
    amount: Money
    fees: Money


class Receiver(Record):
    """An address at which one account's payouts do not simply arrive."""

    outcome: ItemStatus


class BatchQuery(PageQuery):
    page_size: Annotated[int, Field(ge=1, le=1000)] = 1000
    fields: str | None = None


@routes.api(f"POST {_PATH}", "create_payout", feature="payouts")
def create_payout(call: Call) -> Response:
    batch_id = ids.payout_id()
    header, items = read_payout(call, batch_id)
    if header.sender_batch_id:
        _claim(call, header.sender_batch_id, batch_id)
    total = items[0].amount.of(sum(item.amount.minor for item in items))
    batch = PayoutBatch(
        id=batch_id,
        account=call.account.id,
        created_at=call.now,
        sender_header=header.model_dump(exclude_none=True, exclude={"note"}),
        item_ids=[item.id for item in items],
        amount=total,
        fees=total.of(sum(item.fee.minor for item in items)),
    )
    funds.cover(call, total.of(total.minor + batch.fees.minor))
    call.store.save(batch)
    call.took_effect(batch.id)
    if call.faulted("pending"):
        for item in items:
            payout_items.move(call, item, "PENDING")
    else:
        process(call, batch, items)
    # However the batch has ended by now, this answer only says that it was accepted.
    accepted = {"payout_batch_id": batch.id, "batch_status": "PENDING", "sender_batch_header": batch.sender_header}
    return json_response({"batch_header": accepted, "links": [call.link("self", f"{_PATH}/{batch.id}")]}, 201)


@routes.api(f"GET {_PATH}/{{batch_id}}", "get_payout", feature="payouts")
def get_payout(call: Call, batch_id: str) -> Response:
    batch = call.fetch(PayoutBatch, batch_id)
    item_ids, paging = numbered(call, batch.item_ids, read_query(call.request, BatchQuery))
    items = [payout_items.render(call, call.fetch(PayoutItem, item_id)) for item_id in item_ids]
    return json_response({"batch_header": _render_header(batch), "items": items} | paging)


@routes.api(f"GET {_PATH}-item/{{item_id}}", "get_payout_item", feature="payouts")
def get_payout_item(call: Call, item_id: str) -> Response:
    item = call.fetch(PayoutItem, item_id)
    return json_response(payout_items.render(call, item) | present(sender_batch_id=item.sender_batch_id))


@routes.api(f"POST {_PATH}-item/{{item_id}}/cancel", "cancel_payout_item", feature="payouts")
def cancel_payout_item(call: Call, item_id: str) -> Response:
    item = call.fetch(PayoutItem, item_id)
    if item.cancelled:
        raise payout_refusal("ITEM_ALREADY_CANCELLED", "This item has been cancelled.")
    if call.fetch(PayoutBatch, item.batch_id).completed_at is None:
        raise payout_refusal("BATCH_NOT_COMPLETED", "The batch has not been processed yet.")
    if item.status != "UNCLAIMED":
        raise payout_refusal("ITEM_INCORRECT_STATUS", f"The item is {item.status}, not UNCLAIMED.")
    item.cancelled = True
    payout_items.move(call, item, "RETURNED")
    call.took_effect(item.id)
    return get_payout_item(call, item_id)


def receiver_id(account: str, address: str) -> str:
    return f"{account} {address.casefold()}"


def items_of(call: Call, batch: PayoutBatch) -> list[PayoutItem]:
    return [call.fetch(PayoutItem, item_id) for item_id in batch.item_ids]


def process(call: Call, batch: PayoutBatch, items: list[PayoutItem], *, notify: bool = True) -> None:
    _move(call, batch, "PROCESSING", notify=notify)
    for item in items:
        if item.status == "PENDING":
            receiver = call.store.get(Receiver, receiver_id(item.account, item.receiver))
            move_item(call, item, receiver.outcome if receiver else "SUCCESS", notify=notify)
    batch.completed_at = call.now
    batch.fees = batch.fees.of(sum(item.fee.minor for item in items if not item.refused))
    _move(call, batch, "DENIED" if all(item.refused for item in items) else "SUCCESS", notify=notify)


def move_item(call: Call, item: PayoutItem, status: ItemStatus, *, notify: bool) -> None:
    item.cancelled = False
    payout_items.move(call, item, status, notify=notify)
    if status == "UNCLAIMED":
        set_timer(call, _return_unclaimed, item.id, due=call.now + _TIME_TO_CLAIM)


@timed
def _return_unclaimed(call: Call, item_id: str) -> None:
    item = call.fetch(PayoutItem, item_id)
    if item.status == "UNCLAIMED":
        payout_items.move(call, item, "RETURNED")


def _claim(call: Call, sender_batch_id: str, batch_id: str) -> None:
    """Even an identical resend is refused, with a link to the first batch."""
    name = f"{call.account.id} {call.operation} {sender_batch_id}"
    first = call.store.get(Key, name)
    if first and call.now < first.created_at + _BATCH_IDS_REMEMBERED and not call.faulted("forget_keys"):
        detail = {
            "field": "SENDER_BATCH_ID",
            "location": "body",
            "issue": "Batch with given sender_batch_id already exists",
            "link": [call.link("self", f"{_PATH}/{first.resource_id}")],
        }
        raise Refusal(400, "User business error.", name="USER_BUSINESS_ERROR", detail=detail)
    call.store.save(Key(id=name, account=call.account.id, created_at=call.now, resource_id=batch_id))


def _move(call: Call, batch: PayoutBatch, status: BatchStatus, *, notify: bool) -> None:
    batch.status = status
    call.store.save(batch)
    if notify:
        announce(
            call,
            batch.account,
            f"PAYMENT.PAYOUTSBATCH.{status}",
            summary=f"A payout batch has the status {status}.",
            resource_type="payouts",
            resource_version=None,
            resource={"batch_header": _render_header(batch), "links": [call.link("self", f"{_PATH}/{batch.id}")]},
            transaction_ids=[batch.id],
        )


def _render_header(batch: PayoutBatch) -> Json:
    return present(
        payout_batch_id=batch.id,
        batch_status=batch.status,
        time_created=in_seconds(batch.created_at),
        time_completed=in_seconds(batch.completed_at) if batch.completed_at else None,
        sender_batch_header=batch.sender_header,
        funding_source="BALANCE",
        amount=wire(batch.amount),
        fees=wire(batch.fees),
    )
