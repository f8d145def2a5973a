"""On a demo that strangers share, no visitor can shut the others out, or leave real keys behind."""

from paypal_gateway.connections import connect
from paypal_gateway.models import Environment
from tests.factories import SETUP
from tests.pages.visitor import Visitor


def test_people_accounts_and_keys_stay_as_they_are(candles, settings):
    owner, clerk = Visitor(candles.owner), candles.clerk.member.pk
    paths = ["people", "people/safeguards", f"people/{clerk}", f"people/{clerk}/remove", f"people/{clerk}/reset-link"]
    paths += ["leave", "connection/sandbox", "connection/live", "connection/secret", "/security", "/security/password"]
    paths += ["/security/second-factor", "/security/sign-out-elsewhere"]
    form, size = owner.opens("people").one(id="invite"), len(candles.log())
    typed = {"role": "accountant", "email": "new@example.com", "password": "plum tree harbour", "name": "Another"}
    settings.DEMO, settings.PUBLIC_URL = True, "https://demo.example"

    for path in paths:
        page = owner.submits(form, to=path, **typed)
        assert (page.status, "shares this demo" in page.text) == (403, True), path
    assert len(candles.log()) == size
    assert [owner.opens(path).status for path in ("people", "connection", "connection/sandbox")] == [200, 200, 403]

    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    assert owner.opens("connection/sandbox").status == 200
    settings.DEMO_PASSCODE = "word"
    owner.client.post("/", {"passcode": "word"})
    assert "shares this demo" in owner.opens("connection/sandbox").text


def test_a_demo_whose_shops_have_left_the_simulator_waits_for_no_sample_data(
    candles, souq, settings, client, errors_logged
):
    settings.DEMO = True
    assert "sample data" in client.get("/readyz").json()["waiting_for"]
    for cast in (candles, souq):
        with cast.scope():
            keys = {"client_id": cast.shop.pk, "secret": "unused"}
            connect(shop=cast.shop, environment=Environment.SANDBOX, actor=SETUP, sync=False, **keys)

    assert "sample data" not in client.get("/readyz").json()["waiting_for"]
    errors_logged.clear()  # No worker runs here, so each answer was a 503.
