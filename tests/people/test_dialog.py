"""The dialog that asks again, which only a browser runs."""

from playwright.sync_api import expect

from merchants.models import Shop
from tests.e2e.browser import PATIENCE, PHONE, chromium
from tests.people.browsing import PASSWORD


def test_a_large_approval_waits_for_the_password_and_is_sent_once(live_server, candles):
    user = candles.manager.member.user
    user.set_password(PASSWORD)
    user.save()
    Shop.objects.update(large_amounts={"USD": 100_00})
    action, session = candles.clerk.refund(candles.sale(), "150.00"), candles.manager.browser().cookies["sessionid"]

    with chromium() as browser:
        context = browser.new_context(viewport=PHONE)
        context.set_default_timeout(PATIENCE)
        context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        page.goto(f"{live_server.url}/s/candles/actions/{action['id']}")
        page.locator("form.operation:has([value=approve]) button").click()
        for typed, outcome in [("wrong", "#proof-problem"), (PASSWORD, "[data-state=queued]")]:
            page.locator("dialog #proof").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator(outcome)).to_be_visible()
        expect(page.locator("dialog")).to_have_count(0)

    assert len(candles.log("action.approved")) == 1
