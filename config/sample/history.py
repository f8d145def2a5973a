"""A few months of invented trade, entered at the simulator. The shops then back-fill it as a real one would."""

import random
import string
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import httpx

_SALES = 64
_DAYS = 110
_FIRST_ORDER_NUMBER = 1001
_REFUNDED_EVERY = 13
_DISPUTED = _SALES - 10


def enter_history(simulator: httpx.Client, shop: dict[str, Any], *, now: datetime) -> None:
    """An interrupted run can be repeated: what the ledger has is left out."""

    def post(path: str, at: datetime, **fields: Any) -> None:
        simulator.post(
            path, json=fields | {"created_at": at.isoformat(timespec="seconds"), "notify": False}
        ).raise_for_status()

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
