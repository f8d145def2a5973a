"""What a batch's payees were paid before, or are about to be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q, Value
from django.db.models.functions import Replace
from django.utils import timezone

from approvals.catalogue.payouts.arguments import ItemArguments
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.spelling import GAP, invoice_key, is_same_invoice, without_gaps
from approvals.erased import alias_of
from approvals.models import Action, Movement
from merchants.money import Money
from paypal_gateway.models import Connection, Payout, PayoutItem

DAY, WEEK = timedelta(hours=24), timedelta(days=7)


@dataclass(frozen=True, kw_only=True)
class Earlier:
    amount: Money
    state: str  # A movement's.
    asked_at: datetime
    sent_at: datetime | None
    invoice_key: str = ""
    action_id: UUID | None = None  # None for a payout made outside Tillguard.

    @property
    def counts(self) -> bool:
        return self.state in Movement.COUNTING


class History:
    """Read in four queries. It goes by environment and not by connection, so that connecting again forgets nothing."""

    def __init__(
        self, connection: Connection, items: Sequence[ItemArguments], directory: Directory, leaving_out: Action | None
    ) -> None:
        self._now = timezone.now()
        self._recent: dict[tuple[str, Money], list[Earlier]] = defaultdict(list)
        self._invoices: dict[tuple[str, str], list[Earlier]] = defaultdict(list)
        self._totals: dict[tuple[str, str], int] = defaultdict(int)
        since, here = self._now - WEEK, Q(connection__environment=connection.environment)

        keys = {without_gaps(invoice_key(item.invoice_ref)) for item in items} - {""}
        mailboxes = directory.mailboxes(item.recipient for item in items)
        erased = {alias_of(mailbox): mailbox for mailbox in mailboxes}
        ours = (
            Movement.objects.filter(here, payee__in=[*mailboxes, *erased])
            .alias(invoice=Replace("invoice_key", Value(GAP)))
            .filter(Q(sent_at=None) | Q(sent_at__gte=since) | Q(invoice__in=keys))
            .exclude(state=Movement.State.VOID)
            .exclude(action=leaving_out)
            .order_by("action__created_at", "position")
        )
        columns = ("payee", "amount_minor", "currency", "state", "action__created_at", "sent_at", "invoice_key")
        for payee, minor, currency, state, asked_at, sent_at, key, action_id in ours.values_list(*columns, "action"):
            earlier = Earlier(
                amount=Money(minor, currency),
                state=state,
                asked_at=asked_at,
                sent_at=sent_at,
                invoice_key=key,
                action_id=action_id,
            )
            self._add(directory.identity(erased.get(payee, payee)), earlier)

        outside = PayoutItem.objects.filter(here, created_at__gte=since).exclude(payout__reference__in=_ours(since))
        rows = outside.exclude(status__in=PayoutItem.VOID).values_list(
            "paypal_id", "receiver", "amount_minor", "currency", "created_at"
        )
        # Each connection to one account mirrors it again.
        for _, receiver, minor, currency, at in {row[0]: row for row in rows}.values():
            earlier = Earlier(amount=Money(minor, currency), state=Movement.State.SENT, asked_at=at, sent_at=at)
            self._add(directory.identity(erased.get(receiver, receiver)), earlier)

    def total_today(self, identity: str, currency: str) -> Money:
        """In the last 24 hours, with what is reserved."""
        return Money(self._totals[identity, currency], currency)

    def of_amount(self, identity: str, amount: Money) -> list[Earlier]:
        """In the last week."""
        return self._recent[identity, amount]

    def of_invoice(self, identity: str, key: str) -> list[Earlier]:
        """At any time, with requests that still wait for a person."""
        return [one for one in self._invoices[identity, without_gaps(key)] if is_same_invoice(key, one.invoice_key)]

    def _add(self, identity: str, earlier: Earlier) -> None:
        age = self._now - (earlier.sent_at or self._now)
        if earlier.invoice_key:
            self._invoices[identity, without_gaps(earlier.invoice_key)].append(earlier)
        if earlier.counts and age < WEEK:
            self._recent[identity, earlier.amount].append(earlier)
        if earlier.counts and age < DAY:
            self._totals[identity, earlier.amount.currency] += earlier.amount.minor


def _ours(since: datetime) -> list[str]:
    """The references that name an action. Other apps give their batches UUIDs too."""
    named = Payout.objects.filter(created_at__gte=since).exclude(reference="").values_list("reference", flat=True)
    return [str(pk) for pk in Action.objects.filter(pk__in=set(named)).values_list("pk", flat=True)]
