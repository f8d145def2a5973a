"""The API's manners: strict input, idempotency, lists and read tools."""

import json

import pytest
from django.test import Client

from tests.workers import work

GOOD = {"capture_id": "2GG279541U471931P", "amount": "12.50", "currency": "USD", "reason": "a private remark"}


def post(person, body, key="key"):
    return person.post("actions", body, Idempotency_Key=key)


def refund(**changes):
    return {"tool": "create_refund", "arguments": {k: v for k, v in (GOOD | changes).items() if v is not ...}}


@pytest.mark.parametrize(
    ("field", "body"),
    [
        *(("amount", refund(amount=bad)) for bad in (12.5, 12, None, ..., "0", "0.00", "-5", "1e3", "NaN", "1_000")),
        *(("amount", refund(amount=bad)) for bad in ("12.345", "1,200", "١٢", " 5", "5\n", "9" * 40, "", ["5"])),
        ("amount", refund(amount="1500.50", currency="HUF")),
        *(("currency", refund(currency=bad)) for bad in ("SAR", "usd", "", ...)),
        *(("capture_id", refund(capture_id=bad)) for bad in ("../../v1/x", "2GG279541U471931P\n", "a b", "", 7, ...)),
        ("amuont", refund(amuont="5")),
        ("note_to_payer", refund(note_to_payer="two\nlines")),
        ("note_to_payer", refund(note_to_payer="x" * 256)),
        ("reason", refund(reason="a\0b")),
        ("reason", refund(reason="\ud800")),
        ("tool", {"tool": "print_money", "arguments": {}}),
        ("tool", {"tool": "get_capture", "arguments": {"capture_id": GOOD["capture_id"]}}),
        ("arguments", {"tool": "create_refund", "arguments": []}),
        ("state", refund() | {"state": "queued"}),
    ],
)
def test_a_bad_request_names_its_field_stores_nothing_and_is_logged_without_its_body(candles, field, body):
    response = post(candles.clerk, json.dumps(body))

    assert response.status_code == 400
    assert response.json()["error"]["message"].startswith(f"{field}: ")
    assert candles.clerk.get("actions").json() == {"results": [], "next": None}
    (refusal,) = candles.log("request.refused")
    assert refusal.data == {"operation": "propose", "code": response.json()["error"]["code"]}


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b"\xff\xfe", 400),
        (b"[" * 100_000, 400),
        (b'{"tool": ' + b"9" * 5000 + b"}", 400),
        (b'{"tool": "create_refund", "arguments": {"\\ud800": 1}}', 400),
        (json.dumps(refund()).replace('"amount"', '"amount": "900", "amount"').encode(), 400),
        (b" " * 2_000_000, 413),
    ],
    ids=["cut", "list", "not utf-8", "deep", "huge number", "surrogate key", "duplicate key", "oversized"],
)
def test_a_body_that_is_not_one_plain_json_object_is_refused(candles, content, status):
    response = post(candles.clerk, content)

    assert (response.status_code, set(response.json())) == (status, {"error"})


@pytest.mark.parametrize("key", ["", "k" * 256, "é"])
def test_an_idempotency_key_is_required(candles, key):
    response = post(candles.clerk, refund(), key)

    assert response.status_code == 400
    assert "Idempotency-Key" in response.json()["error"]["message"]


def test_a_note_that_is_too_long_is_told_its_limit(candles):
    error = post(candles.clerk, refund(note_to_payer="x" * 256)).json()["error"]

    assert error["fields"] == {"note_to_payer": "This is too long. The limit is 255 characters."}


def test_a_key_names_one_request_of_one_requester(candles):
    body = refund(capture_id=candles.sale())
    first, again, changed = post(candles.clerk, body), post(candles.clerk, body), post(candles.clerk, refund())
    colleague = post(candles.manager, body)

    assert [response.status_code for response in (first, again, changed, colleague)] == [201, 200, 409, 201]
    assert first.json()["id"] == again.json()["id"] != colleague.json()["id"]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer tg_wrong", "Basic dXNlcjpwYXNz", "Bearer é"])
def test_a_bad_token_is_401(candles, header):
    response = Client().get("/api/v1/actions", headers={"Authorization": header})

    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert set(response.json()["error"]) == {"code", "message"}


def test_a_browsers_session_is_no_token(candles):
    assert candles.owner.browser().get("/api/v1/actions").status_code == 401


def test_actions_are_listed_newest_first_a_page_at_a_time(candles, monkeypatch):
    monkeypatch.setattr("approvals.api.actions.PAGE_SIZE", 2)
    capture_id = candles.sale()
    ids = [candles.clerk.refund(capture_id, amount)["id"] for amount in ("60", "61", "999", "62")]

    first = candles.owner.get("actions?state=pending_approval").json()
    second = candles.owner.get(first["next"].partition("/api/v1/")[2]).json()

    assert [action["id"] for action in first["results"] + second["results"]] == [ids[3], ids[1], ids[0]]
    assert second["next"] is None
    assert candles.owner.get("actions?state=paid").status_code == 400


def test_each_tool_is_listed_with_a_strict_schema(candles):
    tools = {tool["name"]: tool for tool in candles.clerk.get("tools").json()["results"]}

    assert {"create_refund", "get_refund", "create_order", "get_order", "pay_order", "get_capture"} < set(tools)
    assert set(tools["create_refund"]["schema"]["required"]) == {"capture_id", "amount", "currency"}
    assert not any(tool["schema"]["additionalProperties"] for tool in tools.values())


def test_read_tools_answer_from_the_mirror_and_make_no_action(candles):
    capture_id = candles.sale(payer_name="Layla Hassan")
    action = candles.clerk.refund(capture_id, "10.00")
    work()
    refund_id, calls = candles.clerk.sees(action)["paypal_id"], len(candles.paypal.requests())

    capture = candles.clerk.post("tools/get_capture", {"capture_id": capture_id}).json()
    found = candles.clerk.post("tools/get_refund", {"refund_id": refund_id}).json()
    listed = candles.clerk.post("tools/list_transactions", {"start_date": "2027-01-12"}).json()["results"]

    assert (capture["status"], capture["refundable"]) == ("PARTIALLY_REFUNDED", "240.00")
    assert capture["third_party"]["payer_name"] == "Layla Hassan"
    assert (found["capture_id"], found["amount"], found["status"]) == (capture_id, "10.00", "COMPLETED")
    assert {(row["kind"], row["id"]) for row in listed} == {("capture", capture_id), ("refund", refund_id)}
    assert candles.clerk.post("tools/list_transactions", {"end_date": "2027-01-11"}).json()["results"] == []
    assert (len(candles.paypal.requests()), len(candles.clerk.get("actions").json()["results"])) == (calls, 1)
    assert len(candles.log("tool.read")) == 4


@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [("create_refund", GOOD, 400), ("print_money", {}, 404), ("list_transactions", {"start_date": "2027-02-30"}, 400)],
)
def test_only_a_well_formed_read_runs(candles, name, arguments, status):
    assert candles.clerk.post(f"tools/{name}", arguments).status_code == status


def test_a_read_tool_waits_for_a_look_up(candles, monkeypatch):
    # The executor works while the request sleeps.
    monkeypatch.setattr("approvals.reading.sleep", lambda seconds: work())
    capture_id = candles.paypal.sell()

    found, unknown = (candles.clerk.post("tools/get_capture", {"capture_id": one}) for one in (capture_id, "0" * 17))

    assert (found.status_code, found.json()["amount"], unknown.status_code) == (200, "250.00", 404)


def test_the_schema_describes_every_route(candles, capsys):
    schema = candles.clerk.get("schema").json()

    assert {"/api/v1/actions/{action_id}/approve", "/api/v1/chat", "/api/v1/audit/export.csv"} < set(schema["paths"])
    assert "terms_hash" in schema["components"]["schemas"]["ActionDocument"]["required"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("cursor", ["junk", "", "%00", "00000000-0000-0000-0000-000000000000"])
def test_a_cursor_that_we_did_not_give_is_refused(candles, cursor):
    assert candles.clerk.get(f"actions?cursor={cursor}").status_code == 400


def test_a_read_tools_next_page_is_a_url(candles):
    sales = {candles.sale() for _ in range(3)}

    first = candles.clerk.post("tools/list_transactions", {"page_size": 2}).json()
    second = candles.clerk.get(first["next"].removeprefix("http://testserver/api/v1/")).json()

    assert ({row["id"] for row in first["results"] + second["results"]}, second["next"]) == (sales, None)


def test_one_shops_look_ups_cannot_take_all_of_the_servers_threads(candles, souq, settings, monkeypatch):
    settings.WEB_THREADS, answers = 3, {}

    def while_it_waits(seconds):
        monkeypatch.setattr("approvals.reading.sleep", lambda seconds: work())
        for cast in (candles, souq):
            answers[cast.shop.pk] = cast.clerk.post("tools/get_capture", {"capture_id": cast.paypal.sell()})

    monkeypatch.setattr("approvals.reading.sleep", while_it_waits)
    candles.clerk.post("tools/get_capture", {"capture_id": "0" * 17})

    assert (answers["candles"].status_code, answers["candles"]["Retry-After"]) == (429, "5")
    assert answers["souq"].status_code == 200
