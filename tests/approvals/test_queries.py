"""What a request costs the database. docs/performance.md gives these numbers, and `make bench` what they come to."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.decisions.proposing import Origin, propose
from approvals.models import Channel
from tests.workers import work

ALLOWED, SENT_FOR_APPROVAL, REPEATED = 47, 60, 5


def queries_of_propose(cast, capture_id, amount):
    with cast.scope(), CaptureQueriesContext(connection) as queries:
        propose(
            member=cast.clerk.member,
            tool_name="create_refund",
            arguments={"capture_id": capture_id, "amount": amount, "currency": "USD"},
            idempotency_key=capture_id,
            origin=Origin(channel=Channel.API),
        )
    return sum("SAVEPOINT" not in query["sql"] for query in queries)


def test_propose_makes_a_fixed_number_of_queries_however_many_came_before(candles):
    sales = [candles.sale(payer_email=f"buyer{number}@example.com") for number in range(4)]

    counts = []
    for capture_id, amount in zip(sales, ["1.00", "60.00", "1.00", "60.00"], strict=True):
        counts += [queries_of_propose(candles, capture_id, amount) for _ in range(2)]
        work()

    assert counts == [ALLOWED, REPEATED, SENT_FOR_APPROVAL, REPEATED] * 2
    assert candles.paypal.refunded() == ["1.00", "1.00"]
