import pytest

from tests.purchases.buying import MANDATE, link_wallet, list_supplier


@pytest.fixture
def shop(candles, clock):
    link_wallet(candles, clock)
    list_supplier(candles)
    return candles


@pytest.fixture
def buyer(shop):
    return shop.enlist("Buyer", MANDATE)
