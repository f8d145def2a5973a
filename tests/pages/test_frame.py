"""Signing in, languages, what surrounds every page, and the pages of last resort."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from config.models import Heartbeat
from merchants.jobs.scheduling import Queue
from merchants.models import User
from merchants.roles import Role
from merchants.services import add_member
from merchants.wording import Message
from paypal_gateway import phrases
from paypal_gateway.sync.freshness import Progress
from tests.factories import SETUP
from tests.pages.visitor import HTMX, Page, Visitor

PASSWORD = "a long test password"


def language_of(page):
    html = page.one("html").attributes
    return html["lang"], html["dir"]


def polls_status(visitor, page):
    return visitor.opens("status", {"seen": page.one(id="status-seen").attributes["value"]}, htmx=True)


@pytest.fixture
def user(candles):
    user = candles.clerk.member.user
    user.set_password(PASSWORD)
    user.save()
    return user


def test_signing_in_leads_back_to_the_page_that_was_wanted_and_signing_out_ends_it(user):
    client = Client()
    form = Page(client.get("/s/candles/payments", follow=True)).one("form", action="/sign-in")

    signed_in = client.post("/sign-in", form.values | {"login": user.email.upper(), "password": PASSWORD})

    assert signed_in["Location"] == "/s/candles/payments"
    assert client.get("/s/candles/payments").status_code == 200
    client.post("/sign-out")
    assert client.get("/s/candles/payments").status_code == 302


def test_a_wrong_password_keeps_the_address(user):
    page = Page(Client().post("/sign-in", {"login": user.email, "password": "wrong"}))

    assert "not correct" in page.one("main").one(role="alert").text
    assert page.one(id="login").attributes["value"] == user.email


def test_a_closed_account_is_told_so(user):
    User.objects.filter(pk=user.pk).update(is_active=False)

    page = Page(Client().post("/sign-in", {"login": user.email, "password": PASSWORD}, follow=True))

    assert page.one("h1").text == "This account is closed"


@pytest.mark.parametrize(
    ("wanted", "lands_on"),
    [("/s/candles/audit", "/s/candles/audit"), ("/s/souq/audit", "/s/candles/"), ("//a.example", "/s/candles/")],
)
def test_the_demos_sign_in_leads_only_into_that_persons_shop(user, settings, wanted, lands_on):
    settings.DEMO = True
    User.objects.filter(pk=user.pk).update(email="clerk@candles.example")

    assert Client().post("/sign-in/demo", {"email": "clerk@candles.example", "next": wanted})["Location"] == lands_on


@pytest.mark.parametrize(("header", "expected"), [("ar-EG,en;q=0.5", ("ar", "rtl")), ("fr", ("en", "ltr"))])
def test_before_sign_in_the_browser_chooses_the_language(db, header, expected):
    assert language_of(Page(Client().get("/sign-in", headers={"Accept-Language": header}))) == expected


def test_afterwards_the_shop_does_until_the_person_chooses(souq):
    visitor = Visitor(souq.clerk)
    visitor.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    page = visitor.opens("chat")
    switch = page.one("form", action="/language")
    assert (language_of(page), switch.text) == (("ar", "rtl"), "English")

    visitor.submits(switch, language="en")

    assert language_of(Visitor(souq.clerk).opens("chat")) == ("en", "ltr")
    assert visitor.submits(switch, language="fr").status == 400


def test_a_person_in_two_shops_can_switch(candles, souq, clerk):
    with souq.scope():
        add_member(shop=souq.shop, email=clerk.member.user.email, name="", role=Role.OWNER, actor=SETUP)

    link = clerk.opens("chat").one(class_="menu").one("nav").one("a")

    assert clerk.opens(link.attributes["href"]).one(class_="top-shop").text == "Souq بيئة PayPal: المحاكي المخطِّط المدمج"


def test_the_counts_follow_the_shop_and_reading_clears_the_unread_one(candles, manager):
    page = manager.opens("payments")
    assert polls_status(manager, page).status == 204

    action = candles.clerk.refund(candles.sale(), "120.00")

    news = polls_status(manager, page)
    assert [news.one(id=f"count-{name}").text for name in ("unread", "waiting", "attention")] == ["1", "1", "0"]
    listed = manager.opens("notifications")
    assert listed.one("a", href=f"/s/candles/actions/{action['id']}").text.startswith("Waiting for your approval")
    candles.clerk.refund(candles.sale(), "130.00")
    assert manager.submits(listed.one(id="mark-read").one("form")).one(id="count-unread").text == "1"


def test_the_banner_says_what_has_stopped_and_goes_when_it_is_back(clerk):
    soon = timezone.now() + timedelta(minutes=1)
    for queue in (Queue.DECIDER, Queue.PLANNER):
        Heartbeat.objects.create(queue=queue, good_until=soon)
    page = clerk.opens("chat")
    assert "Nothing is being sent to PayPal" in page.one(id="workers-stopped").text
    assert "chat" not in page.one(id="workers-stopped").text

    Heartbeat.objects.create(queue=Queue.EXECUTOR, good_until=soon)

    assert not polls_status(clerk, page).one(hx_swap_oob="innerHTML:#banners").all(id="workers-stopped")


def test_the_back_fill_shows_its_progress_or_its_problem(clerk, monkeypatch):
    def banners(problem: Message | None):
        progress = Progress(percent=40, is_done=False, as_of=None, problem=problem)
        monkeypatch.setattr("config.status.progress", lambda connection: progress)
        return clerk.opens("chat").one(id="banners")

    assert banners(None).one("progress").attributes["value"] == "40"
    assert "lacks this feature" in banners(phrases.FORBIDDEN()).text


def test_htmx_is_never_sent_the_sign_in_page(candles):
    response = Client().get("/s/candles/status", headers=HTMX)

    assert (response.status_code, response.content) == (401, b"")


def test_a_page_that_was_drawn_for_someone_else_reloads_and_does_nothing(candles, manager):
    action = candles.clerk.refund(candles.sale(), "120.00")
    fields = {"operation": "approve", "terms_hash": action["terms_hash"]}
    headers = HTMX | {"Tillguard-Member": str(candles.owner.member.pk)}

    response = manager.client.post(f"/s/candles/actions/{action['id']}", fields, headers=headers)

    assert (response["HX-Refresh"], candles.clerk.sees(action)["state"]) == ("true", "pending_approval")


def test_error_pages_speak_the_readers_language(souq):
    client = Client(enforce_csrf_checks=True)
    client.force_login(souq.owner.member.user)

    pages = [Page(client.get("/nowhere")), Page(client.post("/s/souq/audit"))]

    assert [(page.status, page.one("h1").text) for page in pages] == [
        (404, "غير موجود"),
        (403, "كانت تلك الصفحة قديمة"),
    ]


def test_a_crash_is_a_page_for_people_and_an_error_body_for_the_api(souq, monkeypatch, errors_logged):
    def crash(*given):
        raise RuntimeError

    monkeypatch.setattr("policy.views.reading.policy_of", crash)
    monkeypatch.setattr("policy.api.active_version", crash)
    client = souq.owner.browser()
    client.raise_request_exception = False

    page = Page(client.get("/s/souq/policy"))
    body = client.get("/api/v1/policy", headers={"Authorization": f"Bearer {souq.owner.token}"})

    assert (page.status, page.one("h1").text) == (500, "حدث خطأ")
    assert (body.status_code, body.json()["error"]["code"]) == (500, "server_error")
    errors_logged.clear()


@pytest.mark.parametrize(
    ("host", "status", "code"), [("testserver", 404, "not_found"), ("other.example", 400, "bad_request")]
)
def test_the_api_has_its_error_body_where_it_has_no_route(db, host, status, code):
    response = Client().get("/api/v1/actions/not-an-id", headers={"Host": host})

    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize(("query", "heading"), [("?token=ANY", "Thank you"), ("?cancelled=1", "You left the checkout")])
def test_the_buyers_page_claims_no_payment(db, query, heading):
    page = Page(Client().get(f"/checkout/return{query}"))

    assert page.one("h1").text == heading
    assert "not a receipt" in page.text
