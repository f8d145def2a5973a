import pytest

from tests.simulator.support import HOUR, MONTHLY, PLANS, PRODUCTS, ago, issue, link, ok, usd

pytestmark = pytest.mark.usefixtures("still_time", "statuses")

WRONG_STATE = (422, "SUBSCRIPTION_STATUS_INVALID")


def change(shop, subscription, action):
    return shop.call("POST", f"{link(subscription, 'self')}/{action}", json={"reason": "بطلب المشتري"})


def read(shop, subscription):
    return ok(shop.get(link(subscription, "self")))


def test_products_and_plans_keep_their_keys_for_72_hours(shop, other_shop):
    assert "products" not in ok(shop.get(PRODUCTS))
    assert [shop.create_product(key="key", id="CANDLES").status_code for _ in range(2)] == [201, 200]
    assert issue(shop.create_product(id="CANDLES")) == (422, "DUPLICATE_RESOURCE_IDENTIFIER")
    assert other_shop.get(f"{PRODUCTS}/CANDLES").status_code == other_shop.create_plan("CANDLES").status_code == 404
    assert other_shop.create_product(id="CANDLES").status_code == 201
    assert shop.inspect("effects") == [{"operation": "create_product", "id": "CANDLES"}]

    plan = ok(shop.create_plan("CANDLES", key="key"))
    shop.let_pass(72 * HOUR - 1)
    assert ok(shop.create_plan("CANDLES", key="key")) == plan
    shop.let_pass(1)
    assert ok(shop.create_plan("CANDLES", key="key"))["id"] != plan["id"]
    assert ok(shop.get(PLANS, product_id="CANDLES", page_size=1))["plans"] == [plan]
    assert "billing_cycles" not in ok(shop.call("GET", PLANS, headers={"Prefer": "return=minimal"}))["plans"][0]
    assert issue(shop.get(PLANS, page_size=21)) == (400, "INVALID_PARAMETER_VALUE")
    assert issue(shop.create_product(name="x" * 128)) == (400, "INVALID_STRING_MAX_LENGTH")
    for cycles, refusal in (
        ([MONTHLY | {"tenure_type": "TRIAL"}], (422, "MISSING_REGULAR_BILLING_CYCLE")),
        ([MONTHLY, MONTHLY], (422, "MULTIPLE_REGULAR_BILLING_CYCLES_NOT_SUPPORTED")),
        ([MONTHLY | {"sequence": 2}], (422, "INVALID_BILLING_CYCLE_SEQUENCE")),
        ([MONTHLY | {"pricing_scheme": {"fixed_price": usd("1.005")}}], (400, "INVALID_PARAMETER_VALUE")),
    ):
        assert issue(shop.create_plan("CANDLES", cycles)) == refusal


def test_a_subscription_is_billed_from_approval_and_once_more_after_its_cancellation(shop):
    subscription = ok(shop.subscribe())
    assert (subscription["status"], shop.moved("capture")) == ("APPROVAL_PENDING", [])
    assert issue(change(shop, subscription, "cancel")) == WRONG_STATE
    assert "&lt;b&gt;شهري" in shop.http.get(link(subscription, "approve")).text
    assert ["is active" in shop.http.post(link(subscription, "approve")).text for _ in range(2)] == [True, True]
    active = read(shop, subscription)
    assert (active["subscriber"]["email_address"], shop.moved("capture")) == ("member@example.com", ["12.00"])
    assert active["billing_info"]["next_billing_time"] == "2026-04-10T12:00:00Z"

    for action in ("suspend", "activate", "cancel"):
        assert change(shop, subscription, action).status_code == 204
        assert issue(change(shop, subscription, action)) == WRONG_STATE
    late = shop.control(f"subscriptions/{subscription['id']}/renew")
    assert (read(shop, subscription)["status"], shop.moved("capture")) == ("CANCELLED", ["12.00", "12.00"])
    assert [name.rpartition(".")[2] for name in shop.event_types()[2:]] == [
        *["CREATED", "ACTIVATED", "COMPLETED", "SUSPENDED", "ACTIVATED", "CANCELLED", "COMPLETED"]
    ]
    event = ok(shop.get("/v1/notifications/webhooks-events"))["events"][0]
    assert (event["event_type"], event["resource"]["amount"]["total"]) == ("PAYMENT.SALE.COMPLETED", "12.00")
    assert (event["resource"]["id"], event["resource"]["billing_agreement_id"]) == (late["sale_id"], subscription["id"])
    sales = ok(shop.get(f"{link(subscription, 'self')}/transactions", start_time=ago(days=1), end_time=ago()))
    assert sales["transactions"][1]["id"] == late["sale_id"]
    _, row = ok(shop.search(transaction_type="T0002"))["transaction_details"]
    assert row["transaction_info"]["transaction_id"] == late["sale_id"]
    assert shop.effects()[2:] == [f"{step}_subscription" for step in ("create", "suspend", "activate", "cancel")]


def test_a_plan_that_names_no_total_ends_after_one_period(shop):
    trial = {"tenure_type": "TRIAL", "sequence": 1, "frequency": {"interval_unit": "WEEK"}}
    regular = {name: value for name, value in MONTHLY.items() if name != "total_cycles"} | {"sequence": 2}
    subscription = ok(shop.subscribe([trial, regular]))
    path = f"subscriptions/{subscription['id']}"
    assert shop.control(f"{path}/approve") == {"sale_id": None, "status": "ACTIVE"}
    assert [shop.control(f"{path}/renew", outcome="fail")["status"] for _ in range(2)] == ["ACTIVE", "SUSPENDED"]
    assert read(shop, subscription)["billing_info"]["failed_payments_count"] == 2
    change(shop, subscription, "activate")
    assert [shop.control(f"{path}/renew")["status"] for _ in range(2)] == ["ACTIVE", "EXPIRED"]
    assert shop.moved("capture") == ["12.00"]
