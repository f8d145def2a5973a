"""The back office's everyday sentences, typed on a phone in each language and judged by PayPal's side."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import phone, say, scrolls_sideways
from tests.e2e.installation import eventually

# Headless Chromium has no share sheet.
SHARE_SHEET = "navigator.share = async (shared) => { window.shared = shared.text }"


@dataclass(frozen=True, kw_only=True)
class Script:
    shop: str
    time_zone: str
    pay: str
    receipt: str
    show_disputes: str
    draft: str
    evidence: str
    checkout: str
    works_until: str
    share: str
    received: str
    capture_and_refund: str
    refunded: str
    overdue: str
    balance: str
    freshness: str


SCRIPTS = {
    "en": Script(
        shop="candles",
        time_zone="America/New_York",
        pay="Pay $18 to courier@example.com and $30 to designer@example.com for last week",
        receipt="Receipt",
        show_disputes="Show open disputes",
        draft="Draft an answer to the first one",
        evidence="Evidence that",
        checkout="Make a $36 checkout for 3 beeswax tapers for buyer@example.com",
        works_until="The link works until",
        share="Share",
        received="Received",
        capture_and_refund="Capture it and then refund $9, one was chipped",
        refunded="How much did we refund this week?",
        overdue="Which invoices are overdue?",
        balance="What is our balance?",
        freshness="3 hours",
    ),
    "ar": Script(
        shop="souq",
        time_zone="Asia/Riyadh",
        pay="ادفع 18 دولارًا إلى courier@example.com و30 دولارًا إلى designer@example.com عن الأسبوع الماضي",
        receipt="الإيصال",
        show_disputes="اعرض النزاعات المفتوحة",
        draft="اكتب مسودة رد على الأول",
        evidence="أدلة",
        checkout="أنشئ رابط دفع بـ36 دولارًا لـ3 شموع من شمع العسل لـ buyer@example.com",
        works_until="الرابط صالح حتى",
        share="مشاركة",
        received="استُلمت",
        capture_and_refund="حصّله ثم أرجع 9 دولارات، إحداها مكسورة",
        refunded="كم استرددنا هذا الأسبوع؟",
        overdue="أي الفواتير متأخرة؟",
        balance="ما رصيدنا؟",
        freshness="3 ساعات",
    ),
}


@pytest.fixture(params=SCRIPTS)
def language(request):
    return request.param


@pytest.fixture
def script(language):
    return SCRIPTS[language]


@pytest.fixture
def paypal(demo, script):
    return demo.paypal(script.shop)


@pytest.fixture
def clerk(browser, demo, script):
    with phone(browser, demo, "clerk", script.shop) as page:
        page.add_init_script(SHARE_SHEET)
        page.goto(f"/s/{script.shop}/chat/new")
        yield page
        assert not scrolls_sideways(page)


def ask(page, message):
    """The reply, once it is whole."""
    earlier = page.locator(".turn").count()
    say(page, message)
    reply = page.locator(".turn").nth(earlier).locator(".reply")
    expect(reply).to_be_attached()
    expect(reply.locator(".working")).to_have_count(0)
    return reply


def expect_done(card):
    expect(card.locator(".card-face")).to_have_attribute("data-state", "succeeded")


def since(earlier, rows):
    return [row for row in rows if row not in earlier]


def figure(amount):
    return re.compile(rf"(?<![\d,]){re.escape(f'{Decimal(amount):,.2f}')}")


def test_two_payees_are_paid_in_one_batch(clerk, paypal, script):
    earlier, effects = paypal.ledger("payout"), paypal.effects()

    card = ask(clerk, script.pay).locator(".card")

    expect_done(card)
    paid = sorted((row["receiver"], row["amount"], row["currency"]) for row in since(earlier, paypal.ledger("payout")))
    assert paid == [("courier@example.com", "18.00", "USD"), ("designer@example.com", "30.00", "USD")]
    (batch,) = since(effects, paypal.effects())
    for shown in (batch["id"], script.receipt, "$48.00"):
        expect(card).to_contain_text(shown)
    for address, amount, _ in paid:
        expect(card.locator(".panel", has_text=address)).to_contain_text(figure(amount))


def test_an_answer_to_a_dispute_is_drafted_and_nothing_is_sent(clerk, paypal, script, language):
    writes = paypal.writes()
    first = ask(clerk, script.show_disputes).locator(".rows a").first
    dispute = paypal.as_another_caller(f"v1/customer/disputes/{first.get_attribute('href').rpartition('/')[2]}")

    reply = ask(clerk, script.draft)

    (sale,) = dispute["disputed_transactions"]
    draft = reply.locator(f"blockquote[lang={language}]")
    expect(draft).to_contain_text(sale["buyer"]["name"])
    expect(draft).to_contain_text(figure(sale["gross_amount"]["value"]))
    expect(reply.locator("section", has_text=script.evidence).locator(".checklist li").first).to_be_visible()
    expect(reply.locator("[name=dispute_id]")).to_have_value(dispute["dispute_id"])
    assert since(writes, paypal.writes()) == []


def test_a_checkout_is_shared_paid_and_partly_refunded(clerk, paypal, script):
    earlier, effects = paypal.ledger(), paypal.effects()

    card = ask(clerk, script.checkout).locator(".card")

    expect_done(card)
    (order,) = since(effects, paypal.effects())
    link = card.locator(".buyer-link a").get_attribute("href")
    assert order["id"] in link
    expect(card.locator(".qr-code svg")).to_be_visible()
    expiry = card.locator(".facts > div", has_text=script.works_until).locator("time").get_attribute("datetime")
    assert datetime.fromisoformat(expiry) > datetime.now(UTC)
    card.get_by_role("button", name=script.share).click()
    assert eventually(lambda: clerk.evaluate("window.shared")) == link
    assert since(earlier, paypal.ledger()) == []

    paypal.approve(order["id"])

    expect(card.get_by_text(script.received, exact=True)).to_be_visible()
    expect(card.locator(".buyer-link")).to_have_count(0)
    notifications = clerk.context.new_page()
    heard = notifications.locator(".rows a", has_text=order["id"])
    eventually(lambda: notifications.goto(f"/s/{script.shop}/notifications") and heard.count())
    expect(heard).to_contain_text("$36.00")
    notifications.close()

    cards = ask(clerk, script.capture_and_refund).locator(".card")

    expect(cards).to_have_count(2)
    expect_done(cards.first)
    expect_done(cards.last)
    sale, refund = since(earlier, paypal.ledger())
    assert (sale["amount"], sale["currency"]) == ("36.00", "USD")
    assert (refund["kind"], refund["capture_id"], refund["amount"]) == ("refund", sale["id"], "9.00")
    expect(cards.last).to_contain_text(refund["id"])


def refunded_in_the_week(paypal, *, up_to):
    monday = up_to.date() - timedelta(days=up_to.weekday())
    refunds = (paypal.as_another_caller(f"v2/payments/refunds/{row['id']}") for row in paypal.ledger("refund"))
    return sum(
        Decimal(refund["amount"]["value"])
        for refund in refunds
        if datetime.fromisoformat(refund["create_time"]).astimezone(up_to.tzinfo).date() >= monday
    )


def test_three_questions_are_answered_from_paypals_records(clerk, demo, paypal, script):
    with demo.api("clerk", script.shop) as api:
        assert api.at_rest(api.refund(paypal.sell("20.00"), "7.25"))["state"] == "succeeded"
    writes, zone = paypal.writes(), ZoneInfo(script.time_zone)

    before = datetime.now(zone)
    answer = ask(clerk, script.refunded).inner_text()
    # A new week, with no refund yet, may begin while the question is on its way.
    if before.isocalendar().week == datetime.now(zone).isocalendar().week:
        total = refunded_in_the_week(paypal, up_to=before)
        assert figure(total).search(answer) if total else "$" not in answer, answer
    assert script.freshness in answer

    # Of the sample invoices, this one is nine days late, and the next has ten days left.
    late = ask(clerk, script.overdue).locator(".rows a")
    expect(late).to_have_count(1)
    invoice = paypal.as_another_caller(f"v2/invoicing/invoices/{late.get_attribute('href').rpartition('/')[2]}")
    assert invoice["detail"]["invoice_number"] == "INV-0002"
    expect(late).to_contain_text(figure(invoice["due_amount"]["value"]))

    (held,) = paypal.as_another_caller("v1/reporting/balances")["balances"]
    balance = held["total_balance"]["value"]
    # An answer gives the last reading, with its time, and has PayPal read again.
    with demo.api("clerk", script.shop) as api:
        eventually(lambda: f'"{balance}"' in api.post("tools/get_balance", json={}).raise_for_status().text)
    reply = ask(clerk, script.balance)
    expect(reply).to_contain_text(figure(balance))
    expect(reply).to_contain_text(script.freshness)
    assert since(writes, paypal.writes()) == []
