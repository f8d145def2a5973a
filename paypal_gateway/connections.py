"""Connecting a shop to PayPal. Its secret is sealed so that only the executor can open it."""

from django.conf import settings
from django.utils.translation import gettext as _
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox

from audit import chain
from audit.chain import Actor
from merchants.errors import Conflict, NotAllowed
from merchants.models import Shop
from merchants.wording import render
from paypal_gateway import phrases
from paypal_gateway.errors import SecretUnreadable
from paypal_gateway.models import Connection, Environment
from paypal_gateway.sync import start


def connect(
    *, shop: Shop, environment: Environment, client_id: str, secret: str, actor: Actor, sync: bool = True
) -> Connection:
    """Without `sync` there is no back-fill, polling or webhook until an executor next starts."""
    if environment == Environment.LIVE and not settings.ALLOW_LIVE:
        raise NotAllowed("live_refused", render(phrases.LIVE_REFUSED()))
    sealed = SealedBox(PublicKey(settings.KEYS["seal_public"])).encrypt(secret.encode())
    with chain.locked(shop.pk):
        Connection.objects.filter(is_active=True).update(is_active=False)
        connection = Connection.objects.create(
            shop=shop, environment=environment, client_id=client_id, sealed_secret=sealed.hex()
        )
        data = {"connection": connection.pk, "environment": environment.value}
        chain.record(shop.pk, "connection.made", actor=actor, data=data)
        if sync:
            start(connection)
    return connection


def active_connection() -> Connection:
    connection = Connection.objects.filter(is_active=True).first()
    if connection is None:
        raise Conflict("not_connected", _("This shop is not connected to PayPal yet. An owner can connect it."))
    return connection


def open_secret(connection: Connection) -> str:
    try:
        return SealedBox(PrivateKey(settings.KEYS["seal"])).decrypt(bytes.fromhex(connection.sealed_secret)).decode()
    except (CryptoError, ValueError):
        raise SecretUnreadable from None
