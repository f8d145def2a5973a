"""The app on a home screen, and the main story with no pointer."""

import json
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from playwright.sync_api import expect

from tests.e2e.browser import chromium
from tests.finish.browsing import become, tab
from tests.people.browsing import PASSWORD, signed_in
from tests.workers import work

# Whether the focus shows, and nothing that floats covers it.
IS_IN_SIGHT = """element => {
  const { left, top, width, height } = element.getClientRects()[0];
  const uppermost = document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 20));
  return getComputedStyle(element).outlineStyle !== "none" && element.contains(uppermost);
}"""


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        focused = page.locator(":focus")
        if focused.count():
            assert focused.evaluate(IS_IN_SIGHT), focused.evaluate("element => element.outerHTML")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {target}.")


def press(page, target, typed=""):
    tab_to(page, target)
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def sign_in(page, email):
    page.goto("/")
    tab_to(page, page.get_by_label("Email"))
    page.keyboard.type(email)
    press(page, page.get_by_label("Password"), PASSWORD)
    page.wait_for_url("**/s/candles/**")


def let_the_workers_work():
    """In another thread, because the ORM refuses to run beside Playwright's event loop."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(work).result()
        thread.submit(lambda: connection.close()).result()


def test_a_refund_is_asked_for_approved_and_verified_by_keyboard_alone(live_server, candles):
    capture_id = candles.sale()
    clerk, manager = (person.member.user.email for person in (candles.clerk, candles.manager) if signed_in(person))

    with chromium() as browser, tab(browser, live_server.url) as page:
        sign_in(page, clerk)
        press(page, page.get_by_role("link", name="Skip to the content"))
        press(page, page.locator("#composer [name=message]"), f"Refund $120 of {capture_id}")
        expect(page.locator(".turn")).to_be_visible()
        let_the_workers_work()
        expect(page.locator("[data-state=pending_approval]")).to_be_visible()
        press(page, page.locator(".menu summary"))
        press(page, page.get_by_role("button", name="Sign out"))
        page.wait_for_url("**/sign-in*")

        sign_in(page, manager)
        press(page, page.get_by_role("button", name="Approve", exact=True))
        expect(page.locator("[data-state=queued]")).to_be_visible()
        expect(page.locator(".card")).to_be_focused()
        let_the_workers_work()
        expect(page.locator("[data-state=succeeded]")).to_be_visible()

        press(page, page.locator(".tabs-menu"))
        press(page, page.locator(".tiles").get_by_role("link", name="Log", exact=True))
        expect(page.locator(".tabs-menu")).to_have_attribute("aria-current", "true")
        press(page, page.locator("#verify button"))
        expect(page.locator("#verification .tone-good")).to_be_visible()

    assert [refund["amount"] for refund in candles.paypal.ledger("refund")] == ["120.00"]


def test_the_manifest_is_in_the_readers_language_and_its_icons_are_what_it_says(live_server):
    with chromium() as browser, tab(browser, live_server.url) as page:
        for language, direction in [("en", "ltr"), ("ar", "rtl")]:
            become(page, live_server.url, None, language)
            page.goto("/sign-in")
            parsed = page.context.new_cdp_session(page).send("Page.getAppManifest")
            app = json.loads(parsed["data"])
            assert (parsed["errors"], app["lang"], app["dir"]) == ([], language, direction)

        touch_icon = {"src": page.locator("[rel=apple-touch-icon]").get_attribute("href"), "sizes": "180x180"}
        for icon in [*app["icons"], touch_icon]:
            measure = """async (src) => {
              const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
              return `${width}x${height}`;
            }"""
            assert page.evaluate(measure, icon["src"]) == icon["sizes"]

    assert {icon["purpose"] for icon in app["icons"]} == {"any", "maskable"}
