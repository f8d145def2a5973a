import pytest

from paypal_gateway.client import PayPal, Request
from paypal_gateway.models import Environment, HeldDelivery, Payment
from paypal_gateway.sync.scheduling import resume_all
from paypal_gateway.webhooks.addresses import can_deliver_to
from paypal_gateway.webhooks.registration import webhook_url
from tests.paypal_gateway.support import calls, poll, received, reconnect, rows, start_sync, statuses
from tests.workers import as_role, work

WEBHOOKS = "/v1/notifications/webhooks"


def in_dashboard(cast, method, path="", body=None):
    with as_role("executor"):
        return PayPal(cast.connection).send(Request(method=method, path=WEBHOOKS + path, body=body))


def registered(cast):
    return {hook["id"]: hook["url"] for hook in in_dashboard(cast, "GET")["webhooks"]}


def ours(cast):
    with cast.scope():
        cast.connection.refresh_from_db()
    return {cast.connection.webhook_id: webhook_url(cast.connection)}


def add_webhook(cast, url, name="*"):
    return in_dashboard(cast, "POST", body={"url": url, "event_types": [{"name": name}]})


@pytest.mark.parametrize(
    ("url", "by_paypal", "by_the_simulator"),
    [
        ("https://shop.example/x", True, False),
        ("https://shop.example:443/x", True, False),
        ("https://shop.example:8443/x", False, False),
        ("http://shop.example/x", False, False),
        ("https://192.168.1.20/x", False, False),
        ("https://till.local/x", False, False),
        ("https://localhost/x", False, True),
        ("http://127.0.0.1:8000/x", False, True),
    ],
)
def test_who_can_reach_an_address(url, by_paypal, by_the_simulator):
    reached = [can_deliver_to(url, environment=one) for one in (Environment.SANDBOX, Environment.SIMULATOR)]
    assert reached == [by_paypal, by_the_simulator]


def test_the_webhook_follows_the_public_address_and_goes_when_there_is_none(hooked, settings):
    first = ours(hooked)
    assert registered(hooked) == first
    settings.PUBLIC_URL += "/moved"
    for _ in range(2):
        resume_all()
        work()
    assert registered(hooked) == ours(hooked) != first
    assert (ours(hooked).keys(), len(calls(hooked, "update_webhook"))) == (first.keys(), 1)

    settings.PUBLIC_URL = "https://shop.example"
    resume_all()
    work()
    assert (registered(hooked), list(ours(hooked))) == ({}, [""])


def test_a_new_connection_takes_over_the_old_ones_webhook_and_no_other(hooked, live_server):
    stores = add_webhook(hooked, f"{live_server.url}/the-web-store")
    reconnect(hooked)
    work()
    assert registered(hooked) == ours(hooked) | {stores["id"]: stores["url"]}


def test_a_webhook_made_by_hand_is_adopted_and_widened(candles, settings, live_server):
    settings.PUBLIC_URL = live_server.url
    made = add_webhook(candles, webhook_url(candles.connection), "PAYMENT.SALE.COMPLETED")
    start_sync(candles)
    assert candles.connection.webhook_id == made["id"]
    assert in_dashboard(candles, "GET", f"/{made['id']}")["event_types"] == [{"name": "*"}]


def test_a_delivery_that_arrives_before_the_webhooks_id_is_stored_waits_for_it(hooked, clock):
    in_dashboard(hooked, "DELETE", f"/{hooked.connection.webhook_id}")
    hooked.paypal.arm("create_webhook", "drop", when="after")
    reconnect(hooked)
    work()
    hooked.paypal.arm("*", "webhook_early")
    sale = hooked.paypal.sell()
    assert (len(rows(hooked, HeldDelivery)), received(hooked)) == (1, [])

    poll(clock, seconds=2)
    assert [entry["paypal_id"] for entry in received(hooked)] == [sale]
    assert (registered(hooked), rows(hooked, HeldDelivery)) == (ours(hooked), [])


def test_an_app_with_no_room_for_a_webhook_is_polled(candles, settings, live_server, clock):
    settings.PUBLIC_URL = live_server.url
    for number in range(10):
        add_webhook(candles, f"{live_server.url}/other/{number}", "PAYMENT.SALE.COMPLETED")
    start_sync(candles)
    sale = candles.paypal.sell()
    poll(clock)
    assert (candles.connection.webhook_id, list(statuses(candles, Payment))) == ("", [sale])
