"""A shop's connection to PayPal, and the local mirror of what PayPal holds for it."""

import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from merchants.money import Money
from merchants.tenancy import ShopOwned


def new_webhook_key() -> str:
    return secrets.token_urlsafe(24)


class Environment(models.TextChoices):
    SIMULATOR = "simulator", _("Simulator")
    SANDBOX = "sandbox", _("Sandbox")
    LIVE = "live", _("Live")


class Connection(ShopOwned):
    environment = models.CharField(max_length=16, choices=Environment)
    client_id = models.CharField(max_length=200)
    sealed_secret = models.TextField()
    is_active = models.BooleanField(default=True)
    can_read_disputes = models.BooleanField(default=True)
    webhook_key = models.CharField(max_length=64, unique=True, default=new_webhook_key)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop"], condition=models.Q(is_active=True), name="one_active_connection"),
            # Limits are per shop, so two shops on one app would each spend the whole allowance.
            models.UniqueConstraint(
                fields=["environment", "client_id"], condition=models.Q(is_active=True), name="one_shop_per_paypal_app"
            ),
        ]


class SyncState(ShopOwned):
    """How far a connection's mirror has read each of PayPal's lists."""

    connection = models.OneToOneField(Connection, on_delete=models.PROTECT, related_name="+")
    # Transaction Search has been read without a gap between these two.
    searched_from = models.DateTimeField()
    searched_until = models.DateTimeField()
    search_problem = models.JSONField(null=True)  # A message, while PayPal refuses the search.


class Mirrored(ShopOwned):
    """One of PayPal's objects as last read. Its texts are third parties' words."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    paypal_id = models.CharField(max_length=64)
    status = models.CharField(max_length=64)
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    created_at = models.DateTimeField()  # At PayPal.
    read_at = models.DateTimeField()  # When the request for it left, so that a slow answer cannot undo a newer one.

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["connection", "paypal_id"], name="one_%(class)s_per_paypal_id")]

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)


class Payment(Mirrored):
    """A capture. Its `paypal_id` is the capture id."""

    PAID = frozenset({"COMPLETED", "PARTIALLY_REFUNDED", "REFUNDED"})

    order_id = models.CharField(max_length=64, blank=True)
    invoice_id = models.TextField(blank=True)
    custom_id = models.TextField(blank=True)
    fee_minor = models.BigIntegerField(default=0)
    payer_name = models.TextField(blank=True)
    payer_email = models.TextField(blank=True)
    payer_phone = models.TextField(blank=True)
    note = models.TextField(blank=True)
    items = models.JSONField(default=list)  # [{"name", "quantity"}]

    class Meta(Mirrored.Meta):
        indexes = [models.Index(fields=["connection", "-created_at"], name="payment_by_time")]


class SearchTerm(ShopOwned):
    """Something that a payment can be found by."""

    LONGEST = 100

    payment = models.ForeignKey(Payment, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=LONGEST)
    spelling = models.CharField(max_length=LONGEST, blank=True)

    class Meta:
        indexes = [models.Index(fields=["shop", "key", "spelling", "payment"], name="payment_by_term")]


class Refund(Mirrored):
    VOID = frozenset({"FAILED", "CANCELLED"})

    capture_id = models.CharField(max_length=64)
    invoice_id = models.TextField(blank=True)

    class Meta(Mirrored.Meta):
        indexes = [models.Index(fields=["connection", "capture_id"], name="refund_by_capture")]


class Order(Mirrored):
    invoice_id = models.TextField(blank=True)
    description = models.TextField(blank=True)
    approval_url = models.TextField(blank=True)
    capture_id = models.CharField(max_length=64, blank=True)

    class Meta(Mirrored.Meta):
        pass


class Dispute(Mirrored):
    CLOSED = "RESOLVED"

    capture_id = models.CharField(max_length=64)
    reason = models.CharField(max_length=64, blank=True)
    respond_by = models.DateTimeField(null=True)

    class Meta(Mirrored.Meta):
        indexes = [models.Index(fields=["connection", "capture_id"], name="dispute_by_capture")]
