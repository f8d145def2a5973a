"""What every request meets before its view."""

import json
import logging
import os
import subprocess
import sys

import pytest
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from config.hardening import rates
from config.hardening.screening import without_a_codec
from config.logs import JsonLines
from merchants.tokens import create_token
from tests.factories import SETUP
from tests.workers import work

FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def fresh_process(monkeypatch):
    def start():
        monkeypatch.setattr(rates, "limiter", rates.Limiter())
        monkeypatch.setattr("config.hardening.public_demo.limiter", rates.limiter)
        return rates.limiter

    start()
    return start


def test_a_fault_tells_neither_the_caller_nor_the_log_what_was_typed_and_every_answer_has_the_headers(
    candles, monkeypatch, caplog, errors_logged
):
    def fail(*args, **kwargs):
        raise ValueError("Samira's card")

    monkeypatch.setattr("approvals.api.tools.read_or_look_up", fail)
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {candles.clerk.token}"})
    paths = ["/sign-in", "/static/mark.svg", "/nothing", "/api/v1/me", "/healthz?%ff", "/api/v1/tools/Samira"]

    answers = [client.get("/", headers={"Host": "other.example"}), *map(client.get, paths)]

    assert [one.status_code for one in answers] == [400, 200, 200, 404, 200, 400, 500]
    for one in answers:
        assert "default-src 'self'" in one["Content-Security-Policy"]
        assert "unsafe-" not in one["Content-Security-Policy"]
        assert (one["X-Content-Type-Options"], one["X-Frame-Options"]) == ("nosniff", "DENY")
    (line,) = (JsonLines().format(record) for record in caplog.records if record.levelno == logging.ERROR)
    logged = json.loads(line)
    assert (logged["request_id"], logged["route"]) == (answers[-1]["X-Request-Id"], "api/v1/tools/<slug:name>")
    assert logged["error"]["type"] == "builtins.ValueError"
    assert "Samira" not in line + answers[-1].content.decode()
    errors_logged.clear()


@pytest.mark.parametrize(
    ("logger", "said", "kept"),
    [
        ("urllib3.connection", "Failed to parse headers (url=/botSECRET)", "See library.py, line 7."),
        ("py.warnings", "UserWarning: SECRET is no date", "See library.py, line 7."),
        ("_granian.utils", 'Raised\n  File "a.py", line 3\nValueError: SECRET', 'Raised File "a.py", line 3'),
        ("django-q", "Failed a task - SECRET", "Failed a task"),
        ("merchants.mail", "The mail server answered 550.", "The mail server answered 550."),
    ],
)
def test_the_log_repeats_no_value_that_a_library_quotes(logger, said, kept):
    record = logging.LogRecord(logger, logging.WARNING, "library.py", 7, said, None, None)

    assert json.loads(JsonLines().format(record))["message"] == kept


def test_a_post_from_another_site_is_refused_even_with_a_good_token(candles):
    def posts(**headers):
        return candles.clerk.post("tools/list_orders", {}, **headers).status_code

    foreign = [{"Origin": "https://other.example"}, {"Origin": "null"}, {"Sec_Fetch_Site": "cross-site"}]

    assert [posts(**headers) for headers in foreign] == [403] * 3
    assert [posts(), posts(Origin="http://testserver")] == [200, 200]


def test_what_is_too_large_too_deep_or_not_text_is_refused(candles):
    browser = candles.clerk.browser()

    def problem(body):
        answer = candles.clerk.post("tools/find_payments", body)
        return answer.status_code, answer.json()["error"]["message"]

    assert problem(json.dumps({"query": "x" * 1024**2})) == (413, "This is larger than 1 MB, so nothing was done.")
    assert {problem("[" * depth + "]" * depth) for depth in (21, 100_000)} == {
        (400, "The JSON is nested more than 20 levels deep.")
    }
    for value in (b'"\xff"', rb'"\ud800"', rb'"\u0000"', b"9" * 5000, b"1e999", b"NaN"):
        assert problem(b'{"query": ' + value + b"}")[0] == 400
    for text in ("%00", "%ff", "%ed%a0%80"):
        assert browser.get(f"/s/candles/payments?q={text}").status_code == 400
        assert browser.post("/s/candles/chat", f"message=a{text}", FORM).status_code == 400
    assert browser.get("/s/candles/records/payees/%00").status_code == 400
    assert browser.post("/s/candles/chat", "message=" + "x" * 1024**2, FORM).status_code == 413
    assert browser.post("/s/candles/chat", {"message": "x" * 1024**2}).status_code == 413
    assert [Client().post("/sign-in", {"login": text}).status_code for text in ("a", "a\0")] == [200, 400]
    assert Client().get("/sign-in", headers={"Cookie": r'sessionid="\000aaaaaaaaaaaa"'}).status_code == 400


def test_a_caller_cannot_choose_the_codec_that_reads_its_request():
    for named in ("charset=hex", "CHARSET=utf-7", "x*=none''%41", "boundary*=hex''%41"):
        assert without_a_codec(f"text/plain; {named}") == "text/plain"
        assert without_a_codec(f'multipart/form-data;{named};boundary="a b"') == 'multipart/form-data; boundary="a b"'


def test_one_callers_excess_holds_across_tokens_and_processes_and_touches_nobody_else(
    candles, settings, clock, fresh_process
):
    settings.RATE_LIMIT, settings.PROXY_HEADER = 3, "X-Forwarded-For"
    clerk = candles.clerk

    def stranger(forwarded):
        return Client().get("/api/v1/me", headers={"X-Forwarded-For": forwarded}).status_code

    assert [stranger(f"192.0.2.{forged}, 198.51.100.1") for forged in range(4)] == [401, 401, 401, 429]
    assert stranger("198.51.100.2") == 401
    assert [clerk.get("me", X_Forwarded_For="198.51.100.1").status_code for _ in range(2)] == [200, 200]
    fresh_process()
    with candles.scope():
        clerk.token = create_token(member=clerk.member, actor=SETUP)
    last, refused = clerk.get("me"), clerk.get("me")
    assert (last.status_code, refused.status_code, refused.json()["error"]["code"]) == (200, 429, "rate_limited")
    assert candles.manager.get("me").status_code == clerk.browser().get("/s/candles/more").status_code == 200
    assert {Client().get("/healthz").status_code for _ in range(5)} == {200}
    clock.jump(seconds=int(refused["Retry-After"]))
    assert clerk.get("me").status_code == 200
    settings.PROXY_HEADER = ""
    assert [stranger(f"192.0.2.{forged}") for forged in range(4)] == [401, 401, 401, 429]


def test_processes_that_take_an_allowance_in_shares_never_pass_it_and_seldom_write(db, django_assert_max_num_queries):
    processes = [rates.Limiter() for _ in range(3)]

    with django_assert_max_num_queries(35):
        waits = [one.seconds_to_wait("caller", limit=610) for _ in range(300) for one in processes]

    assert waits.count(0) == 610


def test_a_public_demo_asks_for_its_passcode_and_stops_changes_at_its_cap(candles, settings, fresh_process):
    settings.DEMO, settings.DEMO_PASSCODE, settings.DEMO_DAILY_CAP = True, "كلمة", 2
    visitor, guesser = candles.clerk.browser(), Client(REMOTE_ADDR="192.0.2.1")

    assert [guesser.post("/", {"passcode": "guess"}).status_code for _ in range(6)] == [403] * 5 + [429]
    assert [guesser.post("/api/v1/chat").status_code for _ in range(3)] == [401] * 3
    assert (visitor.get("/s/candles/more").status_code, visitor.get("/healthz").status_code) == (403, 200)
    assert visitor.post("/", {"passcode": " كلمة "}).status_code == 302
    assert [candles.clerk.post("chat", {"message": "Hello"}).status_code for _ in range(3)] == [202, 202, 429]
    assert visitor.get("/s/candles/more").status_code == 200


def test_metrics_need_their_token_and_show_the_queue_the_states_and_paypals_errors(candles, settings, clock):
    def read():
        text = Client().get("/metrics", headers={"Authorization": "Bearer s3cret"}).content.decode()
        families = text_string_to_metric_families(text)
        return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}

    assert Client().get("/metrics").status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    assert Client().get("/metrics", headers={"Authorization": f"Bearer {candles.owner.token}"}).status_code == 401
    candles.clerk.refund(candles.sale(), "5.00")
    clock.jump(seconds=30)

    waiting = read()
    candles.paypal.arm("refund", "drop")
    work()

    assert 30 <= waiting["tillguard_queue_age_seconds", "executor"] < 60
    assert (waiting["tillguard_actions", "queued"], waiting["tillguard_model_tokens_total",]) == (1, 0)
    assert read()["tillguard_paypal_errors_total", "none"] == 1


def test_djangos_deployment_checks_are_clean_behind_https(tmp_path):
    environment = os.environ | {"TILLGUARD_DATA_DIR": str(tmp_path), "TILLGUARD_PUBLIC_URL": "https://till.example"}
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "DEBUG"]

    checked = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert checked.returncode == 0, checked.stderr
