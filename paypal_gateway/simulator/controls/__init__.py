"""What PayPal's API cannot do: play the buyer, the bank, the dashboard and the passing of time."""

from . import accounts, checkout, disputes, inspection, invoices, mishaps, payments, payouts, subscriptions

ROUTES = [
    route
    for area in (accounts, payments, checkout, payouts, disputes, invoices, subscriptions, mishaps, inspection)
    for route in area.routes
]
