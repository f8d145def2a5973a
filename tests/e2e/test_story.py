"""The README's story, in a browser, against the real processes. `make screenshots` keeps its pictures."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import go_to, phone, say, scrolls_sideways


@dataclass(frozen=True, kw_only=True)
class Script:
    shop: str
    direction: str
    capture_id: str
    request: str
    buyer: str
    waiting: str
    approve: str
    done: str
    verify: str
    sound: str


SCRIPTS = {
    "en": Script(
        shop="candles",
        direction="ltr",
        capture_id="2GG279541U471931P",
        request="Refund $120 of capture 2GG279541U471931P, the jars arrived broken",
        buyer="Joan Ferris",
        waiting="Waiting for approval",
        approve="Approve",
        done="Done",
        verify="Verify",
        sound="The log is sound",
    ),
    "ar": Script(
        shop="souq",
        direction="rtl",
        capture_id="7KD418305R662048M",
        request="أرجع ١٢٠ دولارًا من الدفعة 7KD418305R662048M، وصلت البرطمانات مكسورة",
        buyer="هدى المصري",
        waiting="بانتظار الموافقة",
        approve="موافقة",
        done="تم التنفيذ",
        verify="تحقّق",
        sound="السجل سليم",
    ),
}


def play_story(browser, installation, language):
    """Once for each language, on a demo that is ready and whose featured sale is untouched."""
    script = SCRIPTS[language]
    paypal = installation.paypal(script.shop)
    earlier = paypal.ledger("refund")

    def look_at(page, name):
        expect(page.locator("html")).to_have_attribute("dir", script.direction)
        assert not scrolls_sideways(page)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{language}.png", animations="disabled")

    with (
        phone(browser, installation, "clerk", script.shop) as clerk,
        phone(browser, installation, "manager", script.shop) as manager,
    ):
        go_to(manager, "approvals")
        say(clerk, script.request)
        expect(clerk.locator(".card-state")).to_contain_text(script.waiting)

        request = manager.locator(".card", has_text=script.capture_id)
        for shown in (script.request, script.buyer, "$120.00", "refund-large"):
            expect(request).to_contain_text(shown)
        expect(manager.locator("#count-waiting")).to_be_visible()
        assert paypal.ledger("refund") == earlier
        look_at(manager, "approval")
        request.get_by_role("button", name=script.approve, exact=True).click()
        expect(request.locator(".card-state")).to_contain_text(script.done)

        expect(clerk.locator(".card-state")).to_contain_text(script.done)
        (refund,) = paypal.ledger("refund")[len(earlier) :]
        assert (refund["capture_id"], refund["amount"], refund["currency"]) == (script.capture_id, "120.00", "USD")
        expect(clerk.locator(".card")).to_contain_text(refund["id"])
        expect(clerk.locator("#count-waiting")).to_be_hidden()
        look_at(clerk, "chat")

    with phone(browser, installation, "owner", script.shop) as owner:
        go_to(owner, "audit")
        owner.get_by_role("button", name=script.verify).click()
        expect(owner.locator("#verification")).to_contain_text(script.sound)
        look_at(owner, "log")
        with owner.expect_download() as download:
            owner.get_by_role("link", name="JSON Lines").click()
        export = installation.folder / download.value.suggested_filename
        download.value.save_as(export)

    assert refund["id"] in export.read_text(encoding="utf-8")
    assert installation.run("audit", "verify", export).returncode == 0
    assert len(paypal.ledger("refund")) == len(earlier) + 1


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_guarded_refund_from_the_chat_to_the_log(browser, demo, language):
    play_story(browser, demo, language)


def test_the_example_agent_plays_its_five_scenes_and_can_be_run_again(demo):
    paypal = demo.paypal()
    start = len(paypal.ledger())

    for _ in range(2):
        played = demo.run("example-agent", "--port", demo.port)
        assert played.returncode == 0, played.stdout + played.stderr
        assert re.findall(r"Has (\S+) of", played.stdout) == ["108.00", "132.00"]

    moved = [(row["kind"], row["amount"]) for row in paypal.ledger()[start:]]
    assert moved == [("capture", "24.00"), ("capture", "68.00"), ("refund", "24.00")] * 2
    with demo.api("manager") as manager:
        purchases = [one for one in manager.get("actions").json()["results"] if one["tool"] == "request_purchase"]
        # The story above expects nothing else to be waiting.
        manager.post(f"actions/{purchases[2]['id']}/reject").raise_for_status()
    assert [(one["arguments"]["items"][0]["name"], one["state"]) for one in reversed(purchases)] == [
        (name, state)
        for printer in ("cancelled", "pending_approval")
        for name, state in [
            ("Black toner cartridge", "reversed"),
            ("Laser printer", printer),
            ("Amazon gift card", "denied"),
            ("Office chair", "succeeded"),
        ]
    ]
