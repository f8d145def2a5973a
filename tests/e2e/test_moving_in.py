"""From an empty data folder to an approved refund, with `tillguard serve`, a browser and a mail server."""

import email.policy
import re
import subprocess
from contextlib import ExitStack

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from tests.e2e.browser import PATIENCE, PHONE, say, scrolls_sideways
from tests.e2e.installation import eventually
from tests.ports import free_ports

PASSWORD = "ten tall brass lamps"
SHOP = "/s/test-lamps"


class Mailbox:
    def __init__(self):
        self.messages = []

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.messages.append((envelope.rcpt_tos, message.get_body(["plain"]).get_content()))
        return "250 OK"

    def link_for(self, role, path):
        def links():
            texts = (text for to, text in self.messages if to == [f"{role}@lamps.example"])
            return [link for text in texts for link in re.findall(r"http://\S+", text) if path in link]

        return eventually(links)[0]


@pytest.fixture
def mailbox(installation):
    (port,) = free_ports(1)
    server = Controller(Mailbox(), hostname="127.0.0.1", port=port)
    server.start()
    installation.environment |= {"TILLGUARD_EMAIL_URL": f"smtp://127.0.0.1:{port}", "TILLGUARD_PLANNER_WORKERS": "1"}
    yield server.handler
    server.stop()


@pytest.fixture
def new_phone(mailbox, browser):
    problems = []

    def make():
        context = phones.enter_context(browser.new_context(viewport=PHONE, timezone_id="Asia/Riyadh"))
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda failure: problems.append(failure.error))
        return context.new_page()

    with ExitStack() as phones:
        yield make
    assert not problems


def press(page, name, role="button"):
    assert not scrolls_sideways(page)
    page.locator("main").get_by_role(role, name=name).first.click()
    # A form asks the server a question before it leaves, so the click is over sooner than the page.
    expect(page.locator("form.sending")).to_have_count(0)
    page.wait_for_load_state()


def test_a_new_shop_from_an_empty_folder_to_an_approved_refund(installation, mailbox, new_phone):
    installation.start("serve")
    (link,) = eventually(lambda: re.findall(r"http://\S+/start/\S+", installation.output))

    owner = new_phone()
    owner.goto(link)
    owner.get_by_label("The shop's name").fill("Test Lamps")
    owner.get_by_label("Your name").fill("Test owner")
    owner.get_by_label("Email").fill("owner@lamps.example")
    owner.get_by_label("Choose a password").fill(PASSWORD)
    press(owner, "Open the shop")
    press(owner, "Check the details", "link")
    expect(owner.get_by_label("Time zone")).to_have_value("Asia/Riyadh")
    press(owner, "Save the details")
    press(owner, "Connect PayPal", "link")
    press(owner, "Practise on the simulator", "link")
    press(owner, "Start practising")
    expect(owner.locator("#connection-facts")).to_contain_text("By webhook")
    expect(owner.locator("#connection-facts")).to_contain_text("The last 180 days are read")
    press(owner, "Go on setting up", "link")
    press(owner, "Keep the standard policy")
    press(owner, "Invite someone", "link")

    staff = {}
    for role in ("clerk", "manager"):
        owner.locator("#invite [name=email]").fill(f"{role}@lamps.example")
        owner.locator("#invite [name=role]").select_option(role)
        press(owner, "Send by mail")
        page = staff[role] = new_phone()
        page.goto(mailbox.link_for(role, "/join/"))
        page.locator("[name=name]").fill(f"Test {role}")
        page.locator("[name=password]").fill(PASSWORD)
        page.locator("main button.primary").click()
        page.wait_for_url(f"**{SHOP}/**")
    clerk, manager = staff.values()
    assert clerk.request.get(link).status == 404

    paypal = installation.paypal("practice.test-lamps")
    (sale,) = (row["id"] for row in paypal.ledger("capture") if row["amount"] == "150.00")
    say(clerk, f"Refund $120 of capture {sale}, the shade arrived broken")
    expect(clerk.locator("[data-state=pending_approval]")).to_be_visible()
    manager.goto(mailbox.link_for("manager", "/actions/"))
    assert paypal.refunded() == []
    press(manager, "Approve")
    expect(clerk.locator("[data-state=succeeded]")).to_be_visible()
    assert [(row["capture_id"], row["amount"]) for row in paypal.ledger("refund")] == [(sale, "120.00")]
    owner.goto(f"{installation.url}{SHOP}/setup")
    expect(owner.locator("main")).to_contain_text("Your shop is set up.")
    for page in (owner, clerk):
        page.close()

    # This shell has no mail setting, so only the executor can know the server.
    del installation.environment["TILLGUARD_EMAIL_URL"]
    checked = installation.run("doctor", "--mail-to", "host@lamps.example")
    assert (checked.returncode, {line.split()[0] for line in checked.stdout.splitlines()}) == (0, {"ok"}), checked
    assert ["host@lamps.example"] in [to for to, _ in mailbox.messages]

    command = [installation.executable, "doctor", "--sandbox", "--wait", "90", "--data-dir", installation.data_dir]
    with subprocess.Popen(command, env=installation.environment, stdout=subprocess.PIPE, text=True) as doctor:
        waiting = next(line for line in doctor.stdout if "test payout" in line)
        assert ("waiting for approval" in waiting, paypal.paid_out()) == (True, []), waiting
        manager.goto(waiting.split()[-1])
        press(manager, "Approve")
        assert "paid and reconciled" in doctor.stdout.read()
    assert (doctor.returncode, paypal.paid_out()) == (0, [("doctor@example.com", "0.01")])
    assert "Traceback" not in installation.output


def test_the_doctor_says_what_is_missing_when_nothing_was_ever_started(installation):
    checked = installation.run("doctor")
    assert (checked.returncode, "Start Tillguard first" in checked.stdout) == (1, True)
