"""Connecting a shop to PayPal. Its secret is sealed so that only the executor can open it."""

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox

from audit import chain
from audit.chain import Actor
from merchants.errors import Conflict, NotAllowed
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from merchants.wording import render
from paypal_gateway import phrases
from paypal_gateway.errors import SecretUnreadable
from paypal_gateway.models import Connection, Environment
from paypal_gateway.sync.scheduling import REGISTER, start


class ConnectionChanged(Conflict):
    """A form was drawn for another connection than the shop has now."""


def connect(
    *, shop: Shop, environment: Environment, client_id: str, secret: str, actor: Actor, sync: bool = True
) -> Connection:
    """Without `sync` there is no back-fill, polling or webhook until an executor next starts."""
    require_allowed(environment)
    connection = Connection(shop=shop, environment=environment, client_id=client_id, sealed_secret=seal(secret))
    activate(connection, actor=actor, sync=sync)
    return connection


def activate(connection: Connection, *, actor: Actor, sync: bool = True) -> None:
    """Make a new or an earlier connection the shop's own. The one that it replaces keeps its records."""
    with chain.locked(connection.shop_id):
        if retired := current_connection():
            Connection.objects.filter(pk=retired.pk).update(is_active=False)
            if retired.webhook_id:
                schedule(REGISTER, shop_id=retired.shop_id, subject=str(retired.pk))
        connection.is_active = True
        connection.save()
        data = {"connection": connection.pk, "environment": str(connection.environment)}
        chain.record(connection.shop_id, "connection.made", actor=actor, data=data)
        if sync:
            start(connection)


def require_allowed(environment: str) -> None:
    if environment == Environment.LIVE and not settings.ALLOW_LIVE:
        raise NotAllowed("live_refused", render(phrases.LIVE_REFUSED()))


def current_connection() -> Connection | None:
    return Connection.objects.filter(is_active=True).first()


def in_this_environment() -> Q:
    """A filter for rows with a `connection`: those of the environment that their shop is in now."""
    active = Connection.objects.filter(shop=OuterRef("shop"), is_active=True)
    left = Connection.objects.filter(Exists(active.exclude(environment=OuterRef("environment"))))
    # As NOT EXISTS, PostgreSQL expects no row to pass, and so sorts all of a shop's rows to show the newest few.
    return ~Q(connection__in=left)


def connection_mark() -> str:
    """What a page keeps, to say later which connection it was drawn for."""
    connection = current_connection()
    return str(connection.pk) if connection else "none"


def active_connection(*, drawn_for: str = "") -> Connection:
    connection = current_connection()
    if connection is None:
        raise Conflict("not_connected", _("This shop is not connected to PayPal yet. An owner can connect it."))
    if drawn_for not in {"", str(connection.pk)}:
        problem = _("The shop's PayPal connection has changed since this page was opened, so nothing was done.")
        raise ConnectionChanged("connection_changed", problem)
    return connection


def seal(secret: str) -> str:
    """The executor seals too: it makes a practice account's secret."""
    public = settings.KEYS.get("seal_public") or bytes(PrivateKey(settings.KEYS["seal"]).public_key)
    return SealedBox(PublicKey(public)).encrypt(secret.encode()).hex()


def open_secret(connection: Connection) -> str:
    try:
        return SealedBox(PrivateKey(settings.KEYS["seal"])).decrypt(bytes.fromhex(connection.sealed_secret)).decode()
    except (CryptoError, ValueError):
        raise SecretUnreadable from None
