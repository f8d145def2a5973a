"""PayPal's API, a module per area. Each holds the area's rules, its wire format and its routes."""

from . import (
    captures,
    dispute_actions,
    disputes,
    event_log,
    invoices,
    oauth,
    orders,
    payouts,
    plans,
    products,
    refunds,
    reporting,
    subscriptions,
    tracking,
    vault,
    verification,
    webhooks,
)

_AREAS = (
    oauth,
    orders,
    vault,
    captures,
    refunds,
    payouts,
    disputes,
    dispute_actions,
    invoices,
    products,
    plans,
    subscriptions,
    tracking,
    reporting,
    webhooks,
    event_log,
    verification,
)

ROUTES = [route for area in _AREAS for route in area.routes]
