"""What PayPal's API cannot do: play the buyer, the bank, the dashboard and the passing of time."""

from . import (
    accounts,
    banking,
    checkout,
    disputes,
    inspection,
    invoices,
    mishaps,
    payments,
    payouts,
    subscriptions,
    wallets,
)

ROUTES = [
    route
    for area in (
        accounts,
        payments,
        checkout,
        payouts,
        banking,
        disputes,
        invoices,
        subscriptions,
        wallets,
        mishaps,
        inspection,
    )
    for route in area.routes
]
