import json
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from paypal_gateway.simulator.server import Simulator
from tests.simulator.support import Shop, connect, issue, ok, wait_until

SPOILERS = [
    ({"kind": "status", "status": 500}, 500),
    ({"kind": "status", "status": 409}, 409),
    ({"kind": "issue", "issue": "REFUND_FAILED_INSUFFICIENT_FUNDS"}, 422),
    ({"kind": "html"}, json.JSONDecodeError),
    ({"kind": "html", "status": 200}, json.JSONDecodeError),
    ({"kind": "unreadable"}, json.JSONDecodeError),
    ({"kind": "cut"}, httpx.RemoteProtocolError),
    ({"kind": "drop"}, httpx.RemoteProtocolError),
    ({"kind": "hang", "seconds": 0.01}, httpx.RemoteProtocolError),
]


def outcome(send):
    try:
        response = send()
        response.json()
    except (httpx.RemoteProtocolError, json.JSONDecodeError) as error:
        return type(error)
    return response.status_code


@pytest.mark.parametrize(("when", "moved", "replay_status"), [("before", [], 201), ("after", ["10.00"], 200)])
@pytest.mark.parametrize(("fault", "expected"), SPOILERS)
def test_a_spoiled_refund_is_paid_once_by_its_replay(shop, fault, expected, when, moved, replay_status):
    capture_id = shop.sell()
    shop.arm(operation="refund", when=when, **fault)
    assert outcome(lambda: shop.refund(capture_id, key="k")) == expected
    assert shop.moved("refund") == moved
    assert shop.refund(capture_id, key="k").status_code == replay_status
    assert shop.moved("refund") == ["10.00"]
    assert [request["fault"] for request in shop.inspect("requests", operation="refund")] == [fault["kind"], None]


def test_an_unreadable_answer_is_a_2xx_for_work_that_was_done(shop):
    shop.arm("unreadable")
    assert shop.refund(shop.sell()).status_code == 201
    assert shop.moved("refund") == ["10.00"]


def test_a_401_kills_the_token(shop):
    shop.arm("status", "search", status=401)
    assert [shop.search().json()["error"] for _ in range(2)] == ["invalid_token"] * 2
    shop.sign_in()
    assert shop.search().status_code == 200


def test_retry_after_is_optional(shop):
    shop.arm("status", status=429, retry_after=7)
    shop.arm("status", status=429)
    assert [shop.search().headers.get("Retry-After") for _ in range(2)] == ["7", None]


def test_a_fault_strikes_its_account_and_operation_so_many_times(shop, other_shop):
    shop.arm("status", "search", status=503, times=2)
    assert (other_shop.search().status_code, shop.create_order().status_code) == (200, 201)
    assert [shop.search().status_code for _ in range(3)] == [503, 503, 200]
    assert shop.inspect("faults")[0]["struck"] == 2


def test_a_lasting_fault_ends_when_cleared(shop):
    shop.arm("status", status=503, times=None)
    assert {shop.search().status_code, shop.ask_for_token().status_code, shop.create_order().status_code} == {503}
    ok(shop.http.delete("/_sim/faults", params={"account": shop.account}))
    assert shop.search().status_code == 200


def test_a_rate_repeats_with_its_seed(shop, other_shop):
    def run(account, seed):
        account.http.delete("/_sim/faults", params={"account": account.account})
        account.arm("status", status=500, rate=0.5, seed=seed)
        return [account.search().status_code for _ in range(12)]

    first = run(shop, 1)
    assert set(first) == {200, 500}
    assert run(other_shop, 1) == first
    assert run(shop, 2) != first


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_delay_still_gives_the_true_answer(shop, when):
    capture_id = shop.sell()
    shop.arm("delay", seconds=0.05, when=when)
    started = time.monotonic()
    assert shop.refund(capture_id).status_code == 201
    assert time.monotonic() - started >= 0.05


def test_a_slow_request_commits_after_its_sender_has_gone(shop):
    capture_id = shop.sell()
    shop.arm("delay", seconds=0.05)
    with closing(HTTPConnection("127.0.0.1", shop.http.base_url.port)) as impatient:
        path = f"/v2/payments/captures/{capture_id}/refund"
        impatient.request("POST", path, headers={"Authorization": f"Bearer {shop.token}"})
    wait_until(lambda: shop.moved("refund") == ["100.00"])


def test_of_two_requests_at_once_with_one_key_one_gets_409(tmp_path):
    # Leaving the simulator ends the slow request, so the client and the pool have to outlast it.
    with connect("") as http, ThreadPoolExecutor(2) as pool, Simulator(store=tmp_path / "store") as simulator:
        http.base_url = simulator.url
        shop = Shop(http, "candles")
        capture_id = shop.sell()
        shop.arm("delay", "refund", seconds=60, times=None)
        attempts = [pool.submit(shop.refund, capture_id, key="k") for _ in range(2)]
        assert issue(next(as_completed(attempts)).result()) == (409, "PREVIOUS_REQUEST_IN_PROGRESS")
        assert shop.moved("refund") == []


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"kind": "fire"}, "kind must be one of"),
        ({"kind": "status"}, "needs status"),
        ({"kind": "status", "status": 200}, "cannot have the status 200"),
        ({"kind": "drop", "seconds": 1}, "takes no seconds"),
        ({"kind": "drop", "operation": "refunds"}, "operation:"),
        ({"kind": "declined", "operation": "refund"}, "capture_order"),
        ({"kind": "drop", "times": 0}, "times:"),
        ({"kind": "drop", "rate": 0.5}, "rate and seed"),
        ({"kind": "drop", "rate": 0.5, "seed": 1, "times": 2}, "not both"),
    ],
)
def test_a_fault_that_makes_no_sense_is_refused(shop, fault, complaint):
    response = shop.http.post("/_sim/faults", json={"account": shop.account} | fault)
    assert response.status_code == 400
    assert complaint in response.json()["error"]["message"]
    assert shop.inspect("faults") == []
