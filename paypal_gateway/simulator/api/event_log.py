"""Past events, for a client that catches up on what it missed."""

import json
from typing import Annotated

from pydantic import Field

from ..call import Call
from ..events import EVENTS_PATH, queue, subscribers
from ..inputs import Input, Instant, read_body, read_query
from ..messages import Response, json_response
from ..records import Event, Webhook
from ..routing import Routes
from .paging import newest_first

routes = Routes()


class EventQuery(Input):
    start_time: Instant | None = None
    end_time: Instant | None = None
    event_type: str | None = None
    transaction_id: str | None = None
    page_size: Annotated[int, Field(ge=1, le=300)] = 10
    next_page_token: str | None = None

    def matches(self, event: Event) -> bool:
        return (
            self.event_type in (None, event.event_type)
            and self.transaction_id in (None, *event.transaction_ids)
            and (not self.end_time or event.created_at.replace(microsecond=0) <= self.end_time)
        )


class Resend(Input):
    webhook_ids: Annotated[list[str], Field(max_length=500)] = Field(default_factory=list)


@routes.api(f"GET {EVENTS_PATH}", "list_events")
def list_events(call: Call) -> Response:
    query = read_query(call.request, EventQuery)
    events = call.store.find(Event, call.account.id, since=query.start_time)
    page, links = newest_first(call, events, wanted=query.matches, size=query.page_size, token=query.next_page_token)
    return json_response({"events": [json.loads(event.body) for event in page], "count": len(page), "links": links})


@routes.api(f"GET {EVENTS_PATH}/{{event_id}}", "get_event")
def get_event(call: Call, event_id: str) -> Response:
    return Response(200, call.fetch(Event, event_id).body.encode())


@routes.api(f"POST {EVENTS_PATH}/{{event_id}}/resend", "resend_event")
def resend_event(call: Call, event_id: str) -> Response:
    event = call.fetch(Event, event_id)
    named = [call.fetch(Webhook, webhook_id) for webhook_id in read_body(call.request, Resend).webhook_ids]
    for webhook in named or subscribers(call, event):
        queue(call, event, webhook)
    return Response(202, event.body.encode())
