"""Shipment tracking. A batch answers 200 even when some of its trackers are refused."""

import json
from typing import Annotated, Literal
from urllib.parse import quote, unquote

from pydantic import Field

from ..call import Call
from ..clock import in_seconds
from ..errors import Refusal, invalid, not_found
from ..inputs import Input, OpenInput, read_body, read_query
from ..messages import Json, Response, json_response, present
from ..records import Capture
from ..routing import Routes
from ..store import Record

routes = Routes()

_PATH = "/v1/shipping/trackers"

Name = Annotated[str, Field(min_length=1, max_length=64)]


class Shipment(OpenInput):
    transaction_id: Annotated[str, Field(pattern=r"^[a-zA-Z0-9]{1,50}$")]
    status: Literal["SHIPPED", "ON_HOLD", "DELIVERED", "CANCELLED", "LOCAL_PICKUP", "IN_TRANSIT", "RETURNED"]
    tracking_number: Name | None = None
    carrier: Annotated[str, Field(pattern=r"^[0-9A-Z_]{1,64}$")] | None = None
    carrier_name_other: Name | None = None
    notify_buyer: bool = False


class Shipments(Input):
    trackers: Annotated[list[Shipment], Field(min_length=1, max_length=20)]


class TrackerQuery(Input):
    transaction_id: str
    tracking_number: str | None = None


class Tracker(Record):
    capture_id: str
    shipment: Shipment


@routes.api(f"POST {_PATH}-batch", "add_trackers")
def add_trackers(call: Call) -> Response:
    added, errors = [], []
    for shipment in read_body(call.request, Shipments).trackers:
        try:
            shown = _render(call, _save(call, shipment))
        except Refusal as refusal:
            errors.append(json.loads(refusal.for_paypal().body))
        else:
            added.append(
                {name: shown[name] for name in ("transaction_id", "tracking_number", "links") if name in shown}
            )
    return json_response(present(tracker_identifiers=added or None, errors=errors or None))


@routes.api(f"GET {_PATH}", "find_tracker")
def find_tracker(call: Call) -> Response:
    """PayPal's file gives this answer room for one tracker, so it has the newest."""
    query = read_query(call.request, TrackerQuery)
    for tracker in reversed(call.store.find(Tracker, call.account.id, capture_id=query.transaction_id)):
        if query.tracking_number in (None, tracker.shipment.tracking_number):
            return json_response(_render(call, tracker))
    raise not_found("tracker", query.transaction_id)


@routes.api(f"GET {_PATH}/{{tracker_id}}", "get_tracker")
def get_tracker(call: Call, tracker_id: str) -> Response:
    return json_response(_render(call, call.fetch(Tracker, unquote(tracker_id))))


def _save(call: Call, shipment: Shipment) -> Tracker:
    """The payment and the number name a tracker, so adding it again makes no second one."""
    capture = call.fetch(Capture, shipment.transaction_id)
    if shipment.carrier == "OTHER" and not shipment.carrier_name_other:
        raise invalid("carrier_name_other", "The carrier OTHER needs a name.")
    tracker_id = f"{capture.id}-{shipment.tracking_number or 'NOTRACKER'}"
    tracker = call.store.get(Tracker, tracker_id)
    if tracker is None or tracker.shipment != shipment:
        tracker = Tracker(
            id=tracker_id, account=capture.account, created_at=call.now, capture_id=capture.id, shipment=shipment
        )
        call.store.save(tracker)
        call.took_effect(tracker.id)
    return tracker


def _render(call: Call, tracker: Tracker) -> Json:
    return tracker.shipment.model_dump(exclude_none=True) | {
        "last_updated_time": in_seconds(tracker.created_at),
        "links": [call.link("self", f"{_PATH}/{quote(tracker.id, safe='')}")],
    }
