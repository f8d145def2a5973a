"""A shop's connection to PayPal, and the local mirror of what PayPal holds for it."""

import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from merchants.money import Money
from merchants.tenancy import ShopOwned

# PayPal signs mock events for this id, and any developer can aim one at any address.
MOCK_WEBHOOK_ID = "WEBHOOK_ID"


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
    webhook_id = models.CharField(max_length=64, blank=True)  # PayPal's. Blank when we only poll.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop"], condition=models.Q(is_active=True), name="one_active_connection"),
            # Limits are per shop, so two shops on one app would each spend the whole allowance.
            models.UniqueConstraint(
                fields=["environment", "client_id"], condition=models.Q(is_active=True), name="one_shop_per_paypal_app"
            ),
            models.CheckConstraint(condition=~models.Q(webhook_id=MOCK_WEBHOOK_ID), name="webhook_id_is_not_the_mock"),
        ]


class Feed(models.TextChoices):
    HISTORY = "history"
    TRANSACTIONS = "transactions"
    DISPUTES = "disputes"
    EVENTS = "events"


class Cursor(ShopOwned):
    """How far one of PayPal's lists has been read. A pass over a list takes a request for each page."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    feed = models.CharField(max_length=16, choices=Feed)
    read_to = models.DateTimeField()  # It moves backwards for the history.
    has_caught_up = models.BooleanField(default=False)
    next_query = models.JSONField(default=dict)  # Empty between passes.
    pass_began_at = models.DateTimeField()
    problem = models.JSONField(null=True)  # A message, while PayPal refuses or fails.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "feed"], name="one_cursor_per_feed")]


class Event(ShopOwned):
    """An event that has been followed up. Nothing of its body is kept."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    event_id = models.CharField(max_length=100)
    transmission_id = models.CharField(max_length=100, blank=True)  # Blank while it is known only from the list.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "event_id"], name="one_event_per_id"),
            # Only a CRC of the body is signed, so one real signature could be fitted to any number of bodies.
            models.UniqueConstraint(
                fields=["connection", "transmission_id"],
                condition=~models.Q(transmission_id=""),
                name="one_event_per_transmission",
            ),
        ]


class HeldDelivery(ShopOwned):
    """A delivery that `web` could not verify, kept until the executor has asked PayPal."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    signature = models.JSONField()
    body = models.BinaryField()  # Emptied when PayPal disowns it.
    expires_at = models.DateTimeField()


class Mirrored(ShopOwned):
    """One of PayPal's objects as last read. Its texts are third parties' words."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    paypal_id = models.CharField(max_length=64)
    status = models.CharField(max_length=64)
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    created_at = models.DateTimeField()  # At PayPal.
    read_at = models.DateTimeField()  # When the request for it left, so that a slow answer cannot undo a newer one.
    is_from_search = models.BooleanField(default=False)  # Known only from Transaction Search, which is hours stale.
    doubted_status = models.CharField(max_length=64, blank=True)  # What that search said when it last made us read.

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
        indexes = [
            models.Index(fields=["connection", "-created_at"], name="payment_by_time"),
            models.Index(fields=["connection", "status", "created_at"], name="payment_by_status"),
        ]


class SearchTerm(ShopOwned):
    """Something that a payment can be found by."""

    LONGEST = 100

    payment = models.ForeignKey(Payment, on_delete=models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=LONGEST)
    spelling = models.CharField(max_length=LONGEST, blank=True)

    class Meta:
        indexes = [models.Index(fields=["shop", "key", "spelling", "payment"], name="payment_by_term")]
        constraints = [
            # Unless this index has every column too, SQLite finds a payment's terms by scanning the one above.
            models.UniqueConstraint(fields=["payment", "shop", "key", "spelling"], name="one_of_each_term")
        ]


class Refund(Mirrored):
    VOID = frozenset({"FAILED", "CANCELLED"})

    capture_id = models.CharField(max_length=64)
    invoice_id = models.TextField(blank=True)

    class Meta(Mirrored.Meta):
        indexes = [
            models.Index(fields=["connection", "capture_id"], name="refund_by_capture"),
            models.Index(fields=["connection", "status", "created_at"], name="refund_by_status"),
        ]


class Order(Mirrored):
    OPEN = frozenset({"CREATED", "SAVED", "PAYER_ACTION_REQUIRED", "APPROVED"})
    EXPIRED = "EXPIRED"  # Our word: PayPal only forgets the order.

    invoice_id = models.TextField(blank=True)
    description = models.TextField(blank=True)
    approval_url = models.TextField(blank=True)
    capture_id = models.CharField(max_length=64, blank=True)

    class Meta(Mirrored.Meta):
        indexes = [models.Index(fields=["connection", "status", "created_at"], name="order_by_status")]


class Dispute(Mirrored):
    CLOSED = "RESOLVED"

    capture_id = models.CharField(max_length=64)
    reason = models.CharField(max_length=64, blank=True)
    respond_by = models.DateTimeField(null=True)

    class Meta(Mirrored.Meta):
        indexes = [models.Index(fields=["connection", "capture_id"], name="dispute_by_capture")]
