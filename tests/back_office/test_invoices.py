import json

import httpx

from tests.back_office.billing import answer, done, intercept, page, read, refusal, usd
from tests.cast import codes
from tests.paypal_gateway.support import poll, start_sync
from tests.workers import work

TERMS = {"amount": "120", "currency": "USD", "description": "Wedding <b>candles</b>", "recipient": "Ann@buyers.example"}


def draft(cast, **terms):
    return done(cast, "create_invoice", **TERMS | terms)["paypal_id"]


def sent(cast, **terms):
    return done(cast, "send_invoice", invoice_id=draft(cast, **terms))["paypal_id"]


def test_an_invoice_is_drafted_sent_and_paid_and_its_requester_hears_once(candles, clock):
    start_sync(candles)
    made = done(candles, "create_invoice", **TERMS, due_date="2027-01-20")
    invoice_id = made["paypal_id"]
    assert "candles<" not in json.dumps({**made["result"], "third_party": None})
    card = page(candles, f"actions/{made['id']}")
    assert f"ask/send_invoice?invoice_id={invoice_id}" in card
    assert "<b>candles" not in card

    link = done(candles, "send_invoice", invoice_id=invoice_id, note="Thank you")["result"]["payer_url"]
    assert "ask/send_invoice?" not in page(candles, f"actions/{made['id']}")
    assert f'data-copy="{link}"' in page(candles, f"records/invoices/{invoice_id}")
    assert "sent already" in refusal(candles, "send_invoice", invoice_id=invoice_id)

    candles.paypal.pay_invoice(invoice_id, amount="20.00")
    poll(clock)
    assert "partly paid" in refusal(candles, "cancel_sent_invoice", invoice_id=invoice_id)
    capture_id = candles.paypal.pay_invoice(invoice_id)
    poll(clock)
    candles.paypal.refund_in_dashboard(capture_id, "5.00")
    poll(clock)

    assert [news for news in candles.clerk.news() if news.startswith("Invoice")] == [
        f"Invoice {invoice_id} has been paid in part. Still due: $100.00.",
        f"Invoice {invoice_id} for $120.00 has been paid.",
    ]
    assert capture_id in page(candles, f"records/invoices/{invoice_id}")
    assert [effect["operation"] for effect in candles.paypal.effects()] == ["create_invoice", "send_invoice"]
    assert "buyers.example" not in candles.owner.get("audit/export.jsonl").getvalue().decode()


def test_a_large_draft_from_paypal_needs_approval_and_again_if_it_is_edited(candles, monkeypatch):
    invoice_id = candles.paypal.post("invoices", account="candles", **TERMS | {"amount": "900.00"}, draft=True)[
        "invoice_id"
    ]
    action = candles.clerk.propose("send_invoice", invoice_id=invoice_id)
    work()
    assert codes(candles.clerk.sees(action)) == ["invoice-large"]
    assert "$900.00" in page(candles, f"actions/{action['id']}")

    intercept(monkeypatch).edit(
        f"/v2/invoicing/invoices/{invoice_id}",
        lambda invoice: invoice["primary_recipients"][0]["billing_info"].update(email_address="eve@buyers.example"),
    )
    candles.manager.does("approve", action)
    work()
    assert candles.clerk.sees(action)["state"] == "pending_approval"
    assert "eve@buyers.example" in page(candles, f"actions/{action['id']}")
    assert not candles.paypal.writes()

    candles.manager.does("approve", action)
    work()
    assert candles.clerk.sees(action)["state"] == "succeeded"


def test_each_reminder_is_its_own(candles, clock):
    invoice_id = sent(candles)
    clock.jump(seconds=5)
    candles.paypal.arm("remind_invoice", "drop")
    lost = candles.clerk.propose("send_invoice_reminder", invoice_id=invoice_id)
    clock.run(10)
    assert candles.clerk.sees(lost)["state"] == "uncertain"

    clock.jump(days=7)
    assert done(candles, "send_invoice_reminder", invoice_id=invoice_id)["decision"] == "allow"
    too_soon = candles.clerk.propose("send_invoice_reminder", invoice_id=invoice_id)
    assert (too_soon["state"], codes(too_soon)[0]) == ("pending_approval", "reminded")

    clock.jump(days=7)
    assert done(candles, "send_invoice_reminder", invoice_id=invoice_id)["decision"] == "allow"
    assert candles.clerk.sees(lost)["state"] == "uncertain"
    assert len(candles.paypal.effects("remind_invoice")) == 2


def test_what_paypal_accepted_is_done_even_if_it_cannot_be_read_back(candles, monkeypatch):
    invoice_id = sent(candles)
    network, path = intercept(monkeypatch), f"/v2/invoicing/invoices/{invoice_id}"

    def fail_once(request, fetch):
        network.restore()
        return httpx.Response(500, json={})

    def cancel(request, fetch):
        network.answer(path, fail_once)
        return fetch()

    network.answer(f"{path}/cancel", cancel)
    done(candles, "cancel_sent_invoice", invoice_id=invoice_id)

    assert read(candles, "get_invoice", invoice_id=invoice_id)["status"] == "CANCELLED"
    assert refusal(candles, "cancel_sent_invoice", invoice_id=invoice_id) == "This invoice is cancelled already."
    assert "nothing with the id" in refusal(candles, "send_invoice", invoice_id="INV2-AAAA-AAAA-AAAA-AAAA")


def test_overdue_goes_by_the_shops_day_and_sums_each_currency(candles, clock):
    assert "has not given its list" in answer(candles, "list_invoices", status="overdue")
    clock.jump(hours=9)  # Nine in the evening of the 12th in New York, and the 13th at PayPal.
    assert candles.clerk.propose("create_invoice", **TERMS, due_date="2027-01-11")["state"] == "denied"
    due_today = sent(candles, due_date="2027-01-12")
    earlier = {"account": "candles", "created_at": "2026-12-01T10:00:00Z", "due_date": "2026-12-15", **TERMS}
    for terms in ({"amount": "30"}, {"amount": "45", "currency": "EUR"}, {"draft": True}):
        candles.paypal.post("invoices", **earlier | terms)
    start_sync(candles)

    first_page = read(candles, "list_invoices", status="overdue", page_size=1)
    assert (first_page["count"], first_page["due"]) == (2, [{"amount": "45.00", "currency": "EUR"}, usd("30.00")])
    clock.jump(hours=4)
    assert answer(candles, "list_invoices", status="overdue").startswith(
        "Overdue invoices: 3. Due: €45.00 and $150.00. PayPal's list was last read on Tue 12 Jan 21:00."
    )
    assert due_today in page(candles, "records/invoices?show=1")
