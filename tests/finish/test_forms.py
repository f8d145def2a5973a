"""A lost connection or an expired sign-in loses no text and sends nothing twice."""

from playwright.sync_api import expect

from merchants.models.agents import Team
from merchants.roles import Role
from tests.e2e.browser import chromium
from tests.finish.browsing import become, session_of, tab
from tests.pages.conftest import look_ups_are_instant  # noqa: F401

NEW_TEAM = "/s/candles/agents/teams/new"


def lose_the_answer(route):
    if route.request.method != "POST":
        return route.fallback()
    route.fetch(max_redirects=0)
    # Playwright has put the answer's cookies in the jar, which a lost answer would not.
    route.request.frame.page.context.clear_cookies(name="answered")
    return route.abort("connectionreset")


def fill_in_a_team(page, name):
    page.goto(NEW_TEAM)
    page.locator("[name=name]").fill(name)
    page.locator("[name=budget]").fill("300")


def send(page):
    page.locator("main .primary").click()


def teams(candles):
    with candles.scope():
        return sorted(Team.objects.values_list("name", flat=True))


def test_text_outlives_a_lost_connection_and_an_expired_sign_in(live_server, candles):
    session, anothers = session_of(candles.owner.browser()), session_of(candles.manager.browser())

    with chromium() as browser, tab(browser, live_server.url, session) as page:
        fill_in_a_team(page, "Office")
        page.context.set_offline(True)
        send(page)
        expect(page.locator("#alert-offline")).to_be_visible()
        page.context.set_offline(False)

        for whose in (None, anothers):
            become(page, live_server.url, whose)
            send(page)
            expect(page.locator("#alert-signed-out")).to_be_visible()
            expect(page.locator("[name=name]")).to_have_value("Office")
            become(page, live_server.url, session)

        page.reload()
        expect(page.locator("#alert-put-back")).to_be_visible()
        expect(page.locator("[name=name]")).to_have_value("Office")
        page.locator("main .primary").dblclick()
        page.wait_for_url("**/agents")
        page.goto(NEW_TEAM)
        expect(page.locator("[name=name]")).to_be_empty()

        page.goto("/s/candles/connection/sandbox")
        page.locator("main select").select_option(label="Shopify")
        page.locator("[name=client_id]").fill("an-id")
        page.locator("[type=password]").fill("a-secret")
        page.context.set_offline(True)
        send(page)
        expect(page.locator("#alert-offline")).to_be_visible()
        stored = page.evaluate("JSON.stringify([{...sessionStorage}, {...localStorage}])")

    assert teams(candles) == ["Office"]
    assert "an-id" in stored
    assert "a-secret" not in stored


def test_a_form_whose_answer_was_lost_counts_once_however_it_is_sent_again(live_server, candles, look_ups_are_instant):  # noqa: F811
    refund, session = f"/s/candles/payments/{candles.sale()}", session_of(candles.owner.browser())

    with chromium() as browser, tab(browser, live_server.url, session) as page:
        # Drawn afresh, the form has a new idempotency key, so that alone would let a second refund through.
        page.goto(refund)
        page.get_by_label("Amount").fill("3.25")
        page.route("**/payments/*", lose_the_answer)
        with page.expect_event("requestfailed", lambda sent: sent.method == "POST"):
            page.get_by_role("button", name="Ask for the refund").click()
        page.wait_for_url("chrome-error://**")
        page.unroute_all()
        page.goto(refund)
        expect(page.get_by_label("Amount")).to_have_value("3.25")
        page.get_by_role("button", name="Ask for the refund").click()
        expect(page.get_by_text("it was not done again")).to_be_visible()
        expect(page.locator(".card")).to_contain_text("$3.25")

    assert len(candles.owner.get("actions").json()["results"]) == 1


def test_the_form_for_a_demos_passcode_is_not_stopped_by_the_passcode(live_server, settings):
    settings.DEMO, settings.DEMO_PASSCODE = True, "open sesame"

    with chromium() as browser, tab(browser, live_server.url) as page:
        page.goto("/sign-in")
        page.get_by_label("Passcode").fill("open sesame")
        send(page)
        expect(page.get_by_label("Passcode")).to_have_count(0)
        assert page.request.get("/sign-in").ok


def test_a_refused_form_may_be_sent_again_and_one_persons_sending_is_not_anothers(candles):
    owner, other = candles.owner.browser(), candles.hire(Role.OWNER).browser()
    form = {"name": "Office", "budget": "300", "currency": "USD", "period": next(iter(Team.Period)), "sending": "1"}

    statuses = [
        owner.post(NEW_TEAM, form | {"budget": "much"}).status_code,
        owner.post(NEW_TEAM, form).status_code,
        owner.post(NEW_TEAM, form | {"name": "Twice"}).status_code,
        other.post(NEW_TEAM, form | {"name": "Studio"}).status_code,
    ]

    assert statuses == [400, 302, 302, 302]
    assert teams(candles) == ["Office", "Studio"]
