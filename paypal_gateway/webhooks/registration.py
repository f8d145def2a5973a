"""Keeping one webhook at PayPal pointed at this server, for as long as PayPal can reach it."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.urls import reverse

from audit import chain
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from paypal_gateway import wire
from paypal_gateway.client import PayPal, Request
from paypal_gateway.errors import Rejected, Unknown
from paypal_gateway.models import Connection
from paypal_gateway.webhooks.addresses import can_deliver_to
from paypal_gateway.webhooks.fallback import VERIFY_HELD

logger = logging.getLogger(__name__)

_PATH = "/v1/notifications/webhooks"
# Naming events would risk the whole call, which PayPal refuses for one name that it does not know.
_EVERY_EVENT = [{"name": "*"}]
_CHECK_AGAIN = timedelta(hours=1)  # Someone may delete it in PayPal's dashboard.


class _EventType(wire.Resource):
    name: str


class _Webhook(wire.Resource):
    id: wire.Id
    url: str
    event_types: list[_EventType] = []


class _Webhooks(wire.Resource):
    webhooks: list[_Webhook] = []


def webhook_url(connection: Connection) -> str:
    return f"{settings.PUBLIC_URL}{reverse('paypal_webhook', args=[connection.webhook_key])}"


def register(shop: Shop, subject: str) -> timedelta | None:
    connection = Connection.objects.get(pk=subject)
    paypal, url = PayPal(connection), webhook_url(connection)
    if not connection.is_active:
        heirs = Connection.objects.filter(environment=connection.environment, client_id=connection.client_id)
        if not heirs.filter(is_active=True).exists():
            with suppress(Rejected):
                _withdraw(paypal)
        return None
    try:
        if not can_deliver_to(url, environment=connection.environment):
            _withdraw(paypal)
            return None
        _remember(connection, _point_at(paypal, url))
    except Rejected as error:
        logger.warning("PayPal refused a webhook for %s, so it is only polled: %r", shop.pk, error)
    return _CHECK_AGAIN


def _point_at(paypal: PayPal, url: str) -> str:
    """Looks before it creates, since an earlier attempt's answer may have been lost."""
    # An earlier connection's webhook is reused, because an app may have only ten.
    keys = set(Connection.objects.values_list("webhook_key", flat=True))
    ours = [hook for hook in _Webhooks.read(paypal.get(_PATH)).webhooks if hook.url.rpartition("/")[2] in keys]
    if not ours:
        return _Webhook.read(paypal.send(Request(path=_PATH, body={"url": url, "event_types": _EVERY_EVENT}))).id
    webhook = max(ours, key=lambda hook: hook.url == url)
    changes: dict[str, object] = {} if webhook.url == url else {"/url": url}
    if [event_type.model_dump() for event_type in webhook.event_types] != _EVERY_EVENT:
        changes["/event_types"] = _EVERY_EVENT
    if changes:
        patch = [{"op": "replace", "path": path, "value": value} for path, value in changes.items()]
        paypal.send(Request(method="PATCH", path=f"{_PATH}/{webhook.id}", body=patch))
    return webhook.id


def _withdraw(paypal: PayPal) -> None:
    """Buyers' details must not go on being posted to an address that is no longer ours."""
    if webhook_id := paypal.connection.webhook_id:
        with suppress(Unknown):
            paypal.send(Request(method="DELETE", path=f"{_PATH}/{webhook_id}", body=None))
        _remember(paypal.connection, "")


def _remember(connection: Connection, webhook_id: str) -> None:
    if connection.webhook_id != webhook_id:
        with chain.locked(connection.shop_id):
            Connection.objects.filter(pk=connection.pk).update(webhook_id=webhook_id)
            schedule(VERIFY_HELD, shop_id=connection.shop_id, subject=str(connection.pk))
