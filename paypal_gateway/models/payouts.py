"""Batches of payouts, and their items."""

from django.db import models

from merchants.money import Money
from paypal_gateway.models.base import MaybePriced, Priced, Referenced


class Payout(Referenced, MaybePriced):
    """A batch. Its SUCCESS means only that it was processed: the items say who was paid."""

    IN_FLIGHT = frozenset({"PENDING", "PROCESSING"})
    VOID = frozenset({"DENIED", "CANCELED"})

    sender_batch_id = models.TextField(blank=True)
    has_all_items = models.BooleanField(default=False)  # Until then, an item that the mirror lacks proves nothing.

    class Meta(Referenced.Meta):
        indexes = [models.Index(fields=["connection", "-created_at"], name="payout_by_time")]


class PayoutItem(Priced):
    """A status in neither PAID nor VOID is in flight, so one that we do not know is never paid again."""

    PAID = "SUCCESS"
    UNCLAIMED = "UNCLAIMED"  # The only status that can be cancelled.
    VOID = frozenset({"FAILED", "DENIED", "BLOCKED", "RETURNED", "REFUNDED", "REVERSED", "CANCELED"})

    payout = models.ForeignKey(Payout, on_delete=models.PROTECT, related_name="items")
    position = models.PositiveIntegerField(null=True)  # In our request, from 0. Null in a batch made elsewhere.
    receiver = models.TextField()
    note = models.TextField(blank=True)
    transaction_id = models.CharField(max_length=64, blank=True, db_index=True)
    error = models.CharField(max_length=64, blank=True)  # PayPal's code.
    fee_minor = models.BigIntegerField(default=0)
    processed_at = models.DateTimeField(null=True)

    class Meta(Priced.Meta):
        indexes = [models.Index(fields=["connection", "status", "created_at"], name="payout_item_by_status")]

    @property
    def is_in_flight(self) -> bool:
        return self.status != self.PAID and self.status not in self.VOID

    @property
    def fee(self) -> Money:
        return Money(self.fee_minor, self.currency)
