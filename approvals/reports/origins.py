"""Which request stands behind each of PayPal's transactions. A batch of them takes a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Prefetch, Q, QuerySet

from approvals import states
from approvals.balances import CLAIM, OFFER, movements_behind
from approvals.models import Action, Movement, Signoff
from approvals.reports.accounts import Account
from merchants.money import Money
from merchants.text import mailbox
from paypal_gateway import invoice_numbers, wire
from paypal_gateway.event_codes import Kind, kind_of
from paypal_gateway.models import PayoutItem, Refund, Transaction

_BACK_TO_A_BUYER = {Kind.REFUND, Kind.CHARGEBACK}
_CLOCKS_DIFFER_BY = timedelta(seconds=30)


@dataclass(frozen=True)
class Origin:
    action: Action  # With its requester, and its standing approvals as `approvals`.
    movement: Movement | None = None


def kind(row: Transaction) -> Kind:
    return kind_of(row.code, is_debit=row.gross_minor < 0)


def reference_in(invoice_id: str) -> str:
    """An order carries its action's reference, and an invoice a number made from it."""
    return wire.reference_in(invoice_id) or invoice_numbers.reference_of(invoice_id)


def origins_of(account: Account, rows: Sequence[Transaction]) -> dict[int, Origin]:
    """By the row's key. One that no request explains is left out."""
    movements = dict(_refunds(account, rows)) | dict(_payouts(account, rows))
    # A refund may repeat its sale's invoice id, and whoever sells to the shop chooses theirs.
    payments = (row for row in rows if kind(row) is Kind.SALE)
    references = {row.pk: reference for row in payments if (reference := reference_in(row.invoice_id))}
    references |= {key: str(movement.action_id) for key, movement in movements.items()}
    approvals = Signoff.objects.filter(kind=Signoff.Kind.APPROVED, stands=True).select_related(
        "member__user", "delegation__delegator__user"
    )
    actions = (
        Action.objects.filter(pk__in=set(references.values()), connection__in=account.connections)
        .select_related("requester__user", "policy_version")
        .prefetch_related(Prefetch("signoffs", approvals.order_by("pk"), to_attr="approvals"))
    )
    by_reference = {action.reference: action for action in actions}
    return {
        key: Origin(by_reference[one], movements.get(key)) for key, one in references.items() if one in by_reference
    }


def _sent(account: Account) -> QuerySet[Movement]:
    """What came back has left all the same, and PayPal lists a refund that failed for a while yet."""
    left = Q(state=Movement.State.SENT) | Q(action__state=states.State.REVERSED)
    left |= Q(effect="refund", action__state=states.State.FAILED) & ~Q(action__tool__in=[CLAIM, OFFER])
    return Movement.objects.filter(left, connection__in=account.connections).order_by("pk")


def _refunds(account: Account, rows: Sequence[Transaction]) -> Iterator[tuple[int, Movement]]:
    wanted = [row for row in rows if kind(row) in _BACK_TO_A_BUYER and row.reference_id]
    ours: dict[str, list[Movement]] = defaultdict(list)
    on_these = _sent(account).filter(effect="refund", capture_id__in={row.reference_id for row in wanted})
    for movement in on_these.select_related("action"):
        ours[movement.capture_id].append(movement)
    # All of a payment's refunds are paired at once, so that the answer does not depend on the period.
    refunds: dict[str, list[Refund]] = defaultdict(list)
    for row in Transaction.objects.filter(book=account.book, reference_id__in=list(ours)).order_by("at", "pk"):
        if kind(row) in _BACK_TO_A_BUYER:
            size = {"amount_minor": -row.gross_minor, "currency": row.currency}
            refund = Refund(paypal_id=row.paypal_id, invoice_id=row.invoice_id, created_at=row.at, **size)
            refunds[row.reference_id].append(refund)
    behind = {capture_id: movements_behind(refunds[capture_id], ours[capture_id]) for capture_id in ours}
    for row in wanted:
        if made_by := behind.get(row.reference_id, {}).get(row.paypal_id):
            yield row.pk, made_by


def _payouts(account: Account, rows: Sequence[Transaction]) -> Iterator[tuple[int, Movement]]:
    paid = {row: row.paypal_id for row in rows if kind(row) is Kind.PAYOUT}
    paid |= {row: row.reference_id for row in rows if kind(row) is Kind.PAYOUT_RETURN and row.reference_id}
    if not paid:
        return
    items = PayoutItem.objects.filter(connection__in=account.connections, transaction_id__in=set(paid.values()))
    places = {
        paypal_id: (reference, position)
        for paypal_id, reference, position in items.values_list("transaction_id", "payout__reference", "position")
    }
    references = {reference for reference, _ in places.values() if reference}
    positions = {position for _, position in places.values()}
    batches = Movement.objects.filter(action__in=references, position__in=positions, sent_at__isnull=False)
    by_place: dict[tuple[str, int | None], Movement] = {
        (str(movement.action_id), movement.position): movement for movement in batches
    }
    unread = [row for row, paypal_id in paid.items() if paypal_id not in places and kind(row) is Kind.PAYOUT]
    in_flight = _sent(account).filter(action__state__in=states.IN_FLIGHT, payee__in={mailbox(r.payee) for r in unread})
    candidates = without_items(list(in_flight), ~Q(transaction_id="")) if unread else []
    for row, paypal_id in paid.items():
        if paypal_id in places:
            made_by = by_place.get(places[paypal_id])
        elif made_by := next((one for one in candidates if _could_be(row, one)), None):
            candidates.remove(made_by)
        if made_by:
            yield row.pk, made_by


def without_items(movements: Sequence[Movement], which: Q) -> list[Movement]:
    """Leaves out those that the mirror has such a payout item for."""
    items = PayoutItem.objects.filter(which, payout__reference__in={str(one.action_id) for one in movements})
    places = set(items.values_list("payout__reference", "position"))
    return [one for one in movements if (str(one.action_id), one.position) not in places]


def _could_be(row: Transaction, movement: Movement) -> bool:
    """Until a batch has been read back, its items have no ids here, and must not be taken for strangers'."""
    return (
        movement.sent_at is not None
        and row.at >= movement.sent_at - _CLOCKS_DIFFER_BY
        and (mailbox(row.payee), Money(-row.gross_minor, row.currency)) == (movement.payee, movement.amount)
    )
