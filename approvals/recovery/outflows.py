"""The money that left in a gap, and that no request in the database accounts for.

It is read afresh each time, so that a late row counts, and one that a request has come to explain counts only there.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from approvals.balances import movements_behind
from approvals.models import Holdover, Movement, Restore, Wallet
from approvals.recovery.gaps import during
from merchants.money import Money
from merchants.text import mailbox
from paypal_gateway import wire
from paypal_gateway.event_codes import Kind, kind_of
from paypal_gateway.models import Payment, PayoutItem, Refund, Transaction


@dataclass(frozen=True, kw_only=True)
class Outflow:
    kind: Kind  # A refund, a payout, or a purchase from the wallet.
    paypal_id: str
    amount: Money
    at: datetime
    capture_id: str = ""
    payee: str = ""  # A mailbox.


def outflows(restores: list[Restore], environment: str, *, with_recovered: bool = False) -> list[Outflow]:
    """Oldest first. By environment and not by connection, so that connecting again forgets nothing.

    `with_recovered` adds what has turned out to be the payment of a request from the backup.
    """
    if not restores:
        return []
    sent = Movement.objects.filter(connection__environment=environment, state=Movement.State.SENT)
    if with_recovered:
        sent = sent.exclude(action__in=Holdover.objects.values("action"))
    found = (one for read in (_refunds, _payouts, _purchases) for one in read(restores, environment, sent))
    return sorted({one.paypal_id: one for one in found}.values(), key=lambda one: (one.at, one.paypal_id))


def _refunds(restores: list[Restore], environment: str, sent: QuerySet[Movement]) -> Iterator[Outflow]:
    standing = Refund.objects.filter(connection__environment=environment).exclude(status__in=Refund.VOID)
    lost = list(standing.filter(during(restores, "created_at")))
    on_these = {"capture_id__in": {refund.capture_id for refund in lost}}
    refunds, ours = defaultdict[str, list[Refund]](list), defaultdict[str, list[Movement]](list)
    for refund in standing.filter(**on_these).order_by("created_at"):
        refunds[refund.capture_id].append(refund)
    for movement in sent.filter(**on_these, effect="refund").select_related("action").order_by("pk"):
        ours[movement.capture_id].append(movement)
    explained = {key for capture_id in ours for key in movements_behind(refunds[capture_id], ours[capture_id])}
    for one in lost:
        if one.paypal_id not in explained:
            yield Outflow(
                kind=Kind.REFUND,
                paypal_id=one.paypal_id,
                amount=one.amount,
                at=one.created_at,
                capture_id=one.capture_id,
            )


def _payouts(restores: list[Restore], environment: str, sent: QuerySet[Movement]) -> Iterator[Outflow]:
    """Batches cannot be listed. One is known from an event, if at all, and its items from the transactions."""
    in_the_book = Transaction.objects.filter(book__environment=environment)
    rows = [row for row in in_the_book.filter(during(restores, "at")) if _kind(row) is Kind.PAYOUT]
    ids = [row.paypal_id for row in rows]
    mirrored = PayoutItem.objects.filter(connection__environment=environment).select_related("payout")
    items = list(mirrored.filter(during(restores, "created_at")) | mirrored.filter(transaction_id__in=ids))
    ours = _among(sent, {item.payout.reference for item in items})
    for item in items:
        if item.payout.reference not in ours and item.status not in PayoutItem.VOID:
            paypal_id, payee = item.transaction_id or item.paypal_id, mailbox(item.receiver)
            yield Outflow(kind=Kind.PAYOUT, paypal_id=paypal_id, amount=item.amount, at=item.created_at, payee=payee)
    came_back = {
        row.reference_id for row in in_the_book.filter(reference_id__in=ids) if _kind(row) is Kind.PAYOUT_RETURN
    }
    left_out = came_back | {item.transaction_id for item in items}
    for row in rows:
        if row.paypal_id not in left_out:
            amount, payee = Money(-row.gross_minor, row.currency), mailbox(row.payee) if "@" in row.payee else ""
            yield Outflow(kind=Kind.PAYOUT, paypal_id=row.paypal_id, amount=amount, at=row.at, payee=payee)


def _purchases(restores: list[Restore], environment: str, sent: QuerySet[Movement]) -> Iterator[Outflow]:
    """A sale that carries a reference like ours, to a wallet's holder or to a buyer whom PayPal does not name."""
    wallets = Wallet.objects.filter(connection__environment=environment).exclude(payer_email="")
    holders = {address.lower() for address in wallets.values_list("payer_email", flat=True)}
    sales = Payment.objects.filter(during(restores, "created_at"), connection__environment=environment)
    paid = sales.filter(status__in={*Payment.PAID, "PENDING"}).exclude(status="REFUNDED").exclude(invoice_id="")
    theirs = [one for one in paid if one.payer_email.lower() in {*holders, ""}] if holders else []
    ours = _among(sent, {wire.reference_in(one.invoice_id) for one in theirs})
    for one in theirs:
        if (reference := wire.reference_in(one.invoice_id)) and reference not in ours:
            yield Outflow(kind=Kind.PURCHASE, paypal_id=one.paypal_id, amount=one.amount, at=one.created_at)


def _kind(row: Transaction) -> Kind:
    return kind_of(row.code, is_debit=row.gross_minor < 0)


def _among(sent: QuerySet[Movement], references: set[str]) -> set[str]:
    return {str(pk) for pk in sent.filter(action__in=references - {""}).values_list("action", flat=True)}
