"""Orders, their captures, and refunds."""

from datetime import datetime, timedelta

from django.db import models
from django.db.models.functions import Lower

from merchants.tenancy import ShopOwned
from paypal_gateway.models.base import Priced


class Payment(Priced):
    """A capture. Its `paypal_id` is the capture id."""

    PAID = frozenset({"COMPLETED", "PARTIALLY_REFUNDED", "REFUNDED"})

    order_id = models.CharField(max_length=64, blank=True)
    subscription_id = models.CharField(max_length=64, blank=True)
    invoice_id = models.TextField(blank=True)
    custom_id = models.TextField(blank=True)
    fee_minor = models.BigIntegerField(default=0)
    payer_name = models.TextField(blank=True)
    payer_email = models.TextField(blank=True)
    payer_phone = models.TextField(blank=True)
    note = models.TextField(blank=True)
    items = models.JSONField(default=list)  # [{"name", "quantity"}]

    class Meta(Priced.Meta):
        indexes = [
            models.Index(fields=["connection", "-created_at"], name="payment_by_time"),
            models.Index(fields=["connection", "status", "created_at"], name="payment_by_status"),
            models.Index(fields=["connection", "subscription_id"], name="payment_by_subscription"),
            models.Index(fields=["order_id"], name="payment_by_order"),
            models.Index("connection", Lower("payer_email"), name="payment_by_buyer"),
        ]


class SearchTerm(ShopOwned):
    """Something that a payment can be found by."""

    LONGEST = 100

    payment = models.ForeignKey(Payment, on_delete=models.CASCADE, related_name="terms", db_index=False)
    key = models.CharField(max_length=LONGEST)
    spelling = models.CharField(max_length=LONGEST, blank=True)
    paid_at = models.DateTimeField()  # The payment's, which never changes. So the index has a term's newest at hand.

    class Meta:
        indexes = [models.Index(fields=["shop", "key", "spelling", "paid_at", "payment"], name="payment_by_term")]
        constraints = [
            # Unless this index has every column too, SQLite finds a payment's terms by scanning the one above.
            models.UniqueConstraint(fields=["payment", "shop", "key", "spelling"], name="one_of_each_term")
        ]


class Refund(Priced):
    VOID = frozenset({"FAILED", "CANCELLED"})

    capture_id = models.CharField(max_length=64)
    invoice_id = models.TextField(blank=True)

    class Meta(Priced.Meta):
        indexes = [
            models.Index(fields=["connection", "capture_id"], name="refund_by_capture"),
            models.Index(fields=["connection", "status", "created_at"], name="refund_by_status"),
        ]


class Order(Priced):
    OPEN = frozenset({"CREATED", "SAVED", "PAYER_ACTION_REQUIRED", "APPROVED"})
    EXPIRED = "EXPIRED"  # Our word: PayPal only forgets the order.
    SHORTEST_LIFE = timedelta(hours=3)

    invoice_id = models.TextField(blank=True)
    description = models.TextField(blank=True)
    approval_url = models.TextField(blank=True)
    capture_id = models.CharField(max_length=64, blank=True)
    payer_id = models.CharField(max_length=64, blank=True)  # Who approved it.

    class Meta(Priced.Meta):
        indexes = [models.Index(fields=["connection", "status", "created_at"], name="order_by_status")]

    @property
    def expires_at(self) -> datetime | None:
        """Until when the buyer's link is sure to work, while it is still needed."""
        is_waiting = self.status in self.OPEN - {"APPROVED"}
        return self.created_at + self.SHORTEST_LIFE if is_waiting else None
