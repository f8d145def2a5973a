"""Money that began to move before a moment, and has still not come to rest."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Min, Q, Sum

from approvals import states
from approvals.balances import OFFER
from approvals.models import Movement
from approvals.reports.accounts import Account
from approvals.reports.movements import Line, lines_of
from approvals.reports.origins import without_items
from merchants.money import Money
from paypal_gateway.event_codes import Kind
from paypal_gateway.models import PayoutItem, Transaction


@dataclass(frozen=True, kw_only=True)
class InFlight:
    at: datetime
    kind: Kind
    amount: Money  # Negative on its way out.
    counterparty: str = ""
    paypal_id: str = ""  # Blank while PayPal's list does not show it.
    action_id: str = ""

    @property
    def is_in_the_balance(self) -> bool:
        return bool(self.paypal_id) and self.amount.minor < 0


def in_flight(account: Account, *, before: datetime) -> list[InFlight]:
    rows = Transaction.objects.filter(book=account.book, status=Transaction.PENDING, at__lt=before)
    listed = [_listed(line) for line in lines_of(account, rows)]
    shown = {one.action_id for one in listed}
    return sorted(
        listed + [one for one in _sent(account, before) if one.action_id not in shown], key=lambda one: one.at
    )


def _listed(line: Line) -> InFlight:
    return InFlight(
        at=line.row.at,
        kind=line.kind,
        amount=line.row.gross,
        counterparty=line.counterparty,
        paypal_id=line.row.paypal_id,
        action_id=line.action.reference if line.action else "",
    )


def _sent(account: Account, before: datetime) -> list[InFlight]:
    """A line for each request. An offer is no refund until the buyer takes it, and a batch's paid items have landed."""
    movements = Movement.objects.filter(
        connection__in=account.connections,
        state=Movement.State.SENT,
        sent_at__lt=before,
        action__state__in=states.IN_FLIGHT,
    ).exclude(effect="")
    unpaid = without_items(list(movements.exclude(action__tool=OFFER)), Q(status=PayoutItem.PAID))
    requests = Movement.objects.filter(pk__in=[one.pk for one in unpaid]).values("action", "effect", "currency")
    kinds = defaultdict(lambda: Kind.PURCHASE, refund=Kind.REFUND, payout=Kind.PAYOUT)
    return [
        InFlight(
            at=one["at"],
            kind=kinds[one["effect"]],
            amount=Money(-one["minor"], one["currency"]),
            action_id=str(one["action"]),
        )
        for one in requests.annotate(minor=Sum("amount_minor"), at=Min("sent_at"))
    ]
