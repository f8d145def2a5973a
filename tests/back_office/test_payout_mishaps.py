"""Payouts when PayPal is late, changes its mind or points at the wrong batch."""

from uuid import uuid4

import httpx
import pytest

from approvals.execution.sweeper import sweep
from paypal_gateway.models import Payout, PayoutItem
from tests.back_office.billing import intercept
from tests.back_office.disputes import hear_of
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, page, pay, with_payees
from tests.cast import codes
from tests.workers import work


@pytest.fixture
def shop(candles):
    return with_payees(candles)


def pay_again(person, batch):
    return {"id": person.browser().post(f"/s/candles/actions/{batch['id']}/pay-again").url.rpartition("/")[2]}


def test_a_duplicate_that_points_at_another_batch_is_not_taken_for_ours(shop, clock, monkeypatch):
    earlier = pay(shop.clerk, item(COURIER, "18"))
    clock.run(2)
    link = {"href": f"/v1/payments/payouts/{shop.clerk.sees(earlier)['paypal_id']}"}
    refusal = {"name": "USER_BUSINESS_ERROR", "details": [{"field": "SENDER_BATCH_ID", "link": [link]}]}
    intercept(monkeypatch).answer("/v1/payments/payouts", lambda request, fetch: httpx.Response(400, json=refusal))

    batch = pay(shop.clerk, item(COURIER, "18"))
    clock.run(5)

    held = shop.clerk.sees(batch)
    assert (held["state"], held["paypal_id"], len(shop.log("action.held"))) == ("uncertain", None, 1)
    assert shop.paypal.paid_out() == [(COURIER, "18.00")]


@pytest.mark.parametrize(("days", "state", "sends"), [(28, "succeeded", 2), (30, "uncertain", 1)])
def test_a_batch_is_replayed_only_while_paypal_remembers_its_id(shop, clock, days, state, sends):
    shop.paypal.arm("create_payout", "drop", when="after")
    batch = pay(shop.clerk, item(COURIER, "18", "C-1"))
    work()

    clock.jump(days=days, minutes=1)
    clock.run(2)

    assert (shop.clerk.sees(batch)["state"], len(shop.paypal.writes())) == (state, sends)
    assert shop.paypal.paid_out() == [(COURIER, "18.00")]
    assert "paid_before" in codes(pay(shop.clerk, item(COURIER, "18", "C-1")))


@pytest.mark.parametrize("ending", ["failed", "reversed"])
def test_an_item_paid_after_its_batch_came_to_nothing_counts_again(shop, clock, ending):
    shop.paypal.set_receiver(COURIER, "blocked" if ending == "failed" else "ordinary")
    batch = pay(shop.clerk, item(COURIER, "30", "C-1"))
    clock.run(2)
    sent = shop.clerk.sees(batch)

    def moved(status):
        shop.paypal.move_payout_item(sent["result"]["items"][0]["id"], status)
        hear_of(shop, sent["paypal_id"], Payout)
        return shop.clerk.sees(batch)

    assert moved("BLOCKED" if ending == "failed" else "REVERSED")["state"] == ending
    shop.manager.does("dismiss", batch)
    assert moved("SUCCESS")["notice"]["code"] == "paid_after_all"

    assert pay_again(shop.clerk, batch)["id"] == batch["id"]
    assert {"paid_before", "payout-split"} <= set(codes(pay(shop.clerk, item(COURIER, "30", "C-1"))))
    hear_of(shop, sent["paypal_id"], Payout)
    assert len([news for news in shop.manager.news() if "after all" in news]) == 1
    assert shop.paypal.paid_out() == [(COURIER, "30.00")]

    assert moved("RETURNED")["notice"]["code"] == "paypal_status"
    assert pay(shop.clerk, item(COURIER, "30", "C-1"))["decision"] == "allow"


def test_what_failed_is_offered_again_if_paypal_refuses_the_second_try_outright(shop, clock):
    shop.paypal.set_receiver(DESIGNER, "failing")
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "10"))
    clock.run(2)
    shop.paypal.set_receiver(DESIGNER, "ordinary")
    shop.paypal.arm("create_payout", "issue", issue="INSUFFICIENT_FUNDS")
    refused = pay_again(shop.clerk, batch)
    work()
    assert shop.clerk.sees(refused)["state"] == "failed"

    for person in (shop.manager, shop.clerk):
        pay_again(person, batch)
        clock.run(2)

    assert shop.paypal.paid_out() == [(COURIER, "18.00"), (DESIGNER, "10.00")]


def test_nothing_is_offered_again_from_a_record_that_differs_from_the_terms(shop, clock):
    shop.paypal.set_receiver(COURIER, "failing")
    shop.paypal.set_receiver(DESIGNER, "on_hold")
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "10"))
    clock.run(2)
    with shop.scope():
        PayoutItem.objects.filter(status="FAILED").update(position=None)
    clock.run(2)

    assert shop.clerk.sees(batch)["notice"]["code"] == "mismatch"
    assert "Pay only what failed" not in page(shop.clerk, f"actions/{batch['id']}")


def test_a_payout_made_elsewhere_counts_even_if_its_id_looks_like_ours(shop):
    theirs = {"recipient_type": "EMAIL", "receiver": DESIGNER, "amount": {"value": "45", "currency": "USD"}}
    body = {"sender_batch_header": {"sender_batch_id": str(uuid4())}, "items": [theirs]}
    hear_of(shop, shop.paypal.as_another_caller("v1/payments/payouts", body)["batch_header"]["payout_batch_id"], Payout)

    assert codes(pay(shop.clerk, item(DESIGNER, "6"))) == ["payout-split"]


def test_an_approval_does_not_cover_a_warning_that_its_card_never_showed(shop):
    shop.sale(payer_email=COURIER)
    batch = pay(shop.clerk, item(COURIER, "5"), item(DESIGNER, "5"))
    shop.sale(payer_email=DESIGNER)

    again = shop.manager.does("approve", batch)

    assert (again["state"], "Item 2" in again["warnings"][0]) == ("pending_approval", True)
    assert shop.manager.does("approve", batch)["state"] == "queued"


def test_a_former_address_is_known_in_any_spelling(shop):
    shop.owner.set_policy(ANYTHING_GOES)
    shop.manager.does("approve", shop.clerk.propose("remove_payee", address=COURIER))
    work()

    assert "address_changed" in codes(pay(shop.clerk, item("courier+june@example.com", "5")))


def test_a_total_beyond_any_amount_is_refused_in_words(shop):
    for digits in (11, 12, 13, 14):
        arguments = {"currency": "USD", "items": [item(COURIER, "9" * digits)] * 2}
        asked = shop.clerk.post(
            "actions", {"tool": "create_payout", "arguments": arguments}, Idempotency_Key=f"{digits}"
        )
        assert asked.status_code == 400 or asked.json()["state"] == "denied"
    page(shop.owner, "approvals")


def test_a_second_try_is_not_sent_once_paypal_has_paid_the_first(shop, clock):
    shop.paypal.set_receiver(DESIGNER, "blocked")
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "60"))
    shop.manager.does("approve", batch)
    clock.run(2)
    shop.paypal.set_receiver(DESIGNER, "ordinary")
    again, sent = pay_again(shop.clerk, batch), shop.clerk.sees(batch)
    shop.paypal.move_payout_item(sent["result"]["items"][1]["id"], "SUCCESS")
    hear_of(shop, sent["paypal_id"], Payout)

    assert codes(shop.manager.does("approve", again))[0] == "paid_before"
    work()
    assert shop.paypal.paid_out() == [(COURIER, "18.00"), (DESIGNER, "60.00")]


def test_a_failed_item_is_paid_again_only_from_its_batch(shop, clock):
    shop.owner.set_policy(ANYTHING_GOES)
    shop.paypal.set_receiver(COURIER, "blocked")
    batch = pay(shop.clerk, item(COURIER, "30"))
    clock.run(2)
    shop.paypal.set_receiver(COURIER, "ordinary")
    shop.owner.set_policy(ANYTHING_GOES.replace("allow", "needs_approval"))
    retry = pay_again(shop.clerk, batch)
    offered = shop.manager.tries("offer", retry, amount="20.00")
    clock.jump(hours=25)
    sweep()

    asked_again = shop.clerk.tries("ask_again", retry)
    for again in (asked_again.json(), pay_again(shop.clerk, batch)):
        if "id" in again:
            shop.manager.does("approve", again)
    clock.run(2)

    assert shop.paypal.paid_out().count((COURIER, "30.00")) == 1
    assert (offered.status_code, asked_again.status_code) == (409, 409)
