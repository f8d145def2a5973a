"""Products, the plans that sell them, and subscriptions to those."""

from django.db import models

from paypal_gateway.models.base import MaybePriced, Referenced


class Product(Referenced):
    ACTIVE = "ACTIVE"  # Our word: at PayPal a product has no status.

    name = models.TextField()
    type = models.CharField(max_length=64, blank=True)
    description = models.TextField(blank=True)


class Plan(Referenced, MaybePriced):
    """Its amount is the regular price. A plan that is priced in tiers has none."""

    ACTIVE = "ACTIVE"

    product_id = models.CharField(max_length=64, blank=True)
    name = models.TextField()
    interval = models.CharField(max_length=64, blank=True)
    interval_count = models.PositiveIntegerField(default=1)

    class Meta(Referenced.Meta):
        pass


class Subscription(Referenced):
    """Its price is its plan's, and its renewals are payments with its id."""

    AWAITING_APPROVAL = "APPROVAL_PENDING"
    ACTIVE = "ACTIVE"
    SUSPENDED = "SUSPENDED"
    CANCELLED = "CANCELLED"
    EXPIRED = "EXPIRED"
    ENDED = frozenset({CANCELLED, EXPIRED})

    plan_id = models.CharField(max_length=64, blank=True)
    subscriber_name = models.TextField(blank=True)
    subscriber_email = models.TextField(blank=True)
    approval_url = models.TextField(blank=True)
    next_billing_at = models.DateTimeField(null=True)
    last_paid_at = models.DateTimeField(null=True)
    failed_payments = models.PositiveIntegerField(default=0)
