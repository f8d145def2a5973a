"""How a shop's connection stands, for its page."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals import states
from approvals.selectors import every_action
from merchants.jobs.scheduling import is_scheduled
from merchants.pages import version_of
from paypal_gateway import features
from paypal_gateway.connections import current_connection
from paypal_gateway.models import Connection, Feature, Trial
from paypal_gateway.sync.freshness import Progress, progress
from paypal_gateway.webhooks.addresses import can_deliver_to
from paypal_gateway.webhooks.registration import webhook_url

HOW_TO_ENABLE = {
    Feature.PAYOUTS: _(
        "Without it nobody can be paid. Tick Payouts in the app's features in PayPal's developer dashboard. "
        "For a live account, PayPal has to approve your request first."
    ),
    Feature.DISPUTES: _(
        "Without it disputes cannot be seen, so every refund needs approval. "
        "Tick Customer disputes in the app's features in PayPal's developer dashboard."
    ),
    Feature.TRANSACTION_SEARCH: _(
        "Without it past sales and the balance cannot be read. "
        "Tick Transaction search in the app's features in PayPal's developer dashboard. The change can take hours."
    ),
}


@dataclass(frozen=True, kw_only=True)
class FeatureLine:
    label: StrOrPromise
    is_enabled: bool
    advice: StrOrPromise


@dataclass(frozen=True, kw_only=True)
class Standing:
    connection: Connection | None
    trial: Trial | None
    is_testing: bool
    features: list[FeatureLine]
    back_fill: Progress | None
    is_reachable: bool  # Whether PayPal could deliver a webhook to this server.
    pending_elsewhere: int  # Sent through an earlier connection, and still followed.

    @property
    def version(self) -> str:
        now, back_fill = self.connection, self.back_fill
        return version_of(
            now and (now.pk, now.tested_at, now.webhook_id),
            self.trial and (self.trial.pk, self.trial.problem),
            back_fill and (back_fill.percent, back_fill.problem),
            self.is_testing,
            self.pending_elsewhere,
        )


def standing() -> Standing:
    # The trial first: it goes in the transaction that makes its connection, so one of the two is always seen.
    trial = Trial.objects.first()
    now = current_connection()
    return Standing(
        connection=now,
        trial=trial,
        is_testing=bool((trial and not trial.problem) or (now and is_scheduled(features.TEST, str(now.pk)))),
        features=[
            FeatureLine(label=feature.label, is_enabled=now.features[feature], advice=HOW_TO_ENABLE[feature])
            for feature in Feature
            if now and feature in now.features
        ],
        back_fill=progress(now) if now else None,
        is_reachable=bool(now and can_deliver_to(webhook_url(now), environment=now.environment)),
        pending_elsewhere=every_action().filter(state__in=states.IN_FLIGHT, connection__is_active=False).count(),
    )
