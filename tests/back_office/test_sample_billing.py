import tomllib
from datetime import timedelta
from importlib.resources import files

from django.utils import timezone

from config.sample.history import enter_history
from tests.back_office.billing import read, usd
from tests.paypal_gateway.support import start_sync


def test_a_sample_shop_has_invoices_a_plan_and_a_dispute_and_entering_them_twice_adds_nothing(candles):
    shop, _ = tomllib.loads((files("config.sample") / "shops.toml").read_text(encoding="utf-8"))["shops"]
    for _ in range(2):
        enter_history(candles.paypal.http, shop, now=timezone.now())
    start_sync(candles)

    lists = ("list_invoices", "list_products", "list_subscription_plans")
    assert [read(candles, tool)["count"] for tool in lists] == [4, 1, 1]
    assert [row["amount"] for row in candles.paypal.ledger()].count("22.00") == 3
    assert read(candles, "list_invoices", status="overdue")["due"] == [usd("180.00")]
    (dispute,) = read(candles, "list_disputes", open_only=True)["results"]
    assert dispute["capture_id"] != shop["featured"]["capture_id"]
    lately = str(timezone.now().date() - timedelta(days=3))
    assert not read(candles, "get_totals", kind="refunds", start_date=lately)["completed"]
