"""What the PayPal account holds."""

from collections.abc import Sequence
from datetime import datetime

from audit import chain
from paypal_gateway import wire
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import AccountBalance, Connection


def store_balances(
    connection: Connection, balances: Sequence[wire.Balance], *, as_of: datetime, read_at: datetime
) -> None:
    with chain.locked(connection.shop_id):
        for balance in balances:
            total, available = balance.total_balance, balance.available_balance
            parts = {
                "available_minor": available.minor if available else None,
                "withheld_minor": wire.minor_in(total.currency, balance.withheld_balance),
            }
            upsert(
                AccountBalance,
                connection,
                total.currency,
                status="",
                amount=total,
                created_at=None,
                read_at=read_at,
                current=parts,
                as_of=as_of,
            )
        # A currency that the account has closed is no longer listed.
        held = [balance.total_balance.currency for balance in balances]
        closed = AccountBalance.objects.filter(connection=connection).exclude(currency__in=held)
        for row in closed:
            emptied = {"amount_minor": 0, "available_minor": 0, "withheld_minor": 0}
            upsert(
                AccountBalance,
                connection,
                row.paypal_id,
                status="",
                created_at=None,
                read_at=read_at,
                current=emptied,
                as_of=as_of,
            )
