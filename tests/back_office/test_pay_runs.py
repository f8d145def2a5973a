"""A pay run on its page, judged by PayPal's ledger."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from merchants.models import Payee
from tests.pages.visitor import Visitor, state
from tests.workers import work

WAGES = "Payee,Amount,Purpose\nCourier,18,<b>January</b>\ndesigner@example.com,20,January\n"
PAID = [("courier@example.com", "18.00"), ("designer@example.com", "20.00")]


@pytest.fixture
def clerk(candles):
    with candles.scope():
        for name in ("courier", "designer"):
            listing = {"name": name.title(), "address": f"{name}@example.com", "category": name}
            Payee.objects.create(shop=candles.shop, listed_at=timezone.now(), **listing)
    return Visitor(candles.clerk)


def upload(visitor, text):
    form = visitor.opens("pay-run").one(id="upload")
    return visitor.submits(form, file=SimpleUploadedFile("wages.csv", text.encode()), currency="USD")


def asked(cast):
    return cast.clerk.get("actions").json()["results"]


def test_what_was_shown_is_sent_once(candles, clerk):
    page, another_tab = upload(clerk, WAGES), upload(clerk, WAGES)
    assert "Rows 2 Total $38.00 As things stand, the policy allows this" in page.one(id="run").text
    assert "Courier $18.00 Line 2 · item 1 courier@example.com <b>January</b>" in page.one(id="rows").text
    assert asked(candles) == []
    with candles.scope():
        Payee.objects.filter(name="Courier").update(name="Former courier")

    assert [state(clerk.submits(page.one(id="send"))) for _ in range(2)] == ["queued", "queued"]
    assert clerk.submits(another_tab.one(id="send"), again="on").status == 409
    work()

    assert (len(asked(candles)), candles.paypal.paid_out()) == (1, PAID)


def test_the_same_payouts_again_need_a_tick(candles, clerk, clock):
    clerk.submits(upload(clerk, WAGES).one(id="send"))
    work()
    clock.jump(days=2)
    manager = Visitor(candles.manager)

    page = upload(manager, "المبلغ;المستفيد\n٢٠,٠٠;Designer\n18;COURIER@example.com")

    assert "asked for these same payouts on Tue 12 Jan" in page.one(id="run").text
    unticked = manager.client.post("/s/candles/pay-run", {"run": page.one(id="send").values["run"]})
    assert (unticked.status_code, len(asked(candles))) == (409, 1)
    manager.submits(page.one(id="send"), again="on")
    work()
    assert sorted(candles.paypal.paid_out()) == sorted(PAID * 2)


def test_a_cancelled_run_is_no_repeat(candles, clerk):
    clerk.submits(upload(clerk, WAGES).one(id="send"))
    candles.clerk.does("cancel", asked(candles)[0])

    assert upload(clerk, WAGES).all(id="again") == []


def test_nothing_can_be_sent_from_a_bad_a_denied_or_an_altered_run(candles, clerk, clock):
    bad = upload(clerk, "Payee;Amount;Ref\nCourier;1.250;\nDesigner;5;A-1\nDesigner;6;a1\ncourler@example.com;5;")
    assert [row.text.split("Line ")[1][0] for row in bad.one(id="bad-rows").all("li")] == ["2", "4"]
    assert "looks like a listed payee" in bad.one(id="rows-to-notice").text
    denied = upload(clerk, "Payee,Amount\nCourier,900")
    assert "would be denied" in denied.text
    assert bad.all(id="send") == denied.all(id="send") == []
    assert "No header" in upload(clerk, "Hello").one(id="id_file_error").text

    form = upload(clerk, WAGES).one(id="send")
    refused = [clerk.submits(form, run=f"x{form.values['run']}"), Visitor(candles.manager).submits(form)]
    clock.jump(minutes=61)

    assert [page.status for page in (*refused, clerk.submits(form))] == [400] * 3
    assert asked(candles) == []


def test_a_thousand_rows_are_one_action(candles, clerk):
    page = upload(clerk, "Email,Amount\n" + "".join(f"worker{number}@example.org,1.50\n" for number in range(1000)))
    assert "Rows 1000 Total $1,500.00 As things stand, this will wait for approval" in page.one(id="run").text

    clerk.submits(page.one(id="send"))

    (action,) = asked(candles)
    assert (action["state"], len(action["arguments"]["items"])) == ("pending_approval", 1000)
