"""Writing Transaction Search's rows into the account's book."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from audit import chain
from paypal_gateway import wire
from paypal_gateway.books import book_of
from paypal_gateway.event_codes import PAID_TO_OTHERS, kind_of
from paypal_gateway.mirror.erased import keep_out
from paypal_gateway.models import BalanceReading, Book, BookSource, Connection, Transaction

_KEY = ["book", "paypal_id", "code", "currency"]
_FIGURES = ["status", "at", "gross_minor", "fee_minor"]


def open_book(connection: Connection, account: str) -> Book:
    if book := book_of(connection):
        return book
    with chain.locked(connection.shop_id):
        book, _ = Book.objects.get_or_create(
            shop_id=connection.shop_id, environment=connection.environment, account=account or connection.client_id
        )
        BookSource.objects.get_or_create(shop_id=connection.shop_id, connection=connection, defaults={"book": book})
    return book


def enter(book: Book, rows: Sequence[wire.SearchRow], *, read_at: datetime) -> None:
    """A row is written only when its figures change."""
    if not rows:
        return
    listed = {_key(one): one for one in (_transaction(book, row, read_at) for row in rows)}
    with chain.locked(book.shop_id):
        held = Transaction.objects.filter(book=book, paypal_id__in={one.paypal_id for one in listed.values()})
        known = {_key(one): one for one in held}
        denied = [key for key, one in listed.items() if one.status == "D"]
        standing = [one for one in listed.values() if one.status != "D"]
        changed = [one for one in standing if _figures(one) != _figures(known.get(_key(one)))]
        if changed:
            keep_out(changed)
            Transaction.objects.bulk_create(
                changed, update_conflicts=True, unique_fields=_KEY, update_fields=[*_FIGURES, "read_at"]
            )
            _doubt_balances(book, after=min(one.at for one in changed))
        strike_out(book, [known[key] for key in denied if key in known])


def strike_out(book: Book, rows: Sequence[Transaction]) -> None:
    """For what was pending and came to nothing. The caller holds the lock."""
    if rows:
        Transaction.objects.filter(pk__in=[row.pk for row in rows]).delete()
        _doubt_balances(book, after=min(row.at for row in rows))


def _doubt_balances(book: Book, *, after: datetime) -> None:
    BalanceReading.objects.filter(book=book, at__gt=after).update(is_in_doubt=True)


def _transaction(book: Book, row: wire.SearchRow, read_at: datetime) -> Transaction:
    info, gross = row.info, row.info.signed_amount
    is_payee = kind_of(info.transaction_event_code, is_debit=gross.minor < 0) in PAID_TO_OTHERS
    return Transaction(
        shop_id=book.shop_id,
        book=book,
        paypal_id=info.transaction_id,
        code=info.transaction_event_code,
        status=info.transaction_status,
        at=info.transaction_initiation_date,
        currency=gross.currency,
        gross_minor=gross.minor,
        fee_minor=wire.minor_in(gross.currency, info.signed_fee),
        reference_id=info.paypal_reference_id,
        invoice_id=info.invoice_id,
        payee=(row.payer.email_address or row.payer.name) if is_payee else "",
        read_at=read_at,
    )


def _key(row: Transaction) -> tuple[str, str, str]:
    return row.paypal_id, row.code, row.currency


def _figures(row: Transaction | None) -> list[Any]:
    return [getattr(row, name, None) for name in _FIGURES]
