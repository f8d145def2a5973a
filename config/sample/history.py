"""A few months of invented trade, entered at the simulator. The shops then back-fill it as a real one would."""

import random
import string
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import httpx

_SALES = 64
_DAYS = 110
_FIRST_ORDER_NUMBER = 1001
_REFUNDED_EVERY = 13
_DISPUTED = _SALES - 10
_TERM = timedelta(days=14)
_INVOICES = ((48, "PAID"), (23, "SENT"), (4, "SENT"), (1, "DRAFT"))  # How many days ago. The second is overdue.
_SUBSCRIBED_DAYS = 75


def enter_history(simulator: httpx.Client, shop: dict[str, Any], *, now: datetime) -> None:
    """An interrupted run can be repeated: what the ledger has is left out."""
    post = partial(_post, simulator)
    ledger = simulator.get("ledger", params={"account": shop["slug"]}).raise_for_status().json()["results"]
    entered = {row["id"] for row in ledger}
    for number, (at, sale) in enumerate(_sales(shop, now)):
        capture_id = sale["capture_id"]
        if capture_id in entered:
            continue
        post("sales", at, **sale)
        if number == _DISPUTED:
            reason = "MERCHANDISE_OR_SERVICE_NOT_RECEIVED"
            post("disputes", now - timedelta(days=3), capture_id=capture_id, reason=reason, message=shop["complaint"])
        elif number % _REFUNDED_EVERY == 5 and at < now - timedelta(days=7):
            post("refunds", at + timedelta(days=3), capture_id=capture_id, amount=sale["items"][0]["unit_amount"])
    _enter_invoices(simulator, shop, now)
    subscribed_at = now - timedelta(days=_SUBSCRIBED_DAYS)
    post("subscriptions", subscribed_at, account=shop["slug"], currency="USD", **shop["subscription"])


def _enter_invoices(simulator: httpx.Client, shop: dict[str, Any], now: datetime) -> None:
    for number, (invoice, (days_ago, status)) in enumerate(zip(shop["invoices"], _INVOICES, strict=True), start=1):
        at = now - timedelta(days=days_ago)
        terms = {"number": f"INV-{number:04}", "due_date": str((at + _TERM).date()), "draft": status == "DRAFT"}
        made = _post(simulator, "invoices", at, account=shop["slug"], currency="USD", **invoice, **terms)
        if status == "PAID" and made["status"] != status:
            path = f"invoices/{made['invoice_id']}/pay"
            _post(simulator, path, at + _TERM / 2, payer_name=invoice["recipient_name"])


def _post(simulator: httpx.Client, path: str, at: datetime, **fields: Any) -> Any:
    body = fields | {"created_at": at.isoformat(timespec="seconds"), "notify": False}
    return simulator.post(path, json=body).raise_for_status().json()


def _sales(shop: dict[str, Any], now: datetime) -> Iterator[tuple[datetime, dict[str, Any]]]:
    dice = random.Random(shop["slug"])  # noqa: S311
    featured = shop["featured"]
    for number in range(_SALES):
        capture_id = dice.choice("123456789") + "".join(dice.choices(string.ascii_uppercase + string.digits, k=16))
        buyer = dice.choice(shop["buyers"])
        basket = [(goods, dice.randint(1, 3)) for goods in dice.sample(shop["goods"], dice.randint(1, 2))]
        if number == _SALES - 3:
            capture_id, buyer = featured["capture_id"], featured["buyer"]
            basket = [(featured["goods"], featured["quantity"])]
        name, mailbox = buyer
        yield (
            now - timedelta(days=_DAYS * (_SALES - number - dice.random() * 0.9) / _SALES),
            {
                "account": shop["slug"],
                "capture_id": capture_id,
                "amount": str(sum(Decimal(price) * quantity for (_, price), quantity in basket)),
                "currency": "USD",
                "items": [{"name": item, "unit_amount": price, "quantity": count} for (item, price), count in basket],
                "payer_name": name,
                "payer_email": f"{mailbox}@buyers.example",
                "payer_phone": f"{shop['phone_prefix']}{100 + sum(mailbox.encode()) % 100:04}",
                "invoice_id": f"{shop['order_prefix']}{_FIRST_ORDER_NUMBER + number}",
                "custom_id": str(_FIRST_ORDER_NUMBER + number),
            },
        )
