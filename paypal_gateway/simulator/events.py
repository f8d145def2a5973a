"""Records an event, and queues a delivery of it to each webhook that subscribes."""

import uuid
from datetime import timedelta

from . import ids
from .call import Call
from .clock import in_milliseconds
from .faults import WEBHOOK_KINDS, Fault
from .messages import Json, encode, present
from .records import Delivery, Event, Webhook

EVENTS_PATH = "/v1/notifications/webhooks-events"
_WAIT_FOR_NEXT_EVENT = timedelta(seconds=10)


def announce(
    call: Call,
    account: str,
    event_type: str,
    *,
    summary: str,
    resource_type: str,
    resource: Json,
    transaction_ids: list[str],
    resource_version: str | None = "2.0",
) -> None:
    event_id = ids.event_id()
    path = f"{EVENTS_PATH}/{event_id}"
    envelope = present(
        id=event_id,
        event_version="1.0",
        create_time=in_milliseconds(call.now),
        resource_type=resource_type,
        resource_version=resource_version,
        event_type=event_type,
        summary=summary,
        resource=resource,
        links=[call.link("self", path), call.link("resend", f"{path}/resend", "POST")],
    )
    event = Event(
        id=event_id,
        account=account,
        created_at=call.now,
        event_type=event_type,
        transaction_ids=transaction_ids,
        body=encode(envelope).decode(),
    )
    call.store.save(event)
    if webhooks := subscribers(call, event):
        fault = call.world.faults.draw(account, event_type, WEBHOOK_KINDS)
        for webhook in webhooks:
            queue(call, event, webhook, fault)


def subscribers(call: Call, event: Event) -> list[Webhook]:
    return [hook for hook in call.store.find(Webhook, event.account) if {"*", event.event_type} & set(hook.event_types)]


def queue(call: Call, event: Event, webhook: Webhook, fault: Fault | None = None) -> None:
    delivery = Delivery(
        id=str(uuid.uuid4()),
        account=event.account,
        created_at=call.now,
        event_id=event.id,
        webhook_id=webhook.id,
        due_at=call.now,
    )
    match fault:
        case Fault(kind="webhook_never"):
            return
        case Fault(kind="webhook_twice"):
            queue(call, event, webhook)
        case Fault(kind="webhook_late"):
            delivery.due_at += fault.duration
        case Fault(kind="webhook_early"):
            delivery.timing = "early"
        case Fault(kind="webhook_out_of_order"):
            delivery.timing = "after_next"
            delivery.due_at += fault.duration or _WAIT_FOR_NEXT_EVENT
    call.store.save(delivery)
    call.outbox.append(delivery)
