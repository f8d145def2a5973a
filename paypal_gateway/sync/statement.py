"""What a row of Transaction Search means for the mirror. It is hours stale, so it never overrules a direct read."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Sum

from audit import chain
from merchants.money import Money
from paypal_gateway import wire
from paypal_gateway.mirror import upsert
from paypal_gateway.models import Connection, Mirrored, Payment, Payout, PayoutItem, Refund, Subscription
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.paging import Query
from paypal_gateway.sync.watching import read_soon

SEARCH = "/v1/reporting/transactions"
PAGE_SIZE = 100  # A page is stored in one transaction, which must not keep a payment waiting.
_PAYOUT = "T0001"
_RENEWAL = "T0002"
_PAYOUT_BACK = {"T1114", "T1115"}
_MONEY_BACK = {"T1107", "T1106", "T1201"}  # A refund, a reversal and a chargeback.
# What each of the search's letters can stand for. The first is assumed until the object is read.
_PAYMENT_STATUSES = {
    "S": ("COMPLETED", "PARTIALLY_REFUNDED", "REFUNDED"),
    "P": ("PENDING",),
    "D": ("DECLINED", "FAILED"),
    "V": ("REFUNDED", "REVERSED"),
}
_REFUND_STATUSES = {"S": ("COMPLETED",), "P": ("PENDING",), "D": ("FAILED", "CANCELLED"), "V": ("CANCELLED", "FAILED")}


class Window(NamedTuple):
    start: datetime
    end: datetime

    def query(self, page: int = 1) -> Query:
        return {
            "start_date": wire.in_utc(self.start),
            "end_date": wire.in_utc(self.end),
            "fields": "transaction_info,payer_info,cart_info",
            "page_size": str(PAGE_SIZE),
            "page": str(page),
        }

    @property
    def middle(self) -> datetime:
        return self.start + (self.end - self.start) / 2


def take_in(connection: Connection, rows: Sequence[wire.SearchRow], *, read_at: datetime) -> None:
    """The statement also holds fees, withdrawals and the shop's own purchases, which only the book keeps."""
    with chain.locked(connection.shop_id):
        for row in rows:
            code, is_debit = row.info.transaction_event_code, row.info.signed_amount.minor < 0
            if code.startswith("T00") and code != _PAYOUT and not is_debit:
                _take_payment(connection, row, read_at)
            elif code in _MONEY_BACK and is_debit and row.info.paypal_reference_id:
                _take_refund(connection, row.info, read_at)
            elif code in _PAYOUT_BACK:
                _doubt_payout(connection, row.info)


def _take_payment(connection: Connection, row: wire.SearchRow, read_at: datetime) -> None:
    info, payer = row.info, row.payer
    amount, fee = info.transaction_amount, info.fee_amount
    statuses = _PAYMENT_STATUSES[info.transaction_status]
    if info.transaction_event_code == _RENEWAL and info.paypal_reference_id.startswith("I-"):
        _doubt_subscription(connection, info)
    payment = upsert(
        Payment,
        connection,
        info.transaction_id,
        status=_after_refunds(connection, info.transaction_id, amount) if statuses[0] == "COMPLETED" else statuses[0],
        **_common(info, read_at),
        custom_id=info.custom_field,
        fee_minor=wire.minor_in(amount.currency, fee),
        payer_name=payer.name,
        payer_email=payer.email_address,
        payer_phone=payer.phone_number.number,
        note=info.transaction_subject or info.transaction_note,
        items=[item.model_dump() for item in row.items],
    )
    # "Reversed" does not say how much went back.
    is_vague = payment.is_from_search and info.transaction_status == "V"
    _read_if_in_doubt(connection, payment, info.transaction_status, agreeing=() if is_vague else statuses)


def _take_refund(connection: Connection, info: wire.TransactionInfo, read_at: datetime) -> None:
    statuses = _REFUND_STATUSES[info.transaction_status]
    earlier = mirrored(Refund, connection, info.transaction_id)
    common = _common(info, read_at)
    refund = upsert(
        Refund, connection, info.transaction_id, status=statuses[0], capture_id=info.paypal_reference_id, **common
    )
    _read_if_in_doubt(connection, refund, info.transaction_status, agreeing=statuses)
    if earlier and earlier.status == refund.status:
        return
    payment = mirrored(Payment, connection, refund.capture_id)
    if payment and not payment.is_from_search:
        read_soon(connection, Payment, payment.paypal_id)
    elif payment and payment.status in Payment.PAID and not payment.doubted_status:
        status = _after_refunds(connection, payment.paypal_id, payment.amount)
        unchanged: dict[str, Any] = {"amount": payment.amount, "created_at": None, "read_at": payment.read_at}
        upsert(Payment, connection, payment.paypal_id, status=status, is_from_search=True, **unchanged)


def _doubt_subscription(connection: Connection, info: wire.TransactionInfo) -> None:
    """With no event, only a new renewal tells of a subscription that was made elsewhere, or that has ended."""
    if mirrored(Payment, connection, info.transaction_id) is None:
        read_soon(connection, Subscription, info.paypal_reference_id)


def _doubt_payout(connection: Connection, info: wire.TransactionInfo) -> None:
    """A paid item is no longer watched, yet it can still come back."""
    paid = PayoutItem.objects.filter(connection=connection, status=PayoutItem.PAID).exclude(transaction_id="")
    if item := paid.filter(transaction_id=info.paypal_reference_id, doubted_status="").first():
        item.doubted_status = info.transaction_event_code
        item.save(update_fields=["doubted_status"])
        read_soon(connection, Payout, item.payout.paypal_id)


def _common(info: wire.TransactionInfo, read_at: datetime) -> dict[str, Any]:
    return {
        "amount": info.transaction_amount,
        "created_at": info.transaction_initiation_date,
        "read_at": read_at,
        "is_from_search": True,
        "invoice_id": info.invoice_id,
    }


def _after_refunds(connection: Connection, capture_id: str, amount: Money) -> str:
    """A sale's row stays "successful" whatever is refunded, and its refunds may be read before or after it."""
    refunds = Refund.objects.filter(connection=connection, capture_id=capture_id, currency=amount.currency)
    returned = refunds.exclude(status__in=Refund.VOID).aggregate(minor=Sum("amount_minor", default=0))["minor"]
    if not returned:
        return "COMPLETED"
    return "REFUNDED" if returned >= amount.minor else "PARTIALLY_REFUNDED"


def _read_if_in_doubt(connection: Connection, row: Mirrored, letter: str, *, agreeing: Collection[str]) -> None:
    """Once for each thing that the search says, since it will go on saying it for hours."""
    if row.status not in agreeing and row.doubted_status != letter:
        row.doubted_status = letter
        row.save(update_fields=["doubted_status"])
        read_soon(connection, type(row), row.paypal_id)
