"""From an approval to the first request at PayPal, against the start of an empty task on the same cluster."""

import random
import time
from datetime import datetime
from statistics import median

from tests.bench.rows import Row
from tests.bench.stage import open_shops, stage, wait_for_the_executor
from tests.e2e.installation import eventually

WARM_UP = 8  # Each worker's first job opens its connections.
ROUNDS = 40
POLICY = "{version: 1, currencies: [USD], rules: [{id: all, when: {effect: refund}, then: needs_approval}]}"


def after_an_approval(shop):
    """Seconds to the first request: since the approval was logged as complete, and since it was sent."""
    from audit.selectors import entries

    action = shop.clerk.refund(shop.sales.pop(), "1.00")
    earlier = len(shop.paypal.requests())
    rest()
    sent_at = time.time()
    shop.manager.post(f"actions/{action['id']}/approve").raise_for_status()
    rest()
    wait_for_the_executor()
    assert shop.clerk.sees(action)["state"] == "succeeded"
    arrived_at = datetime.fromisoformat(shop.paypal.requests()[earlier]["time"]).timestamp()
    granted = entries(shop.cast.shop.pk).get(type="action.queued", subject=action["id"])
    return arrived_at - granted.at.timestamp(), arrived_at - sent_at


def after_an_enqueue(*, woken):
    from django_q.models import Task
    from django_q.tasks import async_task

    from merchants.jobs.scheduling import Queue
    from merchants.jobs.waking import wake

    rest()
    sent_at = time.time()
    task_id = async_task("time.time", cluster=Queue.EXECUTOR, save=True)
    if woken:
        wake(Queue.EXECUTOR)
    rest()
    return eventually(Task.objects.filter(pk=task_id).first).result - sent_at


def rest():
    """Keeps off the processor, and out of step with the queue's polling."""
    time.sleep(random.uniform(0.05, 0.1))


def measure():
    with stage() as product:
        (shop,) = open_shops(product, 1, sales=WARM_UP + ROUNDS)
        shop.cast.owner.set_policy(POLICY)
        rounds = [
            (*after_an_approval(shop), after_an_enqueue(woken=False), after_an_enqueue(woken=True))
            for _ in range(WARM_UP + ROUNDS)
        ]
    ours, since_sent, empty, woken = (1000 * median(times) for times in zip(*rounds[WARM_UP:], strict=True))
    yield Row.at_most(
        1.5,
        work="From approval to the first request at PayPal",
        measured=f"{ours:.0f} ms ({since_sent:.0f} ms from the approver's request)",
        baseline=f"An empty task starts in {empty:.0f} ms ({woken:.0f} ms with our wake-up)",
        ratio=ours / empty,
    )
