"""Each way of paying, through a lost answer, a lost request and a killed worker."""

import pytest

from merchants.jobs.scheduling import Queue
from paypal_gateway.client import PayPal
from tests.faults.workers.mortal import die, is_killed
from tests.purchases.buying import SUPPLIER, buy, holder_approves, item, order_of
from tests.workers import work

OPERATIONS = {"wallet": "create_order", "link": "capture_order", "supplier": "create_payout"}


def queue_a_purchase(way, shop, buyer):
    if way != "link":
        return buy(buyer, **({"supplier": SUPPLIER} if way == "supplier" else {}))
    purchase = buy(buyer, item("Laser printer", "24.00"))
    order_id = order_of(shop, purchase)
    holder_approves(shop, order_id, settle=False)
    # The executor reads the order, and the decider counts the approval.
    work(Queue.EXECUTOR)
    work(Queue.DECIDER)
    return purchase


def work_and_die_after_sending():
    send = PayPal.send
    PayPal.send = lambda *args, **kwargs: (send(*args, **kwargs), die())
    work()


@pytest.mark.django_db(transaction=True)
def test_each_way_of_paying_pays_once(shop, buyer, clock, subtests):
    for way, operation in OPERATIONS.items():
        for mishap in ("after", "before", "killed"):
            with subtests.test(way=way, mishap=mishap):
                before, purchase = len(shop.paypal.ledger()), queue_a_purchase(way, shop, buyer)
                assert buyer.sees(purchase)["state"] == "queued"
                if mishap == "killed":
                    assert is_killed(work_and_die_after_sending)
                else:
                    shop.paypal.arm(operation, "drop", when=mishap)
                for seconds in (0, 12, 3, 9):
                    clock.jump(seconds=seconds)
                    work()

                assert shop.log("action.uncertain")[-1].subject == purchase["id"]
                assert (buyer.sees(purchase)["state"], len(shop.paypal.ledger()) - before) == ("succeeded", 1)


def test_a_charge_whose_key_paypal_forgot_is_stopped_by_its_invoice_id(shop, buyer, clock):
    shop.paypal.arm("create_order", "drop", when="after")
    shop.paypal.arm("create_order", "forget_keys")
    purchase = buy(buyer)
    clock.run(10)
    assert (buyer.sees(purchase)["state"], len(shop.paypal.ledger())) == ("uncertain", 1)

    shop.mirror(shop.paypal.ledger()[0]["id"])  # As its webhook would.
    clock.run(10)
    assert (buyer.sees(purchase)["state"], len(shop.paypal.ledger())) == ("succeeded", 1)
