from datetime import timedelta
from itertools import permutations

from django.utils import timezone

from merchants.money import Money
from paypal_gateway.mirror import upsert
from paypal_gateway.models import Payment


def test_reads_in_any_order_end_with_the_newest_direct_one_and_every_detail(candles):
    now = timezone.now()
    reads = [
        {"status": "PENDING", "read_at": now, "order_id": "ORDER1"},
        {"status": "REFUNDED", "read_at": now + timedelta(seconds=1), "payer_name": "Layla Haddad"},
        {
            "status": "COMPLETED",
            "read_at": now + timedelta(hours=1),
            "is_from_search": True,
            "payer_name": "L",
            "note": "Hi",
        },
    ]
    with candles.scope():
        for number, sequence in enumerate(permutations(reads)):
            for read in sequence:
                upsert(Payment, candles.connection, f"P{number}", amount=Money(100, "USD"), created_at=now, **read)
        endings = list(Payment.objects.values_list("status", "order_id", "payer_name", "note"))
    assert endings == [("REFUNDED", "ORDER1", "Layla Haddad", "Hi")] * 6
