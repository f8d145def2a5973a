import pytest

from tests.workers import work

REASON = 'وصلت البرطمانات مكسورة, said "Joan"\nand again'


@pytest.fixture
def export(candles):
    candles.manager.does("approve", candles.clerk.refund(candles.sale(), "120.00", reason=REASON))
    work()
    return candles.owner.get("audit/export.jsonl").getvalue()
