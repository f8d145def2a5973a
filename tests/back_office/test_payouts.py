"""Payouts, judged by the simulator's ledger."""

import json
from datetime import timedelta
from importlib.resources import files

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from approvals.catalogue.payouts.spelling import invoice_key, is_same_invoice
from audit.selectors import entries
from paypal_gateway.models import PayoutItem
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, HOSTING, enlist, item, page, pay, with_payees
from tests.cast import codes
from tests.shared import shared_path
from tests.workers import work

STRANGER = "stranger@elsewhere.example"


@pytest.fixture
def shop(candles):
    return with_payees(candles)


def statuses(action):
    return [one["status"] for one in action["result"]["items"]]


def test_one_batch_pays_each_item_once_and_ends_with_a_receipt(shop, clock):
    shop.paypal.arm("create_payout", "drop", when="after")
    batch = pay(shop.clerk, item("Courier@Example.com", "18"), item(DESIGNER, "30", "INV-1", purpose="<b>Labels</b>"))
    clock.run(20)

    done = shop.clerk.sees(batch)
    assert (done["state"], done["notice"], statuses(done)) == ("succeeded", None, ["SUCCESS", "SUCCESS"])
    assert shop.paypal.paid_out() == [(COURIER, "18.00"), (DESIGNER, "30.00")]
    card = page(shop.clerk, f"actions/{batch['id']}")
    assert all(text in card for text in ("Receipt", "$48.00", "$0.50", "contractor", "INV-1", "&lt;b&gt;Labels"))
    assert "All paid" in page(shop.clerk, "records/payouts")
    assert DESIGNER in page(shop.clerk, f"records/payouts/{done['paypal_id']}")
    assert "example.com" not in json.dumps([entry.line for entry in entries("candles")])


def test_neither_splitting_nor_a_listed_payee_gets_an_item_past_a_rule(shop):
    shop.owner.set_policy(shared_path("policies/standard.yaml").read_text().split("  # Only agents")[0])
    enlist(shop, "sam.lee@gmail.com", "contractor")

    assert "payout-new-payee" in codes(pay(shop.clerk, item(COURIER, "5"), item(STRANGER, "5")))
    assert pay(shop.clerk, item(COURIER, "30"))["state"] == "queued"
    assert codes(pay(shop.clerk, item(COURIER, "21"))) == ["payout-split"]
    disguised = [item(address, "200") for address in ("sam.lee@gmail.com", "samlee+a@gmail.com", "s.amlee@gmail.com")]
    assert pay(shop.clerk, *disguised)["state"] == "denied"
    assert pay(shop.clerk, *disguised[:2])["state"] == "pending_approval"


def test_the_running_total_is_of_24_hours_and_limits_go_by_payee(shop, clock):
    shop.owner.extend_policy(
        "  - {id: each, when: {effect: payout}, window: week, per: payee, max: 70 USD, then: deny}"
    )
    pay(shop.clerk, item(COURIER, "40"))
    clock.run(3)
    clock.jump(hours=25)

    again = pay(shop.clerk, item(COURIER, "30"))
    assert again["decision"] == "allow"
    assert "each" in codes(pay(shop.clerk, item("courier+x@example.com", "1")))
    assert pay(shop.clerk, item(DESIGNER, "45"))["decision"] == "allow"


@pytest.mark.parametrize("source", ["preset", "shared"])
def test_the_strict_policy(shop, clock, source):
    path = files("policy") / "presets/strict.yaml" if source == "preset" else shared_path("policies/strict.yaml")
    shop.owner.set_policy(path.read_text())

    small, large = pay(shop.clerk, item(HOSTING, "24", "H-1")), pay(shop.clerk, item(DESIGNER, "120", "D-1"))
    huge = pay(shop.clerk, item(DESIGNER, "900", "D-2"))
    assert [one["state"] for one in (small, large, huge)] == ["awaiting_release", "pending_approval", "denied"]
    assert shop.owner.tries("approve", huge).status_code == 409
    assert codes(pay(shop.clerk, item(COURIER, "5", "C-1", category="software"))) == ["no_rule"]
    assert codes(pay(shop.clerk, item(HOSTING, "5", " - "))) == ["no-invoice"]
    assert shop.manager.does("approve", large)["state"] == "awaiting_release"
    assert shop.clerk.tries("release", small).status_code == 403
    change = shop.clerk.propose("remove_payee", address=COURIER)
    assert change["state"] == ("pending_approval" if source == "preset" else "denied")
    work()
    assert shop.paypal.paid_out() == []

    shop.manager.does("release", small)
    shop.owner.does("release", large)
    clock.run(3)
    assert sorted(shop.paypal.paid_out()) == [(DESIGNER, "120.00"), (HOSTING, "24.00")]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        *[("INV-001", other, True) for other in ("inv 001", "INV001", "#Inv.٠٠١", "ＩＮＶ–۰۰۱", "I N V\u200f 0 0 1")],
        ("2026/14", "2026 - 14", True),
        ("2026-14", "202614", True),
        ("فاتورة ٧", "فاتوره7", True),
        ("1/11", "11/1", False),
        ("INV-001", "INV-002", False),
        ("-", "/", False),
    ],
)
def test_spellings_of_an_invoice(one, other, is_same):
    assert is_same_invoice(invoice_key(one), invoice_key(other)) is is_same


def test_an_invoice_is_paid_once_unless_it_is_marked_as_paid_in_parts(shop, clock):
    shop.owner.set_policy(ANYTHING_GOES)
    pay(shop.clerk, item(DESIGNER, "20", "INV-001"))
    assert pay(shop.clerk, item(DESIGNER, "7", "inv ٠٠١"))["state"] == "denied"

    part = pay(shop.clerk, item(DESIGNER, "11", "INV001", part_payment=True))
    assert part["state"] == "pending_approval"
    assert "$20.00" in part["reasons"][0]["message"]
    assert "Earlier payment" in page(shop.manager, f"actions/{part['id']}")
    shop.manager.does("approve", part)
    clock.run(3)
    assert sorted(shop.paypal.paid_out()) == [(DESIGNER, "11.00"), (DESIGNER, "20.00")]

    same_amount = pay(shop.clerk, item(DESIGNER, "20", "1/11"), item(DESIGNER, "3", "11/1"), item(COURIER, "2", "1/11"))
    assert same_amount["decision"] == "allow"
    assert "same amount within a week" in same_amount["warnings"][0]
    clock.run(3)
    clock.jump(days=400)
    assert pay(shop.clerk, item(DESIGNER, "20", "Inv-001"))["state"] == "denied"
    assert pay(shop.clerk, item(DESIGNER, "20"))["warnings"] == []
    twice = pay(shop.clerk, item(COURIER, "1", "C-9"), item(COURIER, "2", "c 9"))
    assert (twice["state"], twice["reasons"][0]["message"][:21]) == ("denied", "Item 2: Item 1 pays t")


def test_of_two_requests_that_wait_for_one_invoice_only_one_is_paid(shop, clock):
    first, second = (pay(shop.clerk, item(DESIGNER, "60", "D-7")) for _ in range(2))
    assert "Another request" in second["warnings"][0]

    shop.manager.does("approve", second)
    assert shop.manager.does("approve", first)["state"] == "denied"
    clock.run(3)
    assert shop.paypal.paid_out() == [(DESIGNER, "60.00")]


def test_scam_warnings_force_approval_whatever_the_policy_says(shop):
    shop.owner.set_policy(ANYTHING_GOES)
    shop.sale(payer_email="Pat.Doe@gmail.com")

    buyer = pay(shop.clerk, item("patdoe+refund@gmail.com", "5"))
    assert (buyer["state"], codes(buyer)[0]) == ("pending_approval", "recent_buyer")
    assert "refund the payment instead" in page(shop.manager, f"actions/{buyer['id']}")
    imitations = ["courier@examp1e.com", "couirer@example.com", "designer@exarnple.co", "courier+new@example.com"]
    for address in [*imitations, "hosting@gmail.com"]:
        asked = pay(shop.clerk, item(address, "5"))
        assert (asked["state"], codes(asked)[0]) == ("pending_approval", "look_alike"), address
    assert HOSTING in page(shop.manager, f"actions/{asked['id']}")
    assert pay(shop.clerk, item("printer@example.com", "5"), item(COURIER, "5"))["decision"] == "allow"


def test_an_unclaimed_item_stays_in_flight_until_it_is_cancelled(shop, clock):
    shop.paypal.set_receiver(DESIGNER, "unregistered")
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "30", "D-1"))
    clock.run(3)
    sent = shop.clerk.sees(batch)
    assert (sent["state"], statuses(sent)) == ("submitted", ["SUCCESS", "UNCLAIMED"])
    assert pay(shop.clerk, item(DESIGNER, "30", "D-1"))["state"] == "denied"
    card = page(shop.clerk, f"actions/{batch['id']}")
    assert "Cancel this item" in card
    assert "Pay only what failed" not in card

    paid, unclaimed = (
        shop.clerk.propose("cancel_payout_item", payout_item_id=one["id"]) for one in sent["result"]["items"]
    )
    clock.run(3)
    assert [shop.clerk.sees(one)["state"] for one in (paid, unclaimed, batch)] == ["denied", "succeeded", "succeeded"]
    assert DESIGNER in page(shop.clerk, f"actions/{unclaimed['id']}")
    assert shop.paypal.paid_out() == [(COURIER, "18.00")]
    assert pay(shop.clerk, item(DESIGNER, "30", "D-1"))["decision"] == "allow"


def test_only_what_failed_is_paid_again_and_only_once(shop, clock):
    shop.paypal.set_receiver(DESIGNER, "failing")
    shop.paypal.set_receiver(HOSTING, "on_hold")
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "10"), item(HOSTING, "5"))
    clock.run(3)
    held = shop.clerk.sees(batch)
    assert (held["state"], statuses(held)) == ("submitted", ["SUCCESS", "FAILED", "ONHOLD"])
    assert "Pay only what failed" in page(shop.clerk, f"actions/{batch['id']}")

    shop.paypal.set_receiver(DESIGNER, "ordinary")
    address = f"/s/candles/actions/{batch['id']}/pay-again"
    assert len({person.browser().post(address).url for person in (shop.clerk, shop.clerk, shop.manager)}) == 1
    shop.paypal.move_payout_item(held["result"]["items"][2]["id"], "SUCCESS")
    clock.run(5)
    done = shop.clerk.sees(batch)
    assert done["state"] == "succeeded"
    assert "1 of 3" in done["notice"]["message"]
    assert sorted(shop.paypal.paid_out()) == [(COURIER, "18.00"), (DESIGNER, "10.00"), (HOSTING, "5.00")]
    assert len(shop.log("action.lines_voided")) == 1
    assert "Pay only what failed" not in page(shop.clerk, f"actions/{batch['id']}")


def test_a_batch_that_pays_nobody_has_failed(shop, clock):
    shop.paypal.set_receiver(COURIER, "blocked")
    shop.paypal.arm("create_payout", "pending")
    batch = pay(shop.clerk, item(COURIER, "18", "C-1"))
    clock.run(3)
    accepted = shop.clerk.sees(batch)
    assert accepted["state"] == "submitted"

    shop.paypal.process_payout(accepted["paypal_id"])
    clock.run(3)
    assert (shop.clerk.sees(batch)["state"], shop.paypal.paid_out()) == ("failed", [])
    assert pay(shop.clerk, item(COURIER, "18", "C-1"))["warnings"] == []


def test_paid_items_can_come_back_later(shop, clock):
    batch = pay(shop.clerk, item(COURIER, "18", "C-1"), item(DESIGNER, "30", "D-1"))
    clock.run(3)
    first, second = (one["id"] for one in shop.clerk.sees(batch)["result"]["items"])

    def moved(payout_item_id, status):
        shop.paypal.move_payout_item(payout_item_id, status)
        shop.clerk.does("reconcile", batch)
        work()
        return shop.clerk.sees(batch)

    assert statuses(moved(second, "ONHOLD")) == ["SUCCESS", "ONHOLD"]
    partly = moved(first, "REVERSED")
    assert (partly["state"], "$18.00" in partly["notice"]["message"]) == ("succeeded", True)
    assert "Part of it did not go through" in shop.manager.news()[-1]
    assert "paid_before" not in codes(pay(shop.clerk, item(COURIER, "60", "C-1")))
    moved(first, "SUCCESS")
    assert "paid_before" in codes(pay(shop.clerk, item(COURIER, "60", "C-1")))
    moved(first, "REFUNDED")
    assert moved(second, "RETURNED")["state"] == "reversed"


@pytest.mark.parametrize("change", [{"receiver": STRANGER}, {"amount_minor": 1900}, {"position": 1}])
def test_a_record_that_differs_from_the_terms_is_no_success(shop, clock, change):
    shop.paypal.set_receiver(COURIER, "on_hold")
    batch = pay(shop.clerk, item(COURIER, "18"))
    clock.run(2)
    with shop.scope():
        PayoutItem.objects.update(status="SUCCESS", read_at=timezone.now() + timedelta(hours=1), **change)
    clock.run(2)

    seen = shop.clerk.sees(batch)
    assert (seen["state"], seen["notice"]["code"]) == ("submitted", "mismatch")


def test_a_long_batch_takes_no_more_queries_than_a_short_one(shop, clock):
    shop.owner.set_policy(ANYTHING_GOES)

    def queries(size):
        items = [item(f"{size}.{number}@crew.example", "1", f"R-{number}") for number in range(size)]
        shop.paypal.set_receiver(items[-1]["recipient"], "failing")
        shop.paypal.arm("create_payout", "pending")
        with CaptureQueriesContext(connection) as captured:
            batch = pay(shop.clerk, *items)
            work()
            shop.paypal.process_payout(shop.clerk.sees(batch)["paypal_id"])
            shop.clerk.does("reconcile", batch)
            work()
            card = page(shop.clerk, f"actions/{batch['id']}")
        assert shop.clerk.sees(batch)["state"] == "succeeded"
        assert card.index(items[-1]["recipient"]) < card.index(items[0]["recipient"])
        assert card.count("Invoice reference") == 5
        assert items[-1]["recipient"] in page(shop.clerk, f"actions/{batch['id']}/items")
        # The database takes a long insert in parts.
        return sum(not query["sql"].startswith("INSERT") for query in captured)

    short = queries(7)
    assert queries(250) <= short + 20
    assert len(shop.paypal.paid_out()) == 6 + 249
