"""A shop's connection to PayPal, and the local mirror of what PayPal holds for it."""

from paypal_gateway.models.balances import AccountBalance
from paypal_gateway.models.base import MaybePriced, Mirrored, Priced, Referenced
from paypal_gateway.models.books import BalanceReading, Book, BookSource, Transaction
from paypal_gateway.models.connections import (
    MOCK_WEBHOOK_ID,
    Connection,
    Cursor,
    Environment,
    Event,
    Feature,
    Feed,
    HeldDelivery,
    Trial,
    WebStore,
    new_webhook_key,
)
from paypal_gateway.models.disputes import Dispute, DisputeAction
from paypal_gateway.models.erasures import ErasureMark
from paypal_gateway.models.invoices import Invoice
from paypal_gateway.models.payments import Order, Payment, Refund, SearchTerm
from paypal_gateway.models.payouts import Payout, PayoutItem
from paypal_gateway.models.shipments import Shipment
from paypal_gateway.models.subscriptions import Plan, Product, Subscription

__all__ = [
    "MOCK_WEBHOOK_ID",
    "AccountBalance",
    "BalanceReading",
    "Book",
    "BookSource",
    "Connection",
    "Cursor",
    "Dispute",
    "DisputeAction",
    "Environment",
    "ErasureMark",
    "Event",
    "Feature",
    "Feed",
    "HeldDelivery",
    "Invoice",
    "MaybePriced",
    "Mirrored",
    "Order",
    "Payment",
    "Payout",
    "PayoutItem",
    "Plan",
    "Priced",
    "Product",
    "Referenced",
    "Refund",
    "SearchTerm",
    "Shipment",
    "Subscription",
    "Transaction",
    "Trial",
    "WebStore",
    "new_webhook_key",
]
