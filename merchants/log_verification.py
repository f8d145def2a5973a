"""The Verify button: a short log is checked at once, and a long one by a worker."""

from datetime import timedelta

from audit import chain, verifying
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Shop

VERIFY_LOG = JobType("merchants.log_verification.carry_on", Queue.EXECUTOR, in_background=True)


def verify_log(shop: Shop) -> None:
    with chain.locked(shop.pk):
        verifying.begin(shop.pk)
        schedule(VERIFY_LOG, shop_id=shop.pk, after=timedelta(seconds=1))
    verifying.advance(shop.pk)


def carry_on(shop: Shop, subject: str) -> timedelta | None:
    return timedelta(0) if verifying.advance(shop.pk) else None
