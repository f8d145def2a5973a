"""What only a browser can show: scripts, polling, and faults on the way to the server."""

from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from tests.e2e.browser import go_to, phone, say, scrolls_sideways, sign_in
from tests.e2e.installation import eventually


@pytest.fixture
def clerk(browser, demo):
    with phone(browser, demo, "clerk", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto("/s/candles/chat/new")
        yield page


@pytest.fixture
def sell(demo):
    """A sale that the mirror knows."""

    def make(page, amount="250.00", **details):
        capture_id = demo.paypal().sell(amount, **details)
        eventually(lambda: page.request.get(f"/s/candles/payments/{capture_id}").ok)
        return capture_id

    return make


def refunds_of(demo, capture_id):
    return [row["amount"] for row in demo.paypal().ledger("refund") if row["capture_id"] == capture_id]


def box(page):
    return page.get_by_label("Your message")


def test_a_payment_is_found_by_name_and_picked(demo, clerk, sell):
    other, wanted = sell(clerk, payer_name="Quentin Ash"), sell(clerk, payer_name="Quentin Birch")

    say(clerk, "Refund $4 to Quentin")
    expect(clerk.locator(".candidate")).to_have_count(2)
    box(clerk).fill("Half a thought")
    clerk.locator(".candidate", has_text="Quentin Birch").get_by_role("button").click()

    expect(clerk.locator("[data-state=succeeded]")).to_be_visible()
    assert (refunds_of(demo, wanted), refunds_of(demo, other)) == (["4.00"], [])
    expect(clerk.get_by_role("button", name="This one")).to_have_count(0)
    expect(box(clerk)).to_have_value("Half a thought")


def test_a_pasted_command_needs_confirmation_even_after_a_reload(demo, clerk, sell):
    capture_id = sell(clerk)
    clerk.evaluate("text => navigator.clipboard.writeText(text)", f"Refund $3 of {capture_id}")
    box(clerk).press("ControlOrMeta+v")
    expect(box(clerk)).not_to_be_empty()
    clerk.reload()

    box(clerk).press("Enter")

    expect(clerk.locator(".card")).to_contain_text("pasted, not typed")
    assert refunds_of(demo, capture_id) == []
    clerk.get_by_role("button", name="Confirm").click()
    expect(clerk.locator("[data-state=succeeded]")).to_be_visible()
    assert refunds_of(demo, capture_id) == ["3.00"]


def test_a_lost_answer_or_sign_in_loses_no_message_and_doubles_none(clerk):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    clerk.route("**/chat/new", lose_the_answer, times=1)
    say(clerk, "Hello")
    expect(clerk.locator("#alert-not-sent")).to_be_visible()
    expect(box(clerk)).to_have_value("Hello")

    clerk.context.clear_cookies(name="sessionid")
    box(clerk).press("Enter")
    clerk.get_by_role("link", name="Sign in again").click()
    sign_in(clerk, "clerk")
    expect(box(clerk)).to_have_value("Hello")
    box(clerk).press("Enter")
    expect(clerk.locator(".remark")).to_contain_text("What do you need?")
    expect(box(clerk)).to_be_empty()

    clerk.goto("/s/candles/chat")
    expect(clerk.locator(".message")).to_have_text(["Hello"])


def test_the_refund_form_works_without_scripts(browser, demo, sell):
    with phone(browser, demo, "clerk", java_script_enabled=False) as page:
        capture_id = sell(page, payer_name="Ursula Vane")
        go_to(page, "payments")
        page.get_by_label("Find a payment").fill("ursula")
        page.get_by_role("button", name="Search").click()
        page.wait_for_url("**/payments?q=ursula")
        page.get_by_role("link", name="Ursula Vane").click()
        page.get_by_label("Amount").fill("1.250")
        page.get_by_label("Reason").fill("A cracked lid")
        page.get_by_role("button", name="Ask for the refund").click()
        expect(page.locator(".problem")).to_contain_text("more than one way")

        page.get_by_label("Amount").fill("١٢٫٥٠")
        page.get_by_role("button", name="Ask for the refund").click()

        expect(page.locator(".card")).to_contain_text("A cracked lid")
        assert eventually(lambda: refunds_of(demo, capture_id)) == ["12.50"]


def test_the_refund_form_keeps_its_text_through_a_new_sign_in(demo, clerk, sell):
    capture_id = sell(clerk)
    clerk.goto(f"/s/candles/payments/{capture_id}")
    clerk.get_by_label("Amount").fill("3.25")
    clerk.context.clear_cookies(name="sessionid")

    clerk.get_by_role("button", name="Ask for the refund").click()
    with clerk.context.expect_page() as other_tab:
        clerk.get_by_role("link", name="Sign in again").click()
    sign_in(other_tab.value, "clerk")
    clerk.get_by_label("Amount").press("Enter")

    assert eventually(lambda: refunds_of(demo, capture_id)) == ["3.25"]


def test_a_note_outlives_its_box_when_someone_else_decides_first(browser, demo, clerk, sell):
    say(clerk, f"Refund $62 of {sell(clerk)}")
    with phone(browser, demo, "manager") as manager:
        go_to(manager, "approvals")
        card = manager.locator(".card", has_text="Refund $62.00")
        card.locator("summary", has_text="Reject").click()
        card.get_by_role("textbox").fill("Ask for photos")

        clerk.get_by_role("button", name="Cancel request").click()

        expect(card.locator(".card-state")).to_contain_text("Cancelled")
        expect(card).to_contain_text("Ask for photos")


def test_a_card_that_is_redrawn_keeps_what_is_open_typed_and_focused(browser, demo, clerk, sell):
    capture_id = sell(clerk)
    say(clerk, f"Refund $60 of {capture_id}")
    with phone(browser, demo, "manager") as manager:
        go_to(manager, "approvals")
        card = manager.locator(".card", has_text="Refund $60.00")
        card.locator("summary", has_text="Reject").click()
        card.get_by_role("textbox").fill("Ask for")

        demo.paypal().refund_in_dashboard(capture_id, "9.00")
        expect(card).to_contain_text("Made outside Tillguard")
        manager.keyboard.type(" photos")

        expect(card.get_by_role("textbox")).to_have_value("Ask for photos")
        card.get_by_role("button", name="Reject this request").click()
        expect(clerk.locator("[data-state=rejected]")).to_contain_text("Ask for photos")


def test_an_answer_can_be_read_on_the_card_and_a_sent_offer_folds_away(browser, demo, clerk, sell):
    say(clerk, f"Refund $63 of {sell(clerk)}")
    with phone(browser, demo, "manager") as manager:
        go_to(manager, "approvals")
        card = manager.locator(".card", has_text="Refund $63.00")
        card.locator("summary", has_text="Ask a question").click()
        card.get_by_role("textbox").fill("How many broke?")
        card.get_by_role("button", name="Send the question").click()

        clerk.locator("summary", has_text="Answer").click()
        clerk.get_by_label("Your answer").fill("Two of three")
        clerk.get_by_role("button", name="Send the answer").click()
        expect(card.get_by_text("Two of three")).to_be_visible()

        card.locator("summary", has_text="Offer less").click()
        card.get_by_label("Amount").fill("42")
        card.get_by_role("button", name="Offer this amount").click()
        expect(card.get_by_text("Offered instead")).to_be_visible()
        expect(card.get_by_role("button", name="Approve")).to_be_visible()
        clerk.get_by_role("button", name="Cancel request").click()
        expect(card.locator(".card-state")).to_contain_text("Cancelled")


def test_a_manager_who_comes_second_is_shown_so(browser, demo, clerk, sell):
    say(clerk, f"Refund $61 of {sell(clerk)}")
    with phone(browser, demo, "manager") as manager:
        expect(clerk.locator("[data-state=pending_approval]")).to_be_visible()
        manager.route("**/cards?*", lambda route: route.fulfill(status=204))
        manager.goto(clerk.get_by_role("link", name="History").get_attribute("href"))
        clerk.get_by_role("button", name="Cancel request").click()
        expect(clerk.locator("[data-state=cancelled]")).to_be_visible()

        manager.get_by_role("button", name="Approve").click()

        expect(manager.get_by_text("That cannot be done now")).to_be_in_viewport()
        expect(manager.locator("[data-state=cancelled]")).to_contain_text("Cancelled by")
        expect(manager.locator("#history")).to_contain_text("cancelled it")


def test_no_page_scrolls_sideways_even_with_text_that_cannot_wrap(browser, demo, sell):
    long = "W" * 120
    with phone(browser, demo, "owner") as page:
        capture_id = sell(page, payer_name=f"Sam {long}", note=long, invoice_id=long)
        page.goto("/s/candles/chat/new")
        say(page, f"Refund $70 of {capture_id} because {long}")
        expect(page.locator("[data-state=pending_approval]")).to_be_visible()
        sections = ("chat", "approvals", "attention", "payments", f"payments/{capture_id}", "audit", "policy/edit")

        for switch in ("العربية", "English"):
            with page.expect_navigation():
                page.get_by_role("button", name=switch).click()
            for section in (*sections, "policy", "notifications"):
                page.goto(f"/s/candles/{section}")
                assert not scrolls_sideways(page), section


def test_the_banner_comes_when_a_worker_stops_and_goes_when_it_is_back(demo, clerk):
    banner, stopped = clerk.locator("#workers-stopped"), []

    def keep_the_executor_stopped():
        # The supervisor replaces a hung role, which on a slow machine could come before the page's next poll.
        for process in set(demo.processes("executor")) - set(stopped):
            with suppress(psutil.NoSuchProcess):
                process.suspend()
                stopped.append(process)
        return banner.is_visible() and "Nothing is being sent to PayPal" in banner.inner_text()

    try:
        eventually(keep_the_executor_stopped)
    finally:
        for process in stopped:
            with suppress(psutil.NoSuchProcess):
                process.resume()

    expect(banner).to_have_count(0)
