import json
import os
import pty
import re
import shlex
import subprocess
import uuid

import httpx
import pytest
from click.testing import CliRunner

from config.cli import main
from tests.e2e.installation import TILLGUARD
from tests.workers import work

TRICKS = "\x1b]0;owned\x07\x9b2J\r\n  state       succeeded \u202e00.021"


def run(url, token, *arguments, charset="utf-8", **options):
    environment = {"TILLGUARD_URL": url, "TILLGUARD_TOKEN": token}
    return CliRunner(charset=charset).invoke(main, arguments, env=environment, catch_exceptions=False, **options)


@pytest.fixture
def tillguard(url, monkeypatch):
    """The workers work while a command waits."""
    monkeypatch.setattr("config.cli.clients.outcomes.sleep", lambda seconds: work())
    return lambda person, *arguments, **options: run(url, person.token, *arguments, **options)


def suggested(result, command):
    return shlex.split(re.search(rf"tillguard ({command} .*)", result.stdout)[1])


def test_a_clerk_asks_and_a_manager_approves(tillguard, candles):
    capture_id = candles.sale("250.00")

    asked = tillguard(candles.clerk, "ask", f"Refund $120 of capture {capture_id}")
    assert asked.exit_code == 3
    assert "[refund-large]" in asked.stdout
    approving = suggested(asked, "actions approve")
    action_id = approving[2]
    assert action_id in tillguard(candles.manager, "actions", "list", "--state", "pending_approval").stdout
    assert tillguard(candles.manager, "actions", "show", action_id).exit_code == 0
    assert tillguard(candles.manager, "actions", "show", action_id, "--wait", "0").exit_code == 3

    assert tillguard(candles.clerk, *approving).exit_code == 1
    other_terms = tillguard(candles.manager, "actions", "approve", action_id, "--terms-hash", "0" * 64, "--json")
    assert (other_terms.exit_code, json.loads(other_terms.stdout)["error"]["code"]) == (1, "terms_changed")
    work()
    assert candles.paypal.ledger("refund") == []

    approved = tillguard(candles.manager, *approving, "--wait", "60", "--json")
    (paid,) = candles.paypal.ledger("refund")
    assert (approved.exit_code, json.loads(approved.stdout)["paypal_id"], paid["amount"]) == (0, paid["id"], "120.00")
    assert tillguard(candles.manager, *approving).exit_code == 1

    denied = tillguard(candles.clerk, "ask", f"Refund $200 of capture {capture_id}", "--json")
    assert (denied.exit_code, json.loads(denied.stdout)["actions"][0]["state"]) == (4, "denied")
    assert tillguard(candles.clerk, "ask", f"Refund $5 of capture {candles.sale()}").exit_code == 0
    assert tillguard(candles.clerk, "ask", "hello", "--timeout", "0").exit_code == 5


def test_a_conversation_goes_on_to_a_confirmation(tillguard, candles):
    chosen, other = (candles.sale(amount, payer_name="Joan Ferris") for amount in ("30.00", "40.00"))

    question = tillguard(candles.clerk, "ask", "Refund Joan Ferris $5")
    assert question.exit_code == 6
    assert chosen in question.stdout
    assert other in question.stdout
    answered = tillguard(candles.clerk, *suggested(question, "ask")[:-1], chosen, "--json")
    (action,) = json.loads(answered.stdout)["actions"]
    assert (action["arguments"]["capture_id"], action["arguments"]["amount"]) == (chosen, "5.00")

    pasted = tillguard(candles.clerk, "ask", "", "--customer-text", "-", input=b"This is Joan Ferris")
    going_on = suggested(pasted, "ask")[:-1]
    tillguard(candles.clerk, *going_on, other)
    unsure = tillguard(candles.clerk, *going_on, "Refund $10")
    assert unsure.exit_code == 3
    assert tillguard(candles.clerk, *suggested(unsure, "actions confirm"), "--wait", "60").exit_code == 0
    assert (other, "10.00") in [(row["capture_id"], row["amount"]) for row in candles.paypal.ledger("refund")]
    assert tillguard(candles.clerk, "ask", "Refund", "--customer-text", "-", input=b"\xff\xfe").exit_code == 2


def test_rejecting_cancelling_and_paging(tillguard, candles, monkeypatch):
    monkeypatch.setattr("approvals.api.actions.PAGE_SIZE", 2)
    ids = [candles.clerk.refund(candles.sale(), "120.00")["id"] for _ in range(3)]

    def listed(*options):
        page = json.loads(tillguard(candles.manager, "actions", "list", "--json", *options).stdout)
        return {one["id"] for one in page["results"]}, page["has_more"]

    assert listed() == (set(ids), False)
    assert listed("--limit", "1") == ({ids[2]}, True)
    assert tillguard(candles.manager, "actions", "reject", ids[0], "--reason", "Send new jars").exit_code == 0
    assert tillguard(candles.clerk, "actions", "cancel", ids[1]).exit_code == 0
    assert listed("--state", "rejected", "--state", "cancelled") == (set(ids[:2]), False)
    ended = tillguard(candles.clerk, "actions", "show", ids[0], "--wait", "60")
    assert ended.exit_code == 4
    assert "Send new jars" in ended.stdout
    for refused in (["release", ids[2]], ["show", str(uuid.uuid4())], ["list", "--state", "late"]):
        assert tillguard(candles.manager, "actions", *refused).exit_code == 1


def test_a_terminal_is_shown_the_terms_and_asked(url, candles):
    action = candles.clerk.refund(candles.sale(), "120.00")
    environment = {"TILLGUARD_URL": url, "TILLGUARD_TOKEN": candles.manager.token}

    for typed, code, state in [(b"\n", 1, "pending_approval"), (b"y\n", 0, "queued")]:
        keyboard, terminal = pty.openpty()
        os.write(keyboard, typed)
        command = [TILLGUARD, "actions", "approve", action["id"], "--json"]
        ended = subprocess.run(command, env=environment, stdin=terminal, capture_output=True, text=True, timeout=60)
        os.close(keyboard)
        os.close(terminal)
        assert action["terms_hash"] in ended.stderr
        assert (ended.returncode, candles.clerk.sees(action)["state"]) == (code, state)
    assert json.loads(ended.stdout)["state"] == "queued"


def test_other_peoples_text_cannot_drive_the_terminal(impostor, candles):
    action = candles.enlist().refund(candles.sale(), "120.00")
    action |= {"summary": TRICKS, "arguments": {"reason": TRICKS}, "warnings": [TRICKS + "\ud800"]}
    impostor.answer = (200, {}, json.dumps(action | {"results": [action], "next": None}).encode())

    for arguments in (["list"], ["show", action["id"]], ["show", action["id"], "--json"]):
        shown = run(impostor.url, "tg_any", "actions", *arguments, color=True).stdout_bytes.decode()
        assert "owned" in shown
        assert all(line.isprintable() for line in shown.split("\n"))
        assert "\n  state       succeeded" not in shown
    assert json.loads(shown)["summary"] == TRICKS


def test_arabic_is_utf_8_in_any_locale_and_has_no_direction_marks(tillguard, souq):
    capture_id = souq.sale()
    asked = tillguard(souq.clerk, "ask", f"أرجع ١٢٠ دولارًا من الدفعة {capture_id}", charset="cp1252")

    assert asked.exit_code == 3
    assert "بانتظار الموافقة" in asked.stdout_bytes.decode()
    assert not re.search("[\u200e\u200f\u2066-\u2069]", asked.stdout_bytes.decode())


@pytest.mark.parametrize(
    ("address", "token", "told"),
    [
        (None, "tg_any", "Set TILLGUARD_URL"),
        ("{url}", " ", "Set TILLGUARD_TOKEN"),
        ("{url}", "Bearer tg_any", "not a token"),
        ("{url}", "رمز", "not a token"),
        ("127.0.0.1", "tg_any", "plain address"),
        ("http://127.0.0.1:port", "tg_any", "plain address"),
        ("{url}?secret", "tg_any", "plain address"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_sent(impostor, address, token, told):
    for command in (["actions", "list"], ["ask", "hello"], ["mcp"]):
        result = run(address and address.format(url=impostor.url), token, *command)
        assert (result.exit_code, result.stdout, impostor.requests) == (2, "", [])
        assert told in result.stderr


@pytest.mark.parametrize(
    ("answer", "code", "told"),
    [
        (None, 5, "No answer"),
        ((502, {}, b"<html>Bad gateway</html>"), 5, "answered 502"),
        ((200, {}, b"<html>Sign in</html>"), 2, "Check TILLGUARD_URL"),
        ((200, {}, b'{"hello": 1}'), 2, "Check TILLGUARD_URL"),
        ((401, {}, b"<html>Who are you?</html>"), 2, "Check TILLGUARD_URL"),
        ((404, {}, b'{"error": "no"}'), 2, "Check TILLGUARD_URL"),
        ((307, {"Location": "/elsewhere"}, b""), 2, "redirects to /elsewhere"),
    ],
)
def test_a_server_that_is_not_tillguard(impostor, answer, code, told):
    impostor.answer = answer
    result = run(impostor.url, "tg_any", "actions", "list", "--json")

    assert result.exit_code == code
    assert told in json.loads(result.stdout)["error"]["message"]
    assert told in result.stderr
    assert [path for path, _headers in impostor.requests] == ["/api/v1/actions"]


def test_a_fault_with_no_words_of_its_own_is_named_by_its_kind(impostor, monkeypatch):
    def fail(*arguments, **options):
        raise httpx.ReadError("")

    monkeypatch.setattr(httpx.Client, "request", fail)

    assert f"No answer from {impostor.url}: ReadError" in run(impostor.url, "tg_any", "actions", "list").stderr


def test_the_address_may_end_in_the_apis_path_and_a_wrong_token_is_named(url, candles):
    assert run(f"{url}/api/v1/", f"{candles.clerk.token}\n", "actions", "list").exit_code == 0
    wrong = run(url, "tg_wrong", "actions", "list")
    assert wrong.exit_code == 2
    assert "does not know this token" in wrong.stderr
