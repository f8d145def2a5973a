"""How many refunds the executor sends while PayPal is slow, against the most that its workers could."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max
from django_scopes import scopes_disabled

from tests.bench.rows import Row
from tests.bench.stage import open_shops, stage, wait_for_the_executor

SHOPS = 20
REFUNDS_EACH = 5
SECONDS_TO_ANSWER = 0.3


def measure():
    with stage() as product:
        from approvals.models import Action

        shops = open_shops(product, SHOPS, sales=REFUNDS_EACH)
        earlier = [len(shop.paypal.requests()) for shop in shops]
        for shop in shops:
            shop.paypal.arm("*", "delay", seconds=SECONDS_TO_ANSWER, times=None)
        # They are asked for many times faster than they can be sent, so a backlog forms at once.
        count = len([shop.clerk.refund(shop.sales.pop(), "1.00") for _ in range(REFUNDS_EACH) for shop in shops])
        wait_for_the_executor()
        assert all(shop.paypal.refunded() == ["1.00"] * REFUNDS_EACH for shop in shops)
        calls = [call for shop, skip in zip(shops, earlier, strict=True) for call in shop.paypal.requests()[skip:]]
        assert {call["fault"] for call in calls} == {"delay"}
        with scopes_disabled():
            assert Action.objects.filter(state="succeeded").count() == count
            last_success = Action.objects.aggregate(last=Max("moved_at"))["last"]
        workers = settings.WORKERS["executor"]
    arrivals = sorted(datetime.fromisoformat(call["time"]) for call in calls)
    # The reads that bring the mirror up to date give way to refunds, so many come after the last success.
    ended = max(last_success, arrivals[-1] + timedelta(seconds=SECONDS_TO_ANSWER))
    ours = count / (ended - arrivals[0]).total_seconds()
    ideal = workers / (SECONDS_TO_ANSWER * len(calls) / count)
    yield Row.at_least(
        0.8,
        work=f"Executor throughput over {SHOPS} shops, PayPal answering in {SECONDS_TO_ANSWER * 1000:.0f} ms",
        measured=f"{ours:.2f} refunds a second",
        baseline=f"{workers} workers, {len(calls) / count:.1f} calls each refund: {ideal:.2f} a second",
        ratio=ours / ideal,
    )
