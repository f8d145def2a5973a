"""Finding out whether a connection works, and which features its PayPal app has."""

from datetime import timedelta

from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import JobType, Queue
from merchants.models import Shop
from merchants.wording import Message
from paypal_gateway import phrases, wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import BadCredentials, Forbidden, PayPalError, Rejected
from paypal_gateway.models import Connection, Environment, Feature

TEST = JobType("paypal_gateway.features.test_again", Queue.EXECUTOR)

_PAYOUTS_SCOPE = "https://uri.paypal.com/payments/payouts"


def features_of(connection: Connection) -> dict[str, bool]:
    """It only reads, and the connection need not be saved. Raises PayPalError."""
    paypal, now = PayPal(connection), timezone.now()
    start, end = wire.in_utc(now - timedelta(days=2)), wire.in_utc(now - timedelta(days=1))
    return {
        # Payouts have no list to try, so the token's word has to do.
        Feature.PAYOUTS: _PAYOUTS_SCOPE in paypal.scopes(),
        Feature.DISPUTES: _may_read(paypal, "/v1/customer/disputes"),
        Feature.TRANSACTION_SEARCH: _may_read(paypal, "/v1/reporting/transactions", start_date=start, end_date=end),
    }


def test_again(shop: Shop, subject: str) -> None:
    connection = Connection.objects.get(pk=subject)
    found: dict[str, object]
    try:
        features = features_of(connection)
        found = {"features": features, "can_read_disputes": features[Feature.DISPUTES], "problem": None}
    except PayPalError as error:
        found = {"problem": explain(error, environment=connection.environment)}
    with chain.locked(shop.pk):
        # What was found out about a secret that has since been replaced says nothing of the new one.
        tested = Connection.objects.filter(pk=connection.pk, sealed_secret=connection.sealed_secret)
        tested.update(tested_at=timezone.now(), **found)


def explain(error: PayPalError, *, environment: str) -> Message:
    if isinstance(error, Rejected):
        return error.hint
    return phrases.NO_SIMULATOR() if environment == Environment.SIMULATOR else phrases.OUT_OF_REACH()


def _may_read(paypal: PayPal, path: str, **query: str) -> bool:
    try:
        paypal.get(path, {"page_size": 1, **query})
    except (Forbidden, BadCredentials):
        # The secret was accepted a moment ago, so a 401 too is about the feature.
        return False
    except Rejected:
        # Such as for dates before a new account's first day: the app was let in.
        pass
    return True
