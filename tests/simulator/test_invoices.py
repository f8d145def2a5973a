import pytest

from tests.simulator.support import DAY, INVOICES, issue, link, ok, usd

pytestmark = pytest.mark.usefixtures("still_time", "statuses")


def act(shop, invoice, action, **body):
    return shop.call("POST", f"{link(invoice, 'self')}/{action}", key="same", json=body)


def read(shop, invoice):
    return ok(shop.get(link(invoice, "self")))


def search(shop, **filters):
    found = ok(shop.call("POST", "/v2/invoicing/search-invoices", json=filters))["items"]
    return [invoice["detail"]["invoice_number"] for invoice in found]


def test_only_its_number_stops_a_second_invoice(shop, other_shop):
    assert [ok(shop.draft_invoice(key="same"))["detail"]["invoice_number"] for _ in range(2)] == ["0001", "0002"]
    longest = "N" * 25
    invoice = ok(shop.draft_invoice(invoice_number=longest, payment_term={"term_type": "NET_10"}))
    assert (invoice["amount"]["value"], invoice["detail"]["payment_term"]["due_date"]) == ("45.00", "2026-03-20")
    assert issue(shop.draft_invoice(invoice_number=longest + "N")) == (400, "INVALID_STRING_MAX_LENGTH")
    assert search(shop, invoice_number=longest) == [longest]
    assert search(shop, due_date_range={"start": "2026-03-01", "end": "2026-03-20"}, status=["DRAFT"]) == [longest]
    assert search(shop, status=["PAID"]) == search(shop, recipient_email="else") == search(other_shop) == []
    first = ok(shop.get(INVOICES, page_size=2, total_required="true"))
    assert (first["items"][0], first["total_items"], len(ok(shop.get(link(first, "next")))["items"])) == (invoice, 3, 1)
    assert issue(shop.get(INVOICES, page_size=101)) == (400, "INVALID_INTEGER_MAX_VALUE")
    assert other_shop.get(link(invoice, "self")).status_code == 404

    # PayPal gives these two answers, but its file has no room for them.
    shop.http.event_hooks["response"] = []
    assert issue(shop.draft_invoice(invoice_number=longest)) == (422, "DUPLICATE_INVOICE_NUMBER")
    assert set(ok(shop.draft_invoice(headers={"Prefer": "return=minimal"}))) == {"rel", "href", "method"}


def test_sending_again_does_nothing_but_reminding_again_does(shop):
    invoice = ok(shop.draft_invoice())
    assert issue(act(shop, invoice, "remind")) == (422, "CANNOT_REMIND_INVOICE")
    assert issue(act(shop, invoice, "cancel")) == (422, "CANNOT_CANCEL_DRAFT_INVOICE")
    steps = ["send", "send", "remind", "remind", "cancel"]
    assert [act(shop, invoice, step, note="شكرًا").status_code for step in steps] == [200, 200, 204, 204, 204]
    assert issue(act(shop, invoice, "cancel")) == (422, "INVOICE_CANCELED_ALREADY")
    assert shop.http.post(f"/_sim/invoices/{invoice['id']}/pay").status_code == 400
    assert shop.effects() == [f"{step}_invoice" for step in ("create", "send", "remind", "remind", "cancel")]
    assert shop.event_types() == [f"INVOICING.INVOICE.{change}" for change in ("CREATED", "UPDATED", "CANCELLED")]

    later = ok(shop.draft_invoice(invoice_date="2026-03-11"))
    assert (act(shop, later, "send").status_code, read(shop, later)["status"]) == (202, "SCHEDULED")
    shop.let_pass(DAY)
    assert read(shop, later)["status"] == "SENT"


def test_the_status_follows_the_money(shop):
    invoice = ok(shop.draft_invoice())
    page = invoice["detail"]["metadata"]["recipient_view_url"]
    assert shop.http.post(page).status_code == 404
    assert ok(act(shop, invoice, "send"))["href"] == page
    part = shop.control(f"invoices/{invoice['id']}/pay", amount="5.00", status="PENDING")
    assert (part["status"], shop.event_types()[-1]) == ("PAYMENT_PENDING", "INVOICING.INVOICE.PAID")
    shop.control(f"captures/{part['capture_id']}/settle", outcome="complete")
    assert (read(shop, invoice)["status"], read(shop, invoice)["due_amount"]) == ("PARTIALLY_PAID", usd("40.00"))

    assert "&lt;b&gt;شموع" in shop.http.get(page).text
    assert ["<button>" in shop.http.post(page).text for _ in range(2)] == [False, False]
    assert (read(shop, invoice)["status"], shop.moved("capture")) == ("PAID", ["5.00", "40.00"])
    assert issue(act(shop, invoice, "cancel")) == (422, "CANNOT_CANCEL_PAID_INVOICE")
    row, _ = ok(shop.search(transaction_type="T0007", fields="all"))["transaction_details"]
    assert (row["transaction_info"]["invoice_id"], row["payer_info"]["email_address"]) == ("0001", "client@example.com")

    ok(shop.refund(part["capture_id"], "5.00"))
    (event,) = ok(shop.get("/v1/notifications/webhooks-events", event_type="INVOICING.INVOICE.REFUNDED"))["events"]
    assert event["resource"] == {"invoice": read(shop, invoice)}
    assert event["resource"]["invoice"]["status"] == "PARTIALLY_REFUNDED"
    assert "PAYMENT.CAPTURE.COMPLETED" not in shop.event_types()
