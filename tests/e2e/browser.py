"""A real browser, the size of a small phone, which fails a test on any script error or request that leaves loopback."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 360, "height": 740}
PATIENCE = 60_000  # Milliseconds. It only ends a test that has failed.
# The headless shell opens a page in a fraction of the time, having no window to build around it.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """No wider than a module, because Django's ORM refuses to run beside Playwright's event loop."""
    with chromium() as launched:
        yield launched


@contextmanager
def chromium():
    executable = next(filter(None, map(shutil.which, _NAMES)), None)
    if executable is None:
        pytest.skip("Chromium is not on PATH. Install it, as with `sudo apt-get install chromium`.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=executable, args=_QUIET)
        yield launched
        launched.close()


@contextmanager
def phone(browser, installation, role, shop="candles", **options):
    """A page on which this sample person has just signed in."""
    problems = []
    context = browser.new_context(**{"base_url": installation.url, "viewport": PHONE, **options})
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda failure: problems.append(failure.error))
    context.on("request", lambda sent: urlsplit(sent.url).hostname == "127.0.0.1" or problems.append(sent.url))
    try:
        page = context.new_page()
        page.goto("/")
        sign_in(page, role, shop)
        yield page
    finally:
        context.close()
    assert not problems


def sign_in(page, role, shop="candles"):
    page.locator(f"button[value='{role}@{shop}.example']").click()
    page.wait_for_url(f"**/s/{shop}/**")


def go_to(page, section):
    link = f"a[href$='/{section}']"
    if not page.locator(f".tabs {link}").is_visible():
        page.locator(".tabs-menu").click()
        page.wait_for_url("**/more")
    page.locator(f":is(.tabs, .tiles) {link}:visible").click()
    page.wait_for_url(f"**/{section}")


def say(page, message):
    page.locator("#composer [name=message]").fill(message)
    page.locator("#composer .primary").click()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
