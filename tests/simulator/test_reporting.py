import pytest

from paypal_gateway.simulator.api import reporting
from tests.simulator.support import HOUR, ago, link, ok, usd

pytestmark = pytest.mark.usefixtures("still_time")


def found(response, *fields):
    rows = [row["transaction_info"] for row in ok(response)["transaction_details"]]
    return [tuple(row[field] for field in fields) if fields else row["transaction_id"] for row in rows]


def test_a_quiet_sale_is_found_at_once_with_its_buyer_and_cart(shop):
    items = [{"name": "شمعة", "quantity": 2, "unit_amount": "45.00"}]
    buyer = {"payer_name": "Sample Buyer Two", "payer_email": "two@example.com", "payer_phone": "+966 50-000-0000"}
    capture_id = shop.sell(notify=False, note="A gift", invoice_id="WC-1", custom_id="1", items=items, **buyer)
    (row,) = ok(shop.search(end_date=ago(), fields="all"))["transaction_details"]

    expected = {
        "transaction_id": capture_id,
        "transaction_event_code": "T0006",
        "transaction_initiation_date": "2026-03-10T12:00:00+0000",
        "transaction_amount": usd("100.00"),
        "fee_amount": usd("-3.98"),
        "transaction_status": "S",
        "transaction_note": "A gift",
        "invoice_id": "WC-1",
        "custom_field": "1",
    }
    assert {name: row["transaction_info"][name] for name in expected} == expected
    assert row["payer_info"]["payer_name"]["alternate_full_name"] == "Sample Buyer Two"
    assert row["payer_info"]["phone_number"] == {"country_code": "966", "national_number": "500000000"}
    assert row["cart_info"]["item_details"] == [
        {"item_name": "شمعة", "item_quantity": "2", "item_unit_price": usd("45.00"), "item_amount": usd("90.00")}
    ]
    assert set(ok(shop.search())["transaction_details"][0]) == {"transaction_info"}
    assert shop.event_types() == []


def test_money_going_back_is_negative_and_names_its_payment(shop):
    capture_id = shop.sell()
    shop.refund(capture_id)
    assert found(shop.search(transaction_type="T1107"), "paypal_reference_id") == [(capture_id,)]
    shop.control(f"captures/{capture_id}/reverse")
    assert found(shop.search(), "transaction_event_code", "transaction_status", "transaction_amount") == [
        ("T0006", "V", usd("100.00")),
        ("T1107", "S", usd("-10.00")),
        ("T1106", "S", usd("-90.00")),
    ]


def test_the_filters(shop):
    shop.sell(created_at=ago(days=2))
    small, euros = shop.sell("5.00"), shop.sell("20.00", "EUR")
    pending, declined = shop.sell(status="PENDING"), shop.sell(status="DECLINED")
    assert found(shop.search()) == [small, euros, pending]
    assert found(shop.search(balance_affecting_records_only="N")) == [small, euros, pending, declined]
    assert found(shop.search(transaction_id=small)) == found(shop.search(transaction_amount="[500 TO 1005]")) == [small]
    assert found(shop.search(transaction_currency="EUR")) == [euros]
    assert found(shop.search(transaction_status="P")) == [pending]


def test_pages_run_oldest_first(shop):
    newest, middle, oldest = (shop.sell(created_at=ago(hours=hours)) for hours in (1, 2, 3))
    first = shop.search(page_size=2)
    assert (found(first), first.json()["total_items"], first.json()["total_pages"]) == ([oldest, middle], 3, 2)
    second = shop.get(link(first.json(), "next"))
    assert (found(second), link(second.json(), "next")) == ([newest], None)


@pytest.mark.parametrize(
    ("start", "end", "status"),
    [
        ("2026-02-07T12:00:00Z", "2026-03-10T12:00:00Z", 200),
        ("2026-02-07T11:59:59Z", "2026-03-10T12:00:00Z", 400),
        ("2026-03-10T15:00:00+03:00", "2026-03-10T13:00:00Z", 200),
        ("2026-03-10T12:00:01Z", "2026-03-10T13:00:00Z", 404),
        ("2026-03-09T00:00:00Z", "2026-03-08T00:00:00Z", 400),
        ("2023-01-01T00:00:00Z", "2023-01-02T00:00:00Z", 400),
        ("2026-03-09", "2026-03-10", 400),
    ],
)
def test_the_range(shop, start, end, status):
    assert shop.search(start_date=start, end_date=end).status_code == status


def test_too_many_rows_are_refused(shop, monkeypatch):
    monkeypatch.setattr(reporting, "MAX_ROWS", 1)
    shop.sell()
    assert shop.search().status_code == 200
    shop.sell()
    assert shop.search().json()["name"] == "RESULTSET_TOO_LARGE"


def test_another_apps_sale_comes_three_hours_late(shop):
    capture_id = shop.sell(other_app=True)
    shop.let_pass(3 * HOUR - 1)
    assert found(shop.search()) == []
    shop.let_pass(1)
    assert found(shop.search()) == [capture_id]


def test_a_lagging_search_says_how_far_it_goes(shop):
    earlier, _ = shop.sell(created_at=ago(hours=3)), shop.sell()
    shop.arm("lag", seconds=2 * HOUR, times=None)
    response = shop.search()
    assert (found(response), response.json()["last_refreshed_datetime"]) == ([earlier], "2026-03-10T10:00:00+0000")
    assert shop.search(start_date=ago(hours=1)).status_code == 404
    assert ok(shop.get("/v1/reporting/balances"))["balances"][0]["total_balance"] == usd("96.02")


def test_balances_are_net_of_fees_and_hold_back_what_is_pending(shop):
    shop.refund(shop.sell())
    shop.sell(status="PENDING")
    shop.sell("1000", "JPY")
    dollars, yen = ok(shop.get("/v1/reporting/balances"))["balances"]
    assert (dollars["available_balance"], dollars["withheld_balance"]) == (usd("86.02"), usd("96.02"))
    assert yen["total_balance"] == {"currency_code": "JPY", "value": "916"}
    assert ok(shop.get("/v1/reporting/balances", currency_code="JPY"))["balances"] == [yen]
    assert ok(shop.get("/v1/reporting/balances", as_of_time=ago(days=1)))["balances"] == []
