"""Invoices."""

from datetime import date, datetime

from django.db import models

from merchants.money import Money
from paypal_gateway.models.base import Priced, Referenced


class Invoice(Referenced, Priced):
    DRAFT = "DRAFT"
    PARTLY_PAID = "PARTIALLY_PAID"
    CLEARING = "PAYMENT_PENDING"
    UNPAID = frozenset({"SENT", "UNPAID", PARTLY_PAID})
    PAID = frozenset({"PAID", "MARKED_AS_PAID", "PARTIALLY_REFUNDED", "REFUNDED", "MARKED_AS_REFUNDED"})
    CANCELLED = "CANCELLED"
    DELETED = "DELETED"  # Our word: PayPal only forgets the draft.
    UNSENT = frozenset({DRAFT, "SCHEDULED"})
    OPEN = UNSENT | UNPAID | {CLEARING}

    number = models.TextField(blank=True)
    description = models.TextField(blank=True)
    recipient = models.TextField(blank=True)  # An e-mail address.
    recipient_name = models.TextField(blank=True)
    payer_url = models.TextField(blank=True)
    due_date = models.DateField(null=True)
    due_minor = models.BigIntegerField(default=0)
    paid_minor = models.BigIntegerField(default=0)
    refunded_minor = models.BigIntegerField(default=0)
    capture_ids = models.JSONField(default=list)
    last_sent_at = models.DateTimeField(null=True)  # PayPal does not promise that a reminder moves it.
    first_sent_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)  # When the last reminder that PayPal acknowledged left here.

    class Meta(Referenced.Meta):
        indexes = [models.Index(fields=["connection", "status", "created_at"], name="invoice_by_status")]

    @property
    def due(self) -> Money:
        return Money(self.due_minor, self.currency)

    @property
    def paid(self) -> Money:
        return Money(self.paid_minor, self.currency)

    @property
    def refunded(self) -> Money:
        return Money(self.refunded_minor, self.currency)

    def is_overdue(self, today: date) -> bool:
        return self.status in self.UNPAID and self.due_date is not None and self.due_date < today

    def was_reminded(self, *, since: datetime) -> bool:
        """False proves nothing. `since` is when the reminder was first sent."""
        if self.reminded_at and self.reminded_at >= since:
            return True
        resent_at = self.last_sent_at if self.last_sent_at != self.first_sent_at else None
        return resent_at is not None and resent_at >= since.replace(microsecond=0)
