"""Telling which of PayPal's objects our actions made."""

from contextlib import suppress
from uuid import UUID

from django.db.models import Q

from approvals.models import Action
from paypal_gateway.models import Order, Payout, Refund


def makers_of(row: Order | Payout | Refund, *, tool: str) -> list[Action]:
    """By PayPal's id or, when its answer never reached us, by our reference."""
    match = Q(paypal_id=row.paypal_id)
    with suppress(ValueError):
        match |= Q(pk=UUID(row.reference if isinstance(row, Payout) else row.invoice_id))
    return list(Action.objects.filter(match, connection=row.connection_id, tool=tool))


def made_by(action: Action) -> Q:
    return Q(connection=action.connection_id) & (
        Q(paypal_id=action.paypal_id) if action.paypal_id else Q(invoice_id=action.reference)
    )
