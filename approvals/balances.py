"""What has gone back on a payment: our own movements, and refunds that were made elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from approvals.models import Action, Movement
from approvals.states import State
from merchants.money import Money
from paypal_gateway.models import Payment, Refund

# The tools for which PayPal makes a refund by itself, in a dispute.
CLAIM, OFFER = "accept_dispute_claim", "make_dispute_offer"
_CLOCKS_DIFFER_BY = timedelta(seconds=30)
_Row = TypeVar("_Row", Movement, Refund)


@dataclass(frozen=True, kw_only=True)
class Balance:
    payment: Payment
    ours: list[Movement]  # Done or in flight.
    waiting: list[Movement]  # For approval, which reserves nothing.
    outside: list[Refund]

    @property
    def returned(self) -> Money:
        if self.payment.status == "REFUNDED":
            return self.payment.amount
        amounts = [*(movement.amount for movement in self.ours), *(refund.amount for refund in self.outside)]
        return sum(amounts, Money(0, self.payment.currency))

    @property
    def left(self) -> Money:
        return max(self.payment.amount - self.returned, Money(0, self.payment.currency))

    @property
    def has_unlisted_refund(self) -> bool:
        """PayPal marks the payment as refunded hours before it lists a refund of another app's sale."""
        return self.payment.status == "PARTIALLY_REFUNDED" and not self.ours and not self.outside

    @property
    def has_other_refunds(self) -> bool:
        return bool(self.returned.minor or self.waiting or self.has_unlisted_refund)


def balance_of(payment: Payment, *, leaving_out: Action | None = None) -> Balance:
    return balances_of([payment], leaving_out=leaving_out)[0]


def balances_of(payments: Sequence[Payment], *, leaving_out: Action | None = None) -> list[Balance]:
    """In two queries, however many payments there are."""
    on_these = {
        "connection__in": {payment.connection_id for payment in payments},
        "capture_id__in": {payment.paypal_id for payment in payments},
    }
    movements = Movement.objects.filter(**on_these, effect="refund").select_related("action").order_by("pk")
    refunds = Refund.objects.filter(**on_these).exclude(status__in=Refund.VOID).order_by("created_at")
    movements_on, refunds_on = _by_payment(movements), _by_payment(refunds)
    keys = [(payment.connection_id, payment.paypal_id) for payment in payments]
    return [
        _balance(payment, movements_on[key], refunds_on[key], leaving_out)
        for payment, key in zip(payments, keys, strict=True)
    ]


def _by_payment(rows: Iterable[_Row]) -> defaultdict[tuple[int, str], list[_Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.connection_id, row.capture_id].append(row)
    return grouped


def _balance(payment: Payment, movements: list[Movement], refunds: list[Refund], leaving_out: Action | None) -> Balance:
    counting = [movement for movement in movements if movement.state in Movement.COUNTING]
    actions = [movement.action for movement in counting] + ([leaving_out] if leaving_out else [])
    # An accepted claim ends its dispute's offer, so only one of the two can be paid.
    claimed = {action.arguments.get("dispute_id") for action in actions if action.tool == CLAIM}
    ours = [m for m in counting if not (m.action.tool == OFFER and m.action.arguments.get("dispute_id") in claimed)]
    return Balance(
        payment=payment,
        ours=[movement for movement in ours if movement.action != leaving_out],
        waiting=[m for m in movements if m.action.state == State.PENDING_APPROVAL and m.action != leaving_out],
        outside=_made_outside(refunds, counting),
    )


def _made_outside(refunds: list[Refund], counting: list[Movement]) -> list[Refund]:
    """A refund that one of our movements stands for is counted through that movement, and so only once."""
    ours = movements_behind(refunds, counting)
    return [refund for refund in refunds if refund.paypal_id not in ours]


def movements_behind(refunds: Sequence[Refund], movements: Sequence[Movement]) -> dict[str, Movement]:
    """For the refunds of one payment, oldest first: which of our movements made each, by the refund's id."""
    by_refund_id = {movement.action.paypal_id: movement for movement in movements}
    found = {refund.paypal_id: by_refund_id[refund.paypal_id] for refund in refunds if refund.paypal_id in by_refund_id}
    # Whoever refunds elsewhere may copy a reference, so each movement stands for one refund at most.
    unmatched = {movement.action.reference: movement for movement in movements if movement not in found.values()}
    for refund in refunds:
        if refund.paypal_id not in found and refund.invoice_id in unmatched:
            found[refund.paypal_id] = unmatched.pop(refund.invoice_id)
    for movement in unmatched.values():
        if movement.action.tool in {CLAIM, OFFER}:
            unexplained = (refund for refund in refunds if refund.paypal_id not in found)
            if its := next((refund for refund in unexplained if _could_follow(refund, movement)), None):
                found[its.paypal_id] = movement
    return found


def _could_follow(refund: Refund, movement: Movement) -> bool:
    """PayPal never names the refund of a dispute, and may leave our reference off it."""
    return (
        movement.sent_at is not None
        and refund.amount == movement.amount
        and refund.created_at >= movement.sent_at - _CLOCKS_DIFFER_BY
        and f"refund:{refund.paypal_id}" not in movement.action.observations
    )
