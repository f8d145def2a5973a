import pytest

from tests.simulator.support import ago, issue, link, ok, usd

DISPUTES = "/v1/customer/disputes"


def listed(shop, **query):
    return [item["dispute_id"] for item in ok(shop.get(DISPUTES, **query))["items"]]


def test_a_new_dispute_waits_for_the_seller(shop):
    capture_id = shop.sell(notify=False)
    dispute = ok(shop.get(f"{DISPUTES}/{shop.dispute(capture_id, message='<b>لم يصل</b>')}"))
    assert (dispute["status"], dispute["dispute_amount"]) == ("WAITING_FOR_SELLER_RESPONSE", usd("100.00"))
    assert dispute["disputed_transactions"][0]["seller_transaction_id"] == capture_id
    assert dispute["messages"][0]["content"] == "<b>لم يصل</b>"
    assert dispute["seller_response_due_date"] > dispute["create_time"]
    assert shop.event_types() == ["CUSTOMER.DISPUTE.CREATED"]


def test_only_a_full_refund_passes_a_dispute_and_it_closes_the_case(shop):
    capture_id = shop.sell()
    dispute_id = shop.dispute(capture_id)
    assert issue(shop.refund(capture_id, "99.99")) == (422, "TRANSACTION_DISPUTED")
    ok(shop.refund(capture_id, "100.00"))
    dispute = ok(shop.get(f"{DISPUTES}/{dispute_id}"))
    assert dispute["dispute_outcome"] == {"outcome_code": "RESOLVED_BUYER_FAVOUR", "amount_refunded": usd("100.00")}
    assert "seller_response_due_date" not in dispute


def test_no_refund_passes_a_chargeback(shop):
    capture_id = shop.sell()
    shop.dispute(capture_id, chargeback=True)
    assert issue(shop.refund(capture_id, "100.00")) == (422, "REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK")


@pytest.mark.parametrize(("outcome", "moved"), [("RESOLVED_BUYER_FAVOUR", ["100.00"]), ("RESOLVED_SELLER_FAVOUR", [])])
def test_money_follows_the_decision(shop, outcome, moved):
    capture_id = shop.sell()
    dispute_id = shop.dispute(capture_id)
    shop.control(f"disputes/{dispute_id}/resolve", outcome=outcome)
    assert ok(shop.get(f"{DISPUTES}/{dispute_id}"))["dispute_outcome"]["outcome_code"] == outcome
    assert shop.moved("refund") == moved
    assert shop.event_types()[-1] == "CUSTOMER.DISPUTE.RESOLVED"
    assert shop.refund(capture_id).is_success == (not moved)
    assert shop.http.post(f"/_sim/disputes/{dispute_id}/resolve", json={"outcome": outcome}).status_code == 400


def test_the_list_filters(shop):
    old_capture = shop.sell(created_at=ago(days=30))
    old = shop.dispute(old_capture, created_at=ago(days=10))
    closed, new = shop.dispute(shop.sell()), shop.dispute(shop.sell())
    shop.control(f"disputes/{closed}/resolve", outcome="CANCELED_BY_BUYER")
    last_week = ago(days=7).replace("Z", ".000Z")

    assert listed(shop) == [new, closed, old]
    assert listed(shop, disputed_transaction_id=old_capture) == [old]
    assert listed(shop, dispute_state="REQUIRED_ACTION") == [new, old]
    assert listed(shop, dispute_state="RESOLVED,APPEALABLE") == [closed]
    assert listed(shop, start_time=last_week) == listed(shop, update_time_after=last_week) == [new, closed]
    assert listed(shop, update_time_before=last_week) == [old]


def test_a_dispute_that_arrives_between_pages_shifts_nothing(shop):
    oldest, *_ = [shop.dispute(shop.sell()) for _ in range(3)]
    first_page = ok(shop.get(DISPUTES, page_size=2))
    shop.dispute(shop.sell())
    last_page = ok(shop.get(link(first_page, "next")))
    assert [item["dispute_id"] for item in last_page["items"]] == [oldest]
    assert link(last_page, "next") is None


@pytest.mark.parametrize(
    ("field", "query"),
    [
        ("page", {"page": 2}),
        ("page_size", {"page_size": 51}),
        ("dispute_state", {"dispute_state": "OPEN"}),
        ("next_page_token", {"next_page_token": "abc"}),
        ("update_time_after", {"update_time_after": ago(days=1)}),
        ("update_time_after", {"update_time_after": ago(days=181).replace("Z", ".000Z")}),
        ("start_time", {"start_time": ago(days=1).replace("Z", ".000Z"), "disputed_transaction_id": "A"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_filter_is_named(shop, field, query):
    response = shop.get(DISPUTES, **query)
    assert (response.status_code, response.json()["details"][0]["field"]) == (400, field)


def test_a_lagging_list_misses_what_can_be_read_by_id(shop):
    shop.arm("lag", "list_disputes", seconds=300, times=None)
    dispute_id = shop.dispute(shop.sell())
    assert listed(shop) == []
    assert shop.get(f"{DISPUTES}/{dispute_id}").status_code == 200
    shop.let_pass(300)
    assert listed(shop) == [dispute_id]
