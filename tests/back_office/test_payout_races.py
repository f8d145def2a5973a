"""Simultaneous payouts, each on its own database connection."""

import pytest

from tests.approvals.test_races import at_once
from tests.back_office.payouts import COURIER, DESIGNER, HOSTING, item, pay, with_payees
from tests.cast import tally


@pytest.mark.django_db(transaction=True)
def test_twins_splits_and_second_tries_that_race_are_paid_once(candles, clock):
    shop = with_payees(candles)
    shop.paypal.set_receiver(HOSTING, "failing")
    failed = pay(shop.clerk, item(HOSTING, "7"))
    clock.run(2)
    shop.paypal.set_receiver(HOSTING, "ordinary")
    browsers = [person.browser() for person in (shop.clerk, shop.manager, shop.owner)]

    twins = at_once(lambda ref: pay(shop.clerk, item(DESIGNER, "5", ref)), ["INV-7", "inv 7", "Inv٧", "#INV7"])
    splits = at_once(lambda amount: pay(shop.clerk, item(COURIER, amount)), ["20"] * 4)
    tries = at_once(lambda browser: browser.post(f"/s/candles/actions/{failed['id']}/pay-again").url, browsers)
    clock.run(2)

    assert (tally(twins), tally(splits)) == ({"queued": 1, "denied": 3}, {"queued": 2, "pending_approval": 2})
    assert len(set(tries)) == 1
    assert sorted(shop.paypal.paid_out()) == [*[(COURIER, "20.00")] * 2, (DESIGNER, "5.00"), (HOSTING, "7.00")]
