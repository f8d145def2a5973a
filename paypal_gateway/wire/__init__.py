"""The parts of PayPal's answers that we use. Unknown fields are ignored, since PayPal adds them freely."""

from paypal_gateway.wire.balances import Balance, Balances
from paypal_gateway.wire.base import (
    Id,
    Linked,
    Resource,
    in_utc,
    minor_in,
    reference_in,
)
from paypal_gateway.wire.disputes import (
    Dispute,
    DisputeEvidence,
    DisputeOffer,
    DisputePage,
    ListedDispute,
)
from paypal_gateway.wire.invoices import Invoice, InvoiceSearch
from paypal_gateway.wire.payments import Capture, Order, PurchaseUnit, Refund
from paypal_gateway.wire.payouts import Payout, PayoutItem
from paypal_gateway.wire.shipments import Shipment, Tracker
from paypal_gateway.wire.subscriptions import Plan, PlanPage, Product, Renewal, Renewals, Subscription
from paypal_gateway.wire.transactions import SearchPage, SearchRow, TransactionInfo
from paypal_gateway.wire.vault import PaymentToken, SetupToken

__all__ = [
    "Balance",
    "Balances",
    "Capture",
    "Dispute",
    "DisputeEvidence",
    "DisputeOffer",
    "DisputePage",
    "Id",
    "Invoice",
    "InvoiceSearch",
    "Linked",
    "ListedDispute",
    "Order",
    "PaymentToken",
    "Payout",
    "PayoutItem",
    "Plan",
    "PlanPage",
    "Product",
    "PurchaseUnit",
    "Refund",
    "Renewal",
    "Renewals",
    "Resource",
    "SearchPage",
    "SearchRow",
    "SetupToken",
    "Shipment",
    "Subscription",
    "Tracker",
    "TransactionInfo",
    "in_utc",
    "minor_in",
    "reference_in",
]
