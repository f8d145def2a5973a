import pytest

from tests.simulator.support import HOUR, issue, link, ok


def test_saving_an_account_again_keeps_what_is_left_out(shop):
    shop.control("accounts", account=shop.account, features={"disputes": False})
    assert shop.control("accounts", account=shop.account, features={"transaction_search": True}) == shop.credentials
    assert shop.get("/v1/customer/disputes").status_code == 403


def test_a_new_secret_replaces_the_old_one(shop):
    changed = shop.control("accounts", account=shop.account, client_secret="new:secret")
    refused = shop.ask_for_token()
    assert (refused.status_code, refused.json()["error"]) == (401, "invalid_client")
    shop.credentials = changed
    assert ok(shop.ask_for_token())["token_type"] == "Bearer"


@pytest.mark.parametrize("authorization", ["", "Basic !!!", "Basic bm9ib2R5Ong=", "Bearer x"])
def test_a_token_needs_good_credentials(http, authorization):
    response = http.post("/v1/oauth2/token", headers={"Authorization": authorization})
    assert (response.status_code, response.json()["error"]) == (401, "invalid_client")


def test_a_token_needs_the_right_grant(shop):
    auth = (shop.credentials["client_id"], shop.credentials["client_secret"])
    response = shop.http.post("/v1/oauth2/token", auth=auth, data={"grant_type": "password"})
    assert (response.status_code, response.json()["error"]) == (400, "unsupported_grant_type")


def test_a_token_lives_nine_hours(still_time, shop):
    shop.control("clock", seconds=9 * HOUR - 1)
    assert shop.get("/v1/customer/disputes").status_code == 200
    shop.control("clock", seconds=1)
    assert shop.get("/v1/customer/disputes").json()["error"] == "invalid_token"
    assert shop.inspect("requests")[-1]["status"] == 401


@pytest.mark.parametrize(
    ("feature", "scope", "path"),
    [("disputes", "/disputes/", "/v1/customer/disputes"), ("transaction_search", "/search/", "/v1/reporting/balances")],
)
def test_a_feature_that_is_off_is_forbidden_and_out_of_scope(shop, feature, scope, path):
    assert scope in ok(shop.ask_for_token())["scope"]
    shop.control("accounts", account=shop.account, features={feature: False})
    assert scope not in ok(shop.ask_for_token())["scope"]
    assert issue(shop.get(path)) == (403, "PERMISSION_DENIED")


def test_another_account_sees_and_moves_nothing(shop, other_shop, receiver):
    capture_id, order_id = shop.sell(), shop.approved_order()
    paths = [
        f"/v2/payments/captures/{capture_id}",
        f"/v2/checkout/orders/{order_id}",
        link(ok(shop.refund(capture_id, key="shared")), "self"),
        f"/v1/customer/disputes/{shop.dispute(capture_id)}",
        link(ok(shop.get("/v1/notifications/webhooks-events"))["events"][0], "self"),
        link(ok(shop.register(receiver.url)), "self"),
    ]
    assert {shop.get(path).status_code for path in paths} == {200}
    assert {other_shop.get(path).status_code for path in paths} == {404}
    assert other_shop.refund(capture_id, key="shared").status_code == 404
    assert other_shop.capture_order(order_id).status_code == 404
    assert ok(other_shop.get("/v1/customer/disputes"))["items"] == []
    assert ok(other_shop.search())["transaction_details"] == []
    assert other_shop.event_types() == other_shop.inspect("ledger") == []
