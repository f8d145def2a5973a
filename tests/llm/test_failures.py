import gzip
import itertools
import json
import socket
import threading
import time
from datetime import timedelta

import pytest

from agent.llm.errors import Declined, Filtered, Garbled, Misconfigured, ModelError, TimedOut, Unreachable
from agent.llm.messages import Dialect
from agent.llm.transport import address
from tests.llm.helpers import completion, endpoint, error, plan
from tests.scripted_model import ScriptedModel, Sent, fails, says


def failure(client):
    with pytest.raises(ModelError) as caught:
        plan(client)
    return caught.value


def test_each_failure_is_typed_asked_once_and_free_of_the_endpoints_words(model):
    cases = [
        (400, error("SECRET", code="content_filter"), Filtered),
        (400, [error("SECRET", innererror={"code": "ResponsibleAIPolicyViolation"})], Filtered),
        (400, error("'max_tokens' is too large for the context length: SECRET"), Declined),
        (400, error("Unsupported keyword in tools[0].function.parameters"), Declined),
        (422, {"detail": [{"msg": "Too long", "input": "SECRET does not support tools"}]}, Declined),
        (400, error("SECRET", code="tool_use_failed"), Garbled),
        (500, error("Failed to parse tool call arguments as JSON: SECRET"), Garbled),
        (400, [error("API key not valid: SECRET")], Misconfigured),
        (401, error("SECRET"), Misconfigured),
        (404, "<html>SECRET</html>", Misconfigured),
        (429, error("SECRET", code="insufficient_quota"), Misconfigured),
        (429, error("SECRET"), Unreachable),
        (408, b"\xff\x00", Unreachable),
        (502, "<html>SECRET</html>", Unreachable),
        (503, "[" * 100_000, Unreachable),
        (503, '{"error": 1, "error": 2}', Unreachable),
        (200, "<html>SECRET</html>", Unreachable),
        (200, {"hello": "SECRET"}, Unreachable),
        (200, error("SECRET", code=502), Unreachable),
        (200, error("SECRET", code=402), Misconfigured),
    ]
    client = endpoint(model)
    for status, body, kind in cases:
        model.script(fails(status, body))
        caught = failure(client)
        assert type(caught) is kind, body
        assert "secret" not in str(caught).lower()
    assert (len(model.requests), client.dialect) == (len(cases), Dialect())


def test_retry_after_is_read_in_each_form(model, clock):
    for headers, seconds in [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "7", "retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "Tue, 12 Jan 2027 16:00:00 GMT"}, 0),
        ({"Retry-After": "9" * 400}, 86400),
        ({"Retry-After": "nan"}, 0),
        ({"Retry-After": "-5"}, 0),
    ]:
        model.script(fails(429, headers=headers))
        assert failure(endpoint(model)).retry_after == timedelta(seconds=seconds), headers
    model.script(fails(503, headers={"Retry-After": "Tue, 12 Jan 2027 18:00:00 GMT"}))
    assert timedelta(minutes=50) < failure(endpoint(model)).retry_after <= timedelta(hours=1)


def test_the_timeout_covers_silence_a_dripping_body_and_asking_again():
    def drip():
        while True:
            time.sleep(0.02)
            yield b" "

    def after(wait, answer):
        return lambda _request: (wait(), answer)[1]

    over = threading.Event()
    slow_refusal = after(lambda: time.sleep(0.15), fails(400, error("Unsupported value: 'temperature'")))
    for answers in (
        [after(over.wait, says("Late"))],
        [Sent(200, drip())],
        [slow_refusal, after(lambda: time.sleep(0.15), says("Late"))],
    ):
        with ScriptedModel() as model:
            model.script(*answers)
            assert type(failure(endpoint(model, timeout=0.25))) is TimedOut
    over.set()


def test_a_body_is_bounded_and_must_arrive_whole(model):
    hello = json.dumps(completion(content="Hello")).encode()
    zipped = {"Content-Encoding": "gzip"}
    model.script(fails(200, gzip.compress(hello), zipped))
    assert plan(endpoint(model)).text == "Hello"
    for answer, kind in [
        (Sent(200, itertools.repeat(b" " * 65536)), Garbled),
        (fails(200, gzip.compress(b" " * 2_000_000 + hello), zipped), Garbled),
        (fails(200, hello, zipped), Unreachable),
        (fails(200, hello, {"Content-Length": 9999}), Unreachable),
    ]:
        model.script(answer)
        assert type(failure(endpoint(model))) is kind


def test_a_request_goes_only_where_it_was_sent_with_only_the_key_it_was_given(model, monkeypatch):
    with ScriptedModel() as elsewhere:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient")
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        model.script(says("Hello"), says("Hello"), fails(307, headers={"Location": elsewhere.url}))

        plan(endpoint(model))
        plan(endpoint(model, api_key="ours\n", base_url=f"{model.url}/?api-version=1"))
        assert type(failure(endpoint(model))) is Misconfigured

        assert [headers["Authorization"] for headers in model.headers] == [None, "Bearer ours", None]
        assert not any("ambient" in str(headers) for headers in model.headers)
        assert model.requests[1]["path"] == "/v1/chat/completions?api-version=1"
        assert elsewhere.requests == []
        assert address("") == "https://api.openai.com/v1"


def test_bad_settings_and_a_closed_port(model):
    for setting in ({"base_url": model.url.removeprefix("http://")}, {"api_key": "مفتاح"}, {"api_key": "a\nb"}):
        assert type(failure(endpoint(model, **setting))) is Misconfigured
    assert model.requests == []
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert type(failure(endpoint(model, base_url=f"http://127.0.0.1:{closed.getsockname()[1]}"))) is Unreachable
