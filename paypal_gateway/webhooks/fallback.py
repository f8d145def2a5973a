"""Deliveries that `web` could not verify wait in a small table, while the executor asks PayPal about each."""

import json
import logging
from datetime import datetime, timedelta

from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext as _

from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Shop
from paypal_gateway.client import PayPal, Request
from paypal_gateway.errors import Rejected
from paypal_gateway.models import Connection, HeldDelivery
from paypal_gateway.webhooks.events import Envelope, take_delivered
from paypal_gateway.webhooks.signatures import Signature

logger = logging.getLogger(__name__)

VERIFY_HELD = JobType("paypal_gateway.webhooks.fallback.verify_held", Queue.EXECUTOR, in_background=True)

MOST_HELD = 20
_LONGEST_HOLD = timedelta(hours=1)  # Polling has long since found whatever it was about.
# A forgery keeps its place for this long, which caps how often a stranger can make us call PayPal.
_PENALTY = timedelta(minutes=1)


class TableFull(Refused):
    status = 503


def hold(*, connection: Connection, signature: Signature, body: bytes, now: datetime) -> None:
    with chain.locked(connection.shop_id):
        if HeldDelivery.objects.filter(connection=connection).count() >= MOST_HELD:
            raise TableFull("busy", _("Too many deliveries are waiting to be verified. Send this one again later."))
        HeldDelivery.objects.create(
            shop_id=connection.shop_id,
            connection=connection,
            signature=signature.model_dump(),
            body=body,
            expires_at=now + _LONGEST_HOLD,
        )
        schedule(VERIFY_HELD, shop_id=connection.shop_id, subject=str(connection.pk))


def verify_held(shop: Shop, subject: str) -> timedelta | None:
    connection, now = Connection.objects.get(pk=subject), timezone.now()
    held = HeldDelivery.objects.filter(connection=connection)
    with chain.locked(shop.pk):
        (held.filter(expires_at__lte=now) if connection.is_active else held).delete()
    if connection.webhook_id and (delivery := held.exclude(body=b"").order_by("pk").first()):
        _verify(connection, delivery)
        return timedelta(0)
    next_expiry: datetime | None = held.aggregate(at=Min("expires_at"))["at"]
    return next_expiry - now if next_expiry else None


def _verify(connection: Connection, delivery: HeldDelivery) -> None:
    signature, body = Signature.model_validate(delivery.signature), bytes(delivery.body)
    is_genuine = _paypal_vouches(connection, signature, body)
    with chain.locked(connection.shop_id):
        if is_genuine:
            take_delivered(connection, Envelope.from_bytes(body), transmission_id=signature.transmission_id)
            delivery.delete()
        else:
            HeldDelivery.objects.filter(pk=delivery.pk).update(body=b"", expires_at=timezone.now() + _PENALTY)


def _paypal_vouches(connection: Connection, signature: Signature, body: bytes) -> bool:
    fields = json.dumps(signature.model_dump() | {"webhook_id": connection.webhook_id}).encode()
    # The event goes in as the bytes that were signed. Parsed and written again, it would fail.
    question = fields.removesuffix(b"}") + b', "webhook_event": ' + body + b"}"
    try:
        answer = PayPal(connection).send(Request(path="/v1/notifications/verify-webhook-signature", body=question))
    except Rejected as error:
        logger.warning("PayPal would not verify a delivery for %s: %r", connection.shop_id, error)
        return False
    return answer.get("verification_status") == "SUCCESS"
