from playwright.sync_api import expect

from tests.e2e.browser import PATIENCE, PHONE, chromium

OUT_OF_SIGHT = "Object.defineProperty(document, 'hidden', {value: true}); htmx.trigger(document.body, 'news')"


def test_the_title_counts_what_waits_even_in_a_tab_that_is_out_of_sight(live_server, candles):
    sale, session = candles.sale(), candles.manager.browser().cookies["sessionid"]
    first, _ = (candles.clerk.refund(sale, amount) for amount in ("60.00", "61.00"))

    with chromium() as browser:
        context = browser.new_context(viewport=PHONE)
        context.set_default_timeout(PATIENCE)
        context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        page.goto(f"{live_server.url}/s/candles/notifications")
        expect(page).to_have_title("(2) Notifications · Candles")
        page.wait_for_load_state("networkidle")
        headers = {"Authorization": f"Bearer {candles.clerk.token}"}
        assert page.request.post(f"{live_server.url}/api/v1/actions/{first['id']}/cancel", headers=headers, data={}).ok
        page.evaluate(OUT_OF_SIGHT)
        expect(page).to_have_title("(1) Notifications · Candles")
