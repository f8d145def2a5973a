"""Judging a delivery in `web`, which holds no PayPal secret."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum

from django.utils.translation import gettext as _

from merchants.errors import Invalid
from paypal_gateway.errors import Unreadable
from paypal_gateway.models import Connection
from paypal_gateway.webhooks import certificates, fallback
from paypal_gateway.webhooks.events import Envelope, take_delivered
from paypal_gateway.webhooks.signatures import Signature


class Receipt(StrEnum):
    VERIFIED = "verified"
    HELD = "held"


def receive(*, connection: Connection, headers: Mapping[str, str], body: bytes, now: datetime) -> Receipt:
    try:
        signature = Signature.from_headers(headers)
    except ValueError:
        raise Invalid("bad_signature", _("PayPal's signature headers are missing or malformed.")) from None
    try:
        source = certificates.source_of(signature.cert_url, environment=connection.environment)
    except ValueError:
        raise Invalid("foreign_certificate", _("The certificate is not on one of PayPal's hosts.")) from None
    try:
        envelope = Envelope.from_bytes(body)
    except Unreadable:
        raise Invalid("malformed_event", _("The body must be one JSON object with an id and an event_type.")) from None

    # PayPal may deliver before we have stored the id that it gave the webhook.
    key = certificates.signing_key(connection, source, now=now) if connection.webhook_id else None
    if key is None:
        fallback.hold(connection=connection, signature=signature, body=body, now=now)
        return Receipt.HELD
    if not signature.covers(body, webhook_id=connection.webhook_id, key=key):
        raise Invalid("bad_signature", _("The signature does not match this body and this webhook."))
    take_delivered(connection, envelope, transmission_id=signature.transmission_id)
    return Receipt.VERIFIED
