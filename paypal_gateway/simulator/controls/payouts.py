"""What becomes of a payout, and the money that funds it."""

from typing import Literal

from ..api import payouts
from ..api.payout_items import ItemStatus, PayoutItem
from ..call import Call
from ..errors import unprocessable
from ..inputs import Input, ShortText, read_body
from ..messages import Response, json_response
from ..records import Account
from ..routing import Routes
from .fields import Notifying

routes = Routes()

Standing = Literal["ordinary", "unregistered", "failing", "on_hold", "blocked"]
_OUTCOMES: dict[Standing, ItemStatus] = {
    "ordinary": "SUCCESS",
    "unregistered": "UNCLAIMED",
    "failing": "FAILED",
    "on_hold": "ONHOLD",
    "blocked": "BLOCKED",
}


class ReceiverSettings(Input):
    account: str
    receiver: ShortText
    standing: Standing


class Move(Notifying):
    status: ItemStatus


@routes.control("POST /_sim/receivers")
def save_receiver(call: Call) -> Response:
    asked = read_body(call.request, ReceiverSettings)
    account = call.fetch(Account, asked.account).id
    name = payouts.receiver_id(account, asked.receiver)
    call.store.save(payouts.Receiver(id=name, account=account, created_at=call.now, outcome=_OUTCOMES[asked.standing]))
    return json_response({"receiver": asked.receiver, "standing": asked.standing})


@routes.control("POST /_sim/payouts/{batch_id}/process")
def process_batch(call: Call, batch_id: str) -> Response:
    asked = read_body(call.request, Notifying)
    batch = call.fetch(payouts.PayoutBatch, batch_id)
    if batch.status != "PENDING":
        raise unprocessable("NOT_PENDING", f"The batch is {batch.status}, not PENDING.")
    payouts.process(call, batch, payouts.items_of(call, batch), notify=asked.notify)
    return json_response({"payout_batch_id": batch.id, "status": batch.status})


@routes.control("POST /_sim/payout-items/{item_id}/move")
def move_item(call: Call, item_id: str) -> Response:
    asked = read_body(call.request, Move)
    item = call.fetch(PayoutItem, item_id)
    payouts.move_item(call, item, asked.status, notify=asked.notify)
    return json_response({"payout_item_id": item.id, "status": item.status})
