"""The payee list, and what a change to it does to payouts."""

import json

import pytest

from audit.selectors import entries
from merchants.models import Payee
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, page, pay, with_payees
from tests.cast import codes
from tests.workers import work

NEW = "studio@lettering.example"


@pytest.fixture
def shop(candles):
    return with_payees(candles)


def carry_out(shop, tool, **arguments):
    action = shop.clerk.propose(tool, **arguments)
    shop.manager.does("approve", action)
    work()
    assert shop.clerk.sees(action)["state"] == "succeeded"
    return action


def test_no_policy_lets_the_list_change_without_approval(shop, souq):
    by_code = "  - {id: code, when: {tool: create_payout, merchant_category_code: ['4215']}, then: deny}\n"
    shop.owner.set_policy(ANYTHING_GOES.replace("rules:\n", f"rules:\n{by_code}"))
    details = {"name": "Van Hire", "address": "Van@Hire.example", "category": "Courier"}
    asked = [
        shop.owner.propose("add_payee", **details, merchant_category_code="٤٢١٥"),
        shop.owner.propose("update_payee", address=COURIER, category="software"),
        shop.owner.propose("remove_payee", address=DESIGNER),
    ]
    work()
    assert {shop.owner.sees(one)["state"] for one in asked} == {"pending_approval"}
    assert "Van Hire" not in page(shop.clerk, "records/payees")
    assert "Before this change" in page(shop.manager, f"actions/{asked[1]['id']}")

    for one in asked:
        shop.manager.does("approve", one)
    work()
    listed = page(shop.clerk, "records/payees")
    assert ("van@hire.example · courier" in listed, f"{COURIER} · software" in listed) == (True, True)
    assert DESIGNER not in listed
    assert codes(pay(shop.clerk, item("van@hire.example", "5"))) == ["code"]
    assert shop.paypal.writes() == []
    assert not any(
        text in json.dumps([one.line for one in entries("candles")]) for text in ("Van Hire", "hire.example")
    )
    payee_id = shop.clerk.sees(asked[0])["result"]["id"]
    assert "4215" in page(shop.clerk, f"records/payees/{payee_id}")
    assert souq.clerk.browser().get(f"/s/souq/records/payees/{payee_id}").status_code == 404


def test_a_change_that_makes_no_sense_is_denied_and_an_imitation_is_pointed_out(shop):
    def first_code(tool, **arguments):
        return codes(shop.clerk.propose(tool, **arguments))[0]

    assert first_code("add_payee", name="Other", address=COURIER, category="x") == "address_taken"
    assert first_code("add_payee", name=" COURIER", address=NEW, category="x") == "name_taken"
    assert first_code("add_payee", name="Other", address="courler@example.com", category="x") == "look_alike"
    assert first_code("update_payee", address=COURIER, new_address=DESIGNER) == "address_taken"
    assert first_code("update_payee", address=COURIER, category="courier") == "no_change"
    assert first_code("remove_payee", address=NEW) == "not_found"


def test_a_new_address_cancels_what_waited_and_keeps_what_was_paid(shop, clock):
    pay(shop.clerk, item(DESIGNER, "40", "D-1"))
    clock.run(3)
    waiting, other = pay(shop.clerk, item(COURIER, "1"), item(DESIGNER, "90")), pay(shop.clerk, item(COURIER, "90"))

    carry_out(shop, "update_payee", address=DESIGNER, new_address=NEW)
    assert [shop.clerk.sees(one)["state"] for one in (waiting, other)] == ["cancelled", "pending_approval"]
    assert "the payee list changed" in shop.clerk.news()[-1]
    assert codes(pay(shop.clerk, item(NEW, "5", "d1")))[0] == "paid_before"
    assert codes(pay(shop.clerk, item(NEW, "11"))) == ["address_changed", "payout-split"]
    assert "taken off the payee list" in pay(shop.clerk, item(DESIGNER, "5"))["warnings"][0]
    clock.jump(days=15)
    assert pay(shop.clerk, item(NEW, "11"))["decision"] == "allow"


def test_removing_a_payee_and_adding_them_again_is_a_change_of_address(shop, clock):
    pay(shop.clerk, item(DESIGNER, "40", "D-1"))
    clock.run(3)
    waiting = pay(shop.clerk, item(DESIGNER, "90"))

    carry_out(shop, "remove_payee", address=DESIGNER)
    assert shop.clerk.sees(waiting)["state"] == "cancelled"
    carry_out(shop, "add_payee", name="designer", address=NEW, category="contractor")
    assert codes(pay(shop.clerk, item(NEW, "5", "D-1")))[:2] == ["paid_before", "address_changed"]


def test_a_payee_who_changes_after_the_decision_is_decided_on_again(shop, clock):
    shop.owner.set_policy(ANYTHING_GOES.replace("when: {}", "when: {tool: create_payout, category: [contractor]}"))
    queued = pay(shop.clerk, item(DESIGNER, "5"))
    assert queued["state"] == "queued"
    with shop.scope():
        Payee.objects.filter(address=DESIGNER).update(category="gifts")
    clock.run(2)

    assert (shop.clerk.sees(queued)["state"], shop.paypal.writes()) == ("denied", [])
