"""What came in or went out in a period. PayPal's record counts, whoever acted; ours only where that is silent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet, Sum

from approvals import states
from approvals.catalogue.figures import sums_of
from approvals.models import Movement
from merchants.money import Money
from paypal_gateway.models import Connection, Dispute, Payment, Payout, PayoutItem, Refund


@dataclass(frozen=True)
class Span:
    connection: Connection
    start: datetime
    end: datetime  # Left out.

    def by(self, column: str = "created_at") -> Q:
        return Q(connection=self.connection, **{f"{column}__gte": self.start, f"{column}__lt": self.end})


@dataclass(frozen=True, kw_only=True)
class Tally:
    completed: Sequence[Money]
    pending: Sequence[Money]
    unconfirmed: Sequence[Money] = ()  # Sent from here, with no record at PayPal so far.


def sales(span: Span) -> Tally:
    """Before fees and refunds. A payment that was reversed later is a sale and a refund."""
    payments = Payment.objects.filter(span.by())
    return Tally(
        completed=sums_of(payments.filter(status__in=Payment.PAID | {"REVERSED"})),
        pending=sums_of(payments.filter(status="PENDING")),
    )


def refunds(span: Span) -> Tally:
    every = Refund.objects.filter(connection=span.connection)
    standing = every.exclude(status__in=Refund.VOID)
    listed = standing.filter(span.by())
    lost = [dispute for dispute in Dispute.objects.filter(span.by("updated_at")) if dispute.ended_with_refund]
    # An offer is no refund until the buyer takes it, which closes the dispute.
    ours = _in_flight(span, "refund").exclude(action__tool="make_dispute_offer")
    ours = ours.exclude(capture_id__in=[dispute.capture_id for dispute in lost], action__tool="accept_dispute_claim")
    return Tally(
        completed=[*sums_of(listed.filter(status="COMPLETED")), *_unlisted(lost, every)],
        pending=sums_of(listed.exclude(status="COMPLETED")),
        unconfirmed=[
            movement.amount
            for movement in ours
            if not standing.filter(Q(paypal_id=movement.action.paypal_id) | Q(invoice_id=movement.action.reference))
        ],
    )


def payouts(span: Span) -> Tally:
    items = PayoutItem.objects.filter(span.by()).exclude(status__in=PayoutItem.VOID)
    batches = Payout.objects.filter(connection=span.connection)
    partly_read = batches.filter(span.by(), has_all_items=False).exclude(status__in=Payout.VOID)
    unread = [
        _beyond(batch.amount, batch.items_minor)
        for batch in partly_read.annotate(items_minor=Sum("items__amount_minor", default=0))
        if batch.amount
    ]
    ours = list(_in_flight(span, "payout"))
    references = {movement.action.reference for movement in ours}
    # PayPal's acceptance of a batch has neither an amount nor items.
    summed = batches.filter(Q(amount_minor__isnull=False) | Q(items__isnull=False), reference__in=references)
    recorded = set(summed.values_list("reference", flat=True).distinct())
    never_begun = Q(status="PENDING", payout__status__in=Payout.VOID)
    return Tally(
        completed=sums_of(items.filter(status=PayoutItem.PAID)),
        pending=[*sums_of(items.exclude(Q(status=PayoutItem.PAID) | never_begun)), *unread],
        unconfirmed=[movement.amount for movement in ours if movement.action.reference not in recorded],
    )


def _in_flight(span: Span, effect: str) -> QuerySet[Movement]:
    sent = Movement.objects.filter(span.by("sent_at"), effect=effect, state=Movement.State.SENT)
    return sent.filter(action__state__in=states.IN_FLIGHT).select_related("action")


def _unlisted(lost: Sequence[Dispute], every: QuerySet[Refund]) -> Iterator[Money]:
    """A dispute shows its refund hours before PayPal lists that as one, and need not say how much it was."""
    for dispute in lost:
        opened_at = dispute.created_at.replace(microsecond=0)  # A refund's time has whole seconds.
        since = every.filter(capture_id=dispute.capture_id, created_at__gte=opened_at)
        listed = since.aggregate(minor=Sum("amount_minor", default=0))["minor"]
        if dispute.refunded or not listed:
            yield _beyond(dispute.refunded or dispute.amount, listed)


def _beyond(whole: Money, counted_minor: int) -> Money:
    return Money(max(whole.minor - counted_minor, 0), whole.currency)
