"""An owner changes the rules on a phone, with scripts off."""

from playwright.sync_api import expect

from tests.e2e.browser import phone, scrolls_sideways
from tests.workbench.editing import SENTENCE


def test_from_a_sentence_to_replay_activation_a_changed_verdict_and_a_rollback(browser, demo):
    owner, clerk = demo.api("owner"), demo.api("clerk")
    found = owner.get("policy").json()

    def verdict():
        action = clerk.at_rest(clerk.refund(demo.paypal().sell("40.00"), "35.00"))
        if action["state"] == "pending_approval":
            clerk.post(f"actions/{action['id']}/cancel", json={}).raise_for_status()
        return action["decision"]

    assert verdict() == "allow"
    try:
        with phone(browser, demo, "owner", java_script_enabled=False) as page:
            page.goto("/s/candles/policy")
            page.get_by_role("link", name="Change the rules").click()
            page.get_by_label("Say it in your own words").fill(SENTENCE)
            page.get_by_role("button", name="Turn it into rules").click()
            expect(page.locator(".clause")).to_have_count(3)

            page.get_by_role("link", name="Replay").click()
            expect(page.get_by_role("img", name="Requests on each day")).to_have_count(2)
            expect(page.locator(".statements li", has_text="$35.00").first).to_contain_text("Needs approval")
            assert not scrolls_sideways(page)

            page.get_by_role("link", name="Review and activate").click()
            expect(page.locator("section", has_text="Tighter")).to_contain_text("A refund of $30.01")
            page.get_by_role("button", name="Activate this draft").click()
            expect(page.get_by_text("is now the active policy")).to_be_visible()
            assert verdict() == "needs_approval"

            page.get_by_role("link", name="Versions").click()
            page.locator(f"a[href$='number={found['version']}']").click()
            expect(page.locator("section", has_text="Looser")).to_contain_text("A refund of $30.01")
            page.get_by_role("button", name="Bring back").click()
            expect(page.get_by_text(f"Version {found['version'] + 2} is now the active policy")).to_be_visible()
        assert owner.get("policy").json()["yaml"] == found["yaml"]
    finally:
        if owner.get("policy").json()["yaml"] != found["yaml"]:
            owner.put("policy", json={"yaml": found["yaml"]})
