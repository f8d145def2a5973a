import pytest

from tests.back_office.payouts import COURIER, DESIGNER, item, pay, with_payees


@pytest.fixture
def shop(candles):
    return with_payees(candles)


def test_a_batch(shop, clock):
    batch = pay(shop.clerk, item(COURIER, "18"), item(DESIGNER, "30", "INV-1"))
    clock.run(3)
    assert shop.clerk.sees(batch)["state"] == "succeeded"
    assert shop.paypal.paid_out() == [(COURIER, "18.00"), (DESIGNER, "30.00")]
