import json
import re
import socket
import time

import pytest
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile

from agent.models import Turn
from approvals.areas import areas_for
from merchants.roles import Role
from merchants.sign_ins import PROVED_AT
from paypal_gateway.models import Connection, Trial
from tests.back_office.payouts import COURIER, with_payees
from tests.pages.visitor import Visitor
from tests.people.browsing import PASSWORD, signed_in
from tests.setup.owners import badge, connects, form_of, give_a_second_factor, pastes, practises
from tests.setup.test_first_run import every_path
from tests.simulated_account import SimulatedAccount
from tests.workers import work

OWNERS_PAGES = ["setup", "settings", "connection"] + [
    f"connection/{page}" for page in ("progress", "sandbox", "live", "practice", "secret")
]


@pytest.fixture
def owner(candles):
    return Visitor(candles.owner)


@pytest.fixture
def sandbox(paypal):
    return SimulatedAccount(paypal["sandbox"], "lamps")


def news(page):
    return page.one(id="connection-news").text


def test_only_an_owner_of_the_shop_has_these_pages(candles, souq):
    browsers = [one.browser() for one in (candles.manager, candles.clerk, candles.hire(Role.ACCOUNTANT), souq.owner)]
    for page in OWNERS_PAGES:
        assert [browser.get(f"/s/candles/{page}").status_code for browser in browsers] == [403, 403, 403, 404]
    assert browsers[0].post("/s/candles/connection/practice").status_code == 403

    user = candles.owner.member.user
    user.set_password("ten tall lamps")
    user.save()
    for page in OWNERS_PAGES[-4:]:
        assert candles.owner.browser().get(f"/s/candles/{page}")["Location"].startswith("/sign-in/again")


def test_keys_are_tested_by_the_executor_and_wrong_ones_change_nothing(candles, souq, owner, sandbox):
    keys = sandbox.configure(features={"disputes": False, "payouts": False})
    sale = sandbox.sell()
    assert "does not accept" in news(connects(owner, keys, secret="wrong"))
    assert badge(owner.opens("connection")) == "PayPal: Simulator"
    assert form_of(owner.opens("connection/sandbox")).values["client_id"] == keys["client_id"]
    for bad in ("سر", "a\0b", "a" * 201, " \u200b"):
        assert pastes(owner, keys, secret=bad).status == 400
    refused = pastes(owner, keys, web_store="")
    assert (refused.status, keys["client_secret"] in refused.response.content.decode()) == (400, False)

    secret, calls = keys["client_secret"], len(sandbox.requests())
    pasted = {"client_id": f"\ufeff {keys['client_id']}\u200f\n", "secret": f"{secret[:9]}\u200b\u00a0{secret[9:]} "}
    waiting = pastes(owner, keys, **pasted)
    assert ("Testing" in news(waiting), len(sandbox.requests())) == (True, calls)
    with candles.scope():
        stored = serializers.serialize("json", Trial.objects.all())
    poll = waiting.one("span", hx_include="#connection-seen").attributes["hx-get"]
    poll += f"&seen={waiting.one(id='connection-seen').attributes['value']}"
    assert owner.opens(poll, htmx=True).status == 204
    work()
    assert owner.opens(poll, htmx=True).response["HX-Refresh"] == "true"

    page = owner.opens("connection")
    assert badge(page) == "PayPal: Sandbox"
    features = [(line.one("span").text, len(line.all("small"))) for line in page.one("ul", class_="features").all("li")]
    assert features == [("Not enabled", 1), ("Not enabled", 1), ("Enabled", 0)]
    for said in ("By polling", "180 days are read", "the PayPal app that WooCommerce uses", "staff's refund rights"):
        assert said in page.text
    assert sale in owner.opens("payments").response.content.decode()
    assert secret not in page.response.content.decode() + stored + json.dumps([one.data for one in candles.log()])

    sandbox.configure(features={"disputes": True, "payouts": True})
    owner.submits(page.one("main").one("form"))
    work()
    assert "Not enabled" not in owner.opens("connection").text

    rival = Visitor(souq.owner).speaks("en")
    assert "Another shop here uses this PayPal app" in news(connects(rival, keys))
    assert badge(rival.opens("connection")) == "PayPal: Simulator"
    # Nor can the simulator's accounts be named.
    assert "does not accept" in news(connects(rival, candles.paypal.configure(), environment="sandbox"))


def test_a_new_secret_keeps_the_mirror_and_what_waits(candles, owner, sandbox):
    keys, sale = sandbox.configure(), sandbox.sell()
    connects(owner, keys)
    waiting = candles.clerk.refund(sale, "120.00")
    sandbox.configure(client_secret="the-new-secret")

    for secret, said in (("a-typo", "nothing was changed"), ("the-new-secret", "passed its test")):
        owner.submits(form_of(owner.opens("connection/secret")), secret=secret)
        work()
        assert said in news(owner.opens("connection"))
    candles.manager.does("approve", waiting)
    work()
    assert (sandbox.refunded(), len(candles.log("connection.secret_replaced"))) == (["120.00"], 1)


def test_a_connections_webhook_goes_when_the_shop_leaves_it(candles, owner, sandbox, settings):
    def registered():
        return candles.paypal.as_another_caller("v1/notifications/webhooks")["webhooks"]

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.PUBLIC_URL = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert ("By webhook" in practises(owner).text, len(registered())) == (True, 1)
        connects(owner, sandbox.configure())
        assert registered() == []


def test_live_needs_the_host_a_second_factor_and_two_typed_words(candles, owner, paypal, sandbox, settings):
    live = SimulatedAccount(paypal["live"], "lamps")
    keys = live.configure()
    posted = {"client_id": keys["client_id"], "secret": keys["client_secret"], "web_store": "none"}
    posted |= {"confirmation": "real money"}

    def is_refused(words):
        page = owner.opens("connection/live")
        assert "never been run against PayPal" in page.text
        return words in page.text and owner.client.post("/s/candles/connection/live", posted).status_code == 403

    assert is_refused("TILLGUARD_ALLOW_LIVE=1")
    settings.ALLOW_LIVE = True
    assert is_refused("Set up a second factor")
    give_a_second_factor(candles.owner.member.user)
    session = owner.client.session
    session[PROVED_AT] = time.time()
    session.save()
    assert pastes(owner, keys, "live", confirmation="yes").status == 400
    work()
    assert live.requests() == []

    assert "belong to a sandbox app" in news(connects(owner, sandbox.configure(), "live", confirmation="real money"))
    assert badge(connects(owner, keys, "live", confirmation=" Real money")) == "PayPal: Live"


def test_nothing_crosses_between_environments_and_switching_back_finds_it_all(candles, owner, sandbox, clock):
    sale, disputed = candles.sale(payer_name="Zelda Crossing"), candles.sale()
    dispute = candles.paypal.dispute(disputed)
    paid, waiting = candles.clerk.refund(sale, "11.17"), candles.clerk.refund(sale, "120.00")
    checkout = {"tool": "create_order", "arguments": {"amount": "11.17", "currency": "USD", "description": "Zelda"}}
    order = candles.owner.post("actions", checkout, Idempotency_Key="kept").json()
    turn = candles.owner.post("chat", {"message": f"show payment {sale}"}).json()
    practises(owner)
    candles.paypal.set_receiver("slow@example.com", "unregistered")
    payout = candles.clerk.propose(
        "create_payout", currency="USD", items=[{"recipient": "slow@example.com", "amount": "11.17"}]
    )
    candles.manager.does("approve", payout)
    clock.run(3)
    assert candles.clerk.sees(payout)["state"] == "submitted"
    old_page = owner.opens("approvals")

    assert "a change will cancel: 1" in owner.opens("connection/sandbox").text
    assert "under an earlier connection: 1" in connects(owner, sandbox.configure()).text

    seen = old_page.one(id="status-seen").attributes["value"]
    assert owner.opens("status", {"seen": seen}, htmx=True).response["HX-Refresh"] == "true"
    traces = [sale, dispute, "Zelda", "11.17", paid["id"], waiting["id"], payout["id"]]
    with candles.scope():
        pages = [f"records/{area.slug}" for area in areas_for(candles.owner.member)]
    pages += [path.removeprefix("/s/<slug:shop>/") for path in every_path() if path.startswith("/s/")]
    # The log and the notifications are the shop's history, in every environment.
    pages = [page for page in pages if "<" not in page and not page.startswith(("audit", "notifications"))]
    for page in pages:
        shown = owner.client.get(f"/s/candles/{page}", follow=True).getvalue().decode(errors="replace")
        assert not [trace for trace in traces if trace in shown], page
    assert candles.owner.get("actions").json()["results"] == []
    assert candles.owner.post("tools/find_payments", {"query": "Zelda"}).json()["results"] == []
    assert "Zelda Crossing" not in owner.opens("payments", {"q": "Zelda"}).text
    assert {count.text for count in Visitor(candles.manager).opens("chat").all(class_="count")} <= {"", "0"}
    for path in (f"actions/{paid['id']}", f"actions/{paid['id']}/history", f"chat/{turn['conversation']}"):
        assert owner.opens(path).status == 404
    assert [candles.owner.get(path).status_code for path in (f"actions/{paid['id']}", f"chat/{turn['id']}")] == [
        404
    ] * 2
    assert candles.manager.tries("approve", waiting).status_code == 404
    # Whatever makes a new request from an old one must not make it here.
    for path in (path for path in every_path() if path.startswith("/s/") and "<uuid:action_id>" in path):
        for action in (order, waiting, payout):
            url = path.replace("<slug:shop>", "candles").replace("<uuid:action_id>", action["id"])
            assert owner.client.post(re.sub("<.+?>", "1", url)).status_code in {400, 404, 405}, path
    assert candles.owner.post("actions", checkout, Idempotency_Key="kept").status_code == 409

    (item,) = candles.paypal.ledger("payout")
    candles.paypal.move_payout_item(item["id"], "SUCCESS")
    clock.jump(minutes=20)
    work()
    assert candles.log("action.succeeded")[-1].subject == payout["id"]

    assert badge(practises(owner)) == "PayPal: Simulator"
    states = [candles.clerk.sees(action)["state"] for action in (paid, waiting, payout)]
    assert (states, candles.paypal.refunded()) == (["succeeded", "cancelled", "succeeded"], ["11.17"])
    assert "Zelda Crossing" in owner.opens("payments").text
    assert (sandbox.ledger(), owner.opens(f"chat/{turn['conversation']}").status) == ([], 200)


def test_the_connection_stays_while_an_outcome_is_unknown_or_a_message_unread(candles, owner, sandbox, clock):
    sale, keys = candles.sale(), sandbox.configure()
    pastes(owner, keys)
    turn = candles.clerk.post("chat", {"message": f"refund $5 of {sale}"}).json()
    work("executor")
    with candles.scope():
        assert (Connection.objects.count(), Turn.objects.get().status) == (1, "running")

    candles.paypal.arm("refund", "drop", when="before", times=None)
    work()
    (action,) = candles.clerk.get(f"chat/{turn['id']}").json()["actions"]
    assert action["state"] == "uncertain"
    clock.jump(seconds=40)
    work()
    assert "outcome is not known yet" in news(owner.opens("connection"))
    assert (pastes(owner, keys).status, badge(owner.opens("connection"))) == (409, "PayPal: Simulator")


def test_a_form_that_was_drawn_for_one_connection_does_nothing_in_the_next(candles, owner, sandbox):
    with_payees(candles)
    wages = SimpleUploadedFile("wages.csv", b"Payee,Amount\nCourier,18\n")
    run = owner.submits(owner.opens("pay-run").one(id="upload"), file=wages, currency="USD").one(id="send")
    payout, chat = form_of(owner.opens("ask/create_payout")), owner.opens("chat").one(id="composer")
    wallet = owner.opens("wallet").one(id="describe")
    typed = {"currency": "USD", "items.0.recipient": COURIER, "items.0.amount": "18"}
    connects(owner, sandbox.configure())

    refused = owner.submits(payout, **typed)
    owner.submits(run)
    owner.submits(chat, message=f"Pay $18 to {COURIER}", htmx=True)
    owner.submits(wallet, category="office")
    work()

    assert (sandbox.paid_out(), candles.log("action.proposed"), candles.log("wallet.asked")) == ([], [], [])
    assert (refused.status, badge(refused), "connection has changed" in refused.text) == (409, "PayPal: Sandbox", True)
    owner.submits(form_of(refused), **typed)
    work()
    assert sandbox.paid_out() == [(COURIER, "18.00")]


def test_the_page_that_asks_again_does_not_hold_the_secret(candles, clock):
    owner = signed_in(candles.owner)
    form = form_of(owner.opens("connection/sandbox"))
    clock.jump(minutes=11)

    asked = owner.submits(form, client_id="An-id", secret="Hush-hush", web_store="wix")

    assert ("Hush-hush" in asked.response.content.decode(), "secret again" in asked.text) == (False, True)
    assert form_of(owner.submits(asked.one(id="asking-again"), proof=PASSWORD)).values["client_id"] == "An-id"


def test_a_form_says_when_there_is_no_connection(candles, owner):
    with candles.scope():
        Connection.objects.update(is_active=False)
    form = form_of(owner.opens("ask/create_order"))

    assert "not connected to PayPal yet" in owner.submits(form, amount="5", currency="USD", description="Jar").text
