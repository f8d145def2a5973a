"""What an event names, and following it up once."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field
from pydantic_core import from_json

from audit import chain
from audit.chain import system
from paypal_gateway import wire
from paypal_gateway.errors import Unreadable
from paypal_gateway.models import Connection, Event, Mirrored, Payment, Refund
from paypal_gateway.reads import KINDS, OWN_ID
from paypal_gateway.sync.watching import read_soon

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,100}$")]

_ID = re.compile(r"[A-Za-z0-9_-][A-Za-z0-9_.-]{0,63}")
_CAPTURE_LINK = re.compile(r"/captures?/([A-Za-z0-9]{1,64})$")
_PLACES_OF_THE_ID = ("id", "dispute_id", "payout_item_id", "invoice.id", "batch_header.payout_batch_id", "order_id")


class Envelope(wire.Resource):
    """The resource comes in many shapes and versions, so only ids are taken from it."""

    id: Name
    event_type: Name
    resource_type: Any = None
    resource: Any = None

    @classmethod
    def from_bytes(cls, body: bytes) -> Self:
        """Strict, because these bytes may be set inside a request to the verify API."""
        try:
            return cls.model_validate(from_json(body, allow_inf_nan=False))
        except ValueError as error:
            raise Unreadable from error

    @property
    def paypal_id(self) -> str:
        return self._first_id(*_PLACES_OF_THE_ID)

    @property
    def objects(self) -> list[tuple[type[Mirrored], str]]:
        """Those that the mirror keeps."""
        return [
            named
            for model, kind in KINDS.items()
            for family, place in kind.events.items()
            if self.event_type.startswith(f"{family}.")
            for named in self._named(model, self.paypal_id if place == OWN_ID else self._first_id(place))
        ]

    def _named(self, model: type[Mirrored], paypal_id: str) -> list[tuple[type[Mirrored], str]]:
        if not paypal_id:
            return []
        if model not in {Payment, Refund}:
            return [(model, paypal_id)]
        # A payment's "refunded" and "reversed" events carry the refund.
        if capture_id := self._refunded_capture_id:
            return [(Payment, capture_id), (Refund, paypal_id)]
        return [(Refund if self.resource_type == "refund" else model, paypal_id)]

    @property
    def _refunded_capture_id(self) -> str:
        links = self._at("links")
        for link in links if isinstance(links, list) else []:
            match link:
                case {"rel": "up", "href": str(url)} if found := _CAPTURE_LINK.search(url):
                    return found[1]
        return self._first_id("capture_id", "sale_id")

    def _first_id(self, *paths: str) -> str:
        return next((value for value in map(self._at, paths) if isinstance(value, str) and _ID.fullmatch(value)), "")

    def _at(self, path: str) -> Any:
        value = self.resource
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value


def take_delivered(connection: Connection, envelope: Envelope, *, transmission_id: str) -> None:
    """For a delivery that has been verified. A repeat does nothing."""
    with chain.locked(connection.shop_id):
        delivered = Event.objects.filter(connection=connection).exclude(transmission_id="")
        if (
            delivered.filter(event_id=envelope.id).exists()
            or delivered.filter(transmission_id=transmission_id).exists()
        ):
            return
        Event.objects.update_or_create(
            shop_id=connection.shop_id,
            connection=connection,
            event_id=envelope.id,
            defaults={"transmission_id": transmission_id},
        )
        _follow(connection, envelope, logged_as="webhook.received")


def take_listed(connection: Connection, envelopes: Sequence[Envelope]) -> None:
    """For events from PayPal's list. One that is known already does nothing."""
    by_id = {envelope.id: envelope for envelope in envelopes}
    with chain.locked(connection.shop_id):
        known = set(Event.objects.filter(connection=connection, event_id__in=by_id).values_list("event_id", flat=True))
        for event_id, envelope in by_id.items():
            if event_id not in known:
                Event.objects.create(shop_id=connection.shop_id, connection=connection, event_id=event_id)
                _follow(connection, envelope, logged_as="webhook.listed")


def _follow(connection: Connection, envelope: Envelope, *, logged_as: str) -> None:
    data = {"event_id": envelope.id, "event_type": envelope.event_type}
    if envelope.paypal_id:
        data["paypal_id"] = envelope.paypal_id
    chain.record(connection.shop_id, logged_as, actor=system("paypal"), subject=envelope.paypal_id, data=data)
    for model, paypal_id in envelope.objects:
        read_soon(connection, model, paypal_id)
