"""Where an account wants its events sent."""

from typing import Annotated, Literal

from pydantic import Field, RootModel

from .. import ids
from ..call import Call
from ..errors import Refusal
from ..event_types import EVENT_TYPES
from ..inputs import Input, OpenInput, read_body
from ..loopback import is_loopback_url
from ..messages import Json, Response, json_response
from ..records import Webhook
from ..routing import Routes

routes = Routes()

_MAX_WEBHOOKS = 10


class EventType(OpenInput):
    name: str


Url = Annotated[str, Field(max_length=2048)]
EventTypes = Annotated[list[EventType], Field(min_length=1, max_length=500)]


class Registration(Input):
    url: Url
    event_types: EventTypes


class ReplaceUrl(Input):
    op: Literal["replace"]
    path: Literal["/url"]
    value: Url


class ReplaceEventTypes(Input):
    op: Literal["replace"]
    path: Literal["/event_types"]
    value: EventTypes


class Patch(RootModel[list[Annotated[ReplaceUrl | ReplaceEventTypes, Field(discriminator="path")]]]):
    pass


@routes.api("POST /v1/notifications/webhooks", "create_webhook")
def create_webhook(call: Call) -> Response:
    asked = read_body(call.request, Registration)
    webhook = Webhook(
        id=ids.resource_id(),
        account=call.account.id,
        created_at=call.now,
        url=asked.url,
        event_types=[event_type.name for event_type in asked.event_types],
    )
    _save(call, webhook)
    return json_response(_render(call, webhook), 201)


@routes.api("GET /v1/notifications/webhooks", "list_webhooks")
def list_webhooks(call: Call) -> Response:
    return json_response({"webhooks": [_render(call, hook) for hook in call.store.find(Webhook, call.account.id)]})


@routes.api("GET /v1/notifications/webhooks/{webhook_id}", "get_webhook")
def get_webhook(call: Call, webhook_id: str) -> Response:
    return json_response(_render(call, call.fetch(Webhook, webhook_id)))


@routes.api("PATCH /v1/notifications/webhooks/{webhook_id}", "update_webhook")
def update_webhook(call: Call, webhook_id: str) -> Response:
    webhook = call.fetch(Webhook, webhook_id)
    for change in read_body(call.request, Patch).root:
        if isinstance(change, ReplaceUrl):
            webhook.url = change.value
        else:
            webhook.event_types = [event_type.name for event_type in change.value]
    _save(call, webhook)
    return json_response(_render(call, webhook))


@routes.api("DELETE /v1/notifications/webhooks/{webhook_id}", "delete_webhook")
def delete_webhook(call: Call, webhook_id: str) -> Response:
    call.store.delete(Webhook, call.fetch(Webhook, webhook_id).id)
    return Response(204)


@routes.api("GET /v1/notifications/webhooks-event-types", "list_event_types")
def list_event_types(call: Call) -> Response:
    return json_response({"event_types": [{"name": name, "status": "ENABLED"} for name in sorted(EVENT_TYPES)]})


def _save(call: Call, webhook: Webhook) -> None:
    if not is_loopback_url(webhook.url):
        raise Refusal(400, "The simulator delivers only to http(s) URLs on loopback.", name="VALIDATION_ERROR")
    if unknown := set(webhook.event_types) - EVENT_TYPES - {"*"}:
        raise Refusal(400, f"There is no event type {min(unknown)!r}.", name="VALIDATION_ERROR")
    others = [other for other in call.store.find(Webhook, webhook.account) if other.id != webhook.id]
    if any(other.url == webhook.url for other in others):
        raise Refusal(400, "This URL is registered already.", name="WEBHOOK_URL_ALREADY_EXISTS")
    if len(others) >= _MAX_WEBHOOKS:
        raise Refusal(400, f"An app has at most {_MAX_WEBHOOKS} webhooks.", name="WEBHOOK_NUMBER_LIMIT_EXCEEDED")
    call.store.save(webhook)


def _render(call: Call, webhook: Webhook) -> Json:
    path = f"/v1/notifications/webhooks/{webhook.id}"
    return {
        "id": webhook.id,
        "url": webhook.url,
        "event_types": [{"name": name} for name in webhook.event_types],
        "links": [call.link("self", path), call.link("update", path, "PATCH"), call.link("delete", path, "DELETE")],
    }
