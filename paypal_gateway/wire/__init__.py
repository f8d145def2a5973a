"""The parts of PayPal's answers that we use. Unknown fields are ignored, since PayPal adds them freely."""

from paypal_gateway.wire.balances import Balance, Balances
from paypal_gateway.wire.base import (
    Amount,
    Id,
    Link,
    Linked,
    Moment,
    Resource,
    SignedAmount,
    Text,
    Url,
    in_utc,
    minor_in,
    reference_in,
)
from paypal_gateway.wire.disputes import (
    Dispute,
    DisputeEvidence,
    DisputeMessage,
    DisputeOffer,
    DisputePage,
    ListedDispute,
)
from paypal_gateway.wire.invoices import Invoice, InvoiceSearch
from paypal_gateway.wire.payments import Capture, Item, Order, Payer, Phone, PurchaseUnit, Refund
from paypal_gateway.wire.payouts import Payout, PayoutHeader, PayoutItem
from paypal_gateway.wire.shipments import Shipment, Tracker
from paypal_gateway.wire.subscriptions import Plan, PlanPage, Product, Renewal, Renewals, Subscription
from paypal_gateway.wire.vault import PaymentToken, SetupToken

__all__ = [
    "Amount",
    "Balance",
    "Balances",
    "Capture",
    "Dispute",
    "DisputeEvidence",
    "DisputeMessage",
    "DisputeOffer",
    "DisputePage",
    "Id",
    "Invoice",
    "InvoiceSearch",
    "Item",
    "Link",
    "Linked",
    "ListedDispute",
    "Moment",
    "Order",
    "Payer",
    "PaymentToken",
    "Payout",
    "PayoutHeader",
    "PayoutItem",
    "Phone",
    "Plan",
    "PlanPage",
    "Product",
    "PurchaseUnit",
    "Refund",
    "Renewal",
    "Renewals",
    "Resource",
    "SetupToken",
    "Shipment",
    "SignedAmount",
    "Subscription",
    "Text",
    "Tracker",
    "Url",
    "in_utc",
    "minor_in",
    "reference_in",
]
