"""A shop's own account at the simulator, with a few invented sales to practise on."""

from datetime import timedelta
from itertools import cycle

from django.conf import settings
from django.utils import timezone

from approvals.access import active_policy
from config.sample.shops import sample_data
from merchants.models import Shop
from paypal_gateway.client import http
from paypal_gateway.models import Environment

# Whole numbers suit every currency. They fall on both sides of the standard policy's thresholds.
_AMOUNTS = (18, 240, 35, 64, 12, 150, 45, 120)


def open_practice_account(shop: Shop) -> tuple[str, str]:
    """Its client id and secret. An interrupted run can be repeated. Raises httpx.HTTPError."""
    simulator, controls = http(Environment.SIMULATOR), f"{settings.SIMULATOR_URL}/_sim"
    # No slug has a dot, so this is no other shop's account, a sample one's included.
    account = {"account": f"practice.{shop.pk}"}
    credentials = simulator.post(f"{controls}/accounts", json=account).raise_for_status().json()
    entered = len(simulator.get(f"{controls}/ledger", params=account).raise_for_status().json()["results"])
    sample = next(one for one in sample_data()["shops"] if one["language"] == shop.language)
    currency = next(iter(active_policy().currencies), "USD")
    sales = list(enumerate(zip(_AMOUNTS, cycle(sample["buyers"]), cycle(sample["goods"]))))
    for number, (amount, (name, mailbox), (item, _price)) in sales[entered:]:
        sold_at = timezone.now() - timedelta(hours=17 * (len(sales) - number))
        sale = {
            "amount": str(amount),
            "currency": currency,
            "items": [{"name": item, "unit_amount": str(amount), "quantity": 1}],
            "payer_name": name,
            "payer_email": f"{mailbox}@buyers.example",
            "created_at": sold_at.isoformat(timespec="seconds"),
            "notify": False,
        }
        simulator.post(f"{controls}/sales", json=account | sale).raise_for_status()
    return credentials["client_id"], credentials["client_secret"]
