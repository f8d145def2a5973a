import re
import threading
from types import SimpleNamespace
from urllib.parse import urlsplit

from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver

from config.models import FirstRunLink
from config.starting import first_link
from merchants.models import Shop, User
from merchants.roles import Role
from merchants.selectors import memberships
from tests.cast import Person
from tests.factories import ShopFactory
from tests.pages.visitor import Page, Visitor
from tests.setup.owners import badge, form_of, practises
from tests.simulated_account import SimulatedAccount
from tests.workers import work

OWNER = {"shop_name": "Test Lamps", "name": "Test owner", "email": "owner@lamps.example", "password": "ten tall lamps"}


def new_link():
    return urlsplit(first_link.renew()).path


def signs_up(client, path="/sign-up", **typed):
    return Page(client.post(path, OWNER | typed, follow=True))


def as_visitor(client, email=OWNER["email"]):
    member = memberships(User.objects.get(email=email)).last()
    return Visitor(SimpleNamespace(member=member, browser=lambda: client))


def done(owner):
    return [step.attributes["id"].removeprefix("step-") for step in owner.opens("setup").all("li", class_="done")]


def test_the_link_works_once_and_only_the_newest(db):
    stale, link = new_link(), new_link()
    secret = link.rpartition("/")[2]
    assert secret not in FirstRunLink.objects.get().digest
    assert "prints a link" in Page(Client().get("/")).text
    for path in (stale, "/start", "/sign-up"):
        assert signs_up(Client(), path).status in {404, 405}
    assert Client().get(stale).status_code == 404

    client, other = Client(headers={"Accept-Language": "ar"}), Client()
    opened = client.get(link)
    assert (opened["Location"], opened["Referrer-Policy"]) == ("/start", "no-referrer")
    assert secret not in other.get(link, follow=True).content.decode()
    for bad in ({"password": "short"}, {"email": "bot@agents.invalid"}, {"shop_name": "\u200f"}):
        refused = signs_up(client, "/start", **bad)
        assert (refused.status, len(refused.all(class_="problem"))) == (400, 1)
    unreadable = signs_up(client, "/start", name="a\0")
    assert (unreadable.status, unreadable.response.headers["Content-Language"], User.objects.count()) == (400, "ar", 0)

    page = signs_up(client, "/start", shop_name="متجر النُّور", time_zone="Asia/Riyadh")
    shop = Shop.objects.get()
    assert (shop.slug, shop.language, shop.time_zone) == ("mtjr-alnwr", "ar", "Asia/Riyadh")
    assert page.response.request["PATH_INFO"] == "/s/mtjr-alnwr/setup"
    assert signs_up(other, "/start", email="second@lamps.example").status == 404
    assert (Client().get(link).status_code, first_link.renew(), User.objects.count()) == (404, None, 1)


def test_two_racing_uses_make_one_owner(transactional_db):
    link, barrier = new_link(), threading.Barrier(2)

    def race(number):
        client = Client()
        client.get(link)
        barrier.wait()
        statuses.append(client.post("/start", OWNER | {"email": f"owner{number}@lamps.example"}).status_code)
        connection.close()

    statuses = []
    racers = [threading.Thread(target=race, args=[number]) for number in range(2)]
    [racer.start() for racer in racers]
    [racer.join() for racer in racers]
    assert (sorted(statuses), Shop.objects.count(), User.objects.count()) == ([302, 404], 1, 1)


def test_the_checklist_follows_the_data_and_leads_until_it_is_done(db, simulator_url, errors_logged):
    client = Client()
    client.get(new_link())
    signs_up(client, "/start", time_zone="Mars/Olympus")
    owner = as_visitor(client)
    assert (done(owner), owner.member.shop.time_zone) == ([], "UTC")

    details = {"name": "Lamps & <Co>", "language": "en", "time_zone": "Europe/Berlin", "currency": "EUR"}
    presets = owner.submits(form_of(owner.opens("settings")), **details)
    assert presets.one("option", selected=True).text == "EUR"
    assert "Next: Connect PayPal" in presets.text
    amounts = form_of(owner.opens("policy/draft/presets", {"preset": "standard", "currency": "EUR"}))
    typed = {name: "50" if "free" in name else "900" for name in amounts.values if name.endswith("-EUR")}
    owner.submits(amounts, **typed)
    owner.submits(form_of(owner.opens("policy/draft/review")))
    assert "Lamps & <Co> · English · Germany (Berlin) · EUR" in owner.opens("setup").text

    assert badge(practises(owner)) == "PayPal: Simulator"
    clerk = Person(owner.member.shop, Role.CLERK)
    assert done(owner) == ["shop", "connection", "policy", "people"]
    assert client.get("/s/test-lamps/")["Location"] == "/s/test-lamps/setup"
    assert clerk.browser().get("/s/test-lamps/")["Location"] == "/s/test-lamps/chat"

    account = SimulatedAccount(simulator_url, "practice.test-lamps")
    sale = account.ledger("capture")[0]["id"]
    assert sale in owner.opens("payments").response.content.decode()
    clerk.refund(sale, "5.00", "EUR")
    work()
    assert (account.refunded(), done(owner)[-1]) == (["5.00"], "refund")
    assert client.get("/s/test-lamps/")["Location"] == "/s/test-lamps/chat"


def test_open_sign_up_for_new_and_signed_in_people(db, settings, clock):
    settings.OPEN_SIGN_UP = True
    client = Client()
    signs_up(client)
    owner = as_visitor(client)
    owner.client.post("/s/test-lamps/setup", {"do": "keep_policy"})
    assert done(owner) == ["policy"]
    assert client.post("/s/test-lamps/setup", {"do": "dismiss"}, follow=True).redirect_chain[-1][0].endswith("/chat")

    stranger = Client()
    assert signs_up(stranger, email="OWNER@lamps.example", password="another password").status == 409
    assert signs_up(stranger, email="bot@AGENTS.invalid").status == 400
    assert (Shop.objects.count(), User.objects.get().check_password(OWNER["password"])) == (1, True)

    signs_up(client)
    third = signs_up(client, shop_name="🕯️")
    assert third.response.request["PATH_INFO"] == "/s/shop/setup"
    switcher = [link.attributes["href"] for link in third.one("nav", aria_labelledby="other-shops").all("a")]
    assert [re.sub("-[0-9a-f]{4}", "-*", link) for link in switcher] == ["/s/test-lamps/", "/s/test-lamps-*/"]
    assert signs_up(client).status == 429

    statuses = [stranger.post("/sign-up", OWNER).status_code for _ in range(20)]
    assert (statuses[0], statuses[-1], Shop.objects.count()) == (409, 429, 3)


def every_path(patterns=None, prefix="/"):
    for pattern in patterns or get_resolver().url_patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from every_path(pattern.url_patterns, path) if pattern.url_patterns else ()
        else:
            yield path


def test_no_route_fails_in_a_shop_with_no_connection(db, errors_logged):
    person = Person(ShopFactory(slug="lamps"), Role.OWNER)
    browser = person.browser()
    samples = {"<slug:shop>": "lamps", "<slug:area>": "disputes", "<uuid:\\w+>": "0" * 8 + "-0000" * 3 + "-" + "0" * 12}
    samples |= {"<slug:name>": "list_transactions", "<int:\\w+>": "999999", "<[\\w:]+>": "create_refund"}
    for path in every_path():
        for placeholder, value in samples.items():
            path = re.sub(placeholder, value, path)
        if path.startswith("/api/v1/") and path != "/api/v1/schema":
            answers = [person.call(method, path.removeprefix("/api/v1/"), {}) for method in ("get", "post")]
        else:
            answers = [browser.get(path), browser.post(path)] if path.startswith("/s/") else []
        assert all(answer.status_code < 500 for answer in answers), path

    for one, links in ((person, 1), (Person(person.member.shop, Role.CLERK), 0)):
        page = Visitor(one).opens("payments").one("main")
        assert (page.one("h1").text, len(page.all("a", href="/s/lamps/connection"))) == ("Connect PayPal first", links)
    arguments = {"capture_id": "2GG279541U471931P", "amount": "1.00", "currency": "USD"}
    asked = person.post("actions", {"tool": "create_refund", "arguments": arguments}, Idempotency_Key="one")
    for answer in (asked, person.post("chat", {"message": "hello"})):
        assert (answer.status_code, answer.json()["error"]["code"]) == (409, "not_connected")
