"""Disputes."""

from datetime import datetime, timedelta
from itertools import dropwhile
from typing import Any

from django.db import models

from merchants.money import Money
from paypal_gateway.models.base import Priced

_CLOCKS_DIFFER_BY = timedelta(seconds=30)


class DisputeAction(models.TextChoices):
    ACCEPT_CLAIM = "accept_claim"
    SEND_MESSAGE = "send_message"
    MAKE_OFFER = "make_offer"
    PROVIDE_EVIDENCE = "provide_evidence"


class Dispute(Priced):
    """While `is_from_search`, only its line in PayPal's list has been read. Each `by` is BUYER, SELLER or PayPal's."""

    CLOSED = "RESOLVED"
    SHOP = "SELLER"

    capture_id = models.CharField(max_length=64)
    reason = models.CharField(max_length=64, blank=True)
    stage = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=64, blank=True)
    respond_by = models.DateTimeField(null=True)  # Null when it is not the shop's turn.
    updated_at = models.DateTimeField(null=True)
    buyer_name = models.TextField(blank=True)
    messages = models.JSONField(default=list)  # [{"by", "at", "text"}]
    offers = models.JSONField(default=list)  # [{"by", "at", "event", "type", "amount", "text"}]
    evidence = models.JSONField(default=list)  # [{"by", "at", "type", "text", "files", "tracking", "refund_ids"}]
    requested_evidence = models.JSONField(default=list)  # The types that PayPal asks of the shop.
    allowed_actions = models.JSONField(default=list)
    claim_types = models.JSONField(default=list)  # The ways in which the claim may be accepted, if PayPal says.
    offer_types = models.JSONField(default=list)
    buyer_asks_minor = models.BigIntegerField(default=0)
    outcome = models.CharField(max_length=64, blank=True)
    refunded_minor = models.BigIntegerField(null=True)  # Null when PayPal does not say.

    class Meta(Priced.Meta):
        indexes = [models.Index(fields=["capture_id", "connection"], name="dispute_by_capture")]

    @property
    def is_open(self) -> bool:
        return self.status != self.CLOSED

    @property
    def buyers_messages(self) -> list[str]:
        return [message["text"] for message in self.messages if message["by"] == "BUYER"]

    @property
    def refunded(self) -> Money | None:
        return None if self.refunded_minor is None else Money(self.refunded_minor, self.currency)

    @property
    def buyer_asks(self) -> Money | None:
        return Money(self.buyer_asks_minor, self.currency) if self.buyer_asks_minor else None

    @property
    def ended_with_refund(self) -> bool:
        """What an accepted claim leaves behind, though PayPal's own ruling leaves the same."""
        return self.status == self.CLOSED and self.outcome in {"RESOLVED_BUYER_FAVOUR", "ACCEPTED"}

    @property
    def ended_without_a_claim(self) -> bool:
        """Certainly not by an accepted claim: the shop paid nothing, or the buyer took an offer."""
        unpaid = {"RESOLVED_SELLER_FAVOUR", "DENIED", "CANCELED_BY_BUYER", "RESOLVED_WITH_PAYOUT"}
        took_an_offer = any(offer["event"] == "ACCEPTED" for offer in self.offers[-1:])
        return not self.is_open and (self.outcome in unpaid or took_an_offer)

    @property
    def awaits_evidence(self) -> bool:
        has_given_some = any(entry["by"] == self.SHOP for entry in self.evidence)
        return DisputeAction.PROVIDE_EVIDENCE in self.allowed_actions and not has_given_some

    # PayPal has no key for a dispute's actions, so one is known by its content and by when it was first sent.

    def has_message(self, text: str, *, since: datetime) -> bool:
        return bool(self._ours(self.messages, text, since))

    def events_from_offer(self, amount: Money, *, skipping: int) -> list[str]:
        """The shop's first offer of this amount after so many steps, and all that followed. Empty if there is none."""
        steps, wanted = self.offers[skipping:], (self.SHOP, "PROPOSED", str(amount))
        from_ours = dropwhile(lambda step: (step["by"], step["event"], step["amount"]) != wanted, steps)
        return [step["event"] for step in from_ours]

    def has_evidence(self, evidence_type: str, notes: str | None, *, since: datetime) -> bool:
        return any(entry["type"] == evidence_type for entry in self._ours(self.evidence, notes or "", since))

    def _ours(self, entries: list[dict[str, Any]], text: str, since: datetime) -> list[dict[str, Any]]:
        return [
            entry
            for entry in entries
            if entry["by"] == self.SHOP
            and entry["text"].split() == text.split()
            and entry["at"]
            and datetime.fromisoformat(entry["at"]) >= since - _CLOCKS_DIFFER_BY
        ]
