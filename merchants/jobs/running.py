"""What a worker does with a job: take its lease, run it in the shop's scope, and record when it is next due."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from audit import chain
from merchants.jobs.scheduling import HOLD, TryLater, fill_slots
from merchants.models import Job, Shop
from merchants.tenancy import in_shop

logger = logging.getLogger(__name__)

# Short, so that a payment ends soon after PayPal recovers. Nobody waits on background work, or for a bug to pass.
_LONGEST_BACKOFF = timedelta(seconds=8)
_LONGEST_PATIENT_BACKOFF = timedelta(seconds=60)


def run(shop_id: str, job_id: int) -> None:
    shop = Shop.objects.get(pk=shop_id)
    with in_shop(shop):
        job = _start(shop_id, job_id)
        if job is None:
            return
        try:
            with _renewing(_leased(job)):
                wait = import_string(job.function)(shop, job.subject)
            failures = 0
        except TryLater as fault:
            failures = job.failures + 1
            longest = _LONGEST_PATIENT_BACKOFF if job.in_background or job.lane else _LONGEST_BACKOFF
            wait = max(_backoff(failures, longest), fault.retry_after)
        except Exception:
            logger.exception("Job %s failed for %s, and will run again.", job.function, job.subject)
            failures = job.failures + 1
            wait = _backoff(failures, _LONGEST_PATIENT_BACKOFF)
        _finish(job, wait=wait, failures=failures)


def _start(shop_id: str, job_id: int) -> Job | None:
    """Losing the race is normal: the queue delivers at least once."""
    with chain.locked(shop_id):
        now = timezone.now()
        offered = Job.objects.filter(pk=job_id, lease=None, held_until__isnull=False)
        if not offered.update(lease=uuid.uuid4(), held_until=now + HOLD, asked_again_for=None):
            return None
        return Job.objects.get(pk=job_id)


def _finish(job: Job, *, wait: timedelta | None, failures: int) -> None:
    with chain.locked(job.shop_id):
        current = _leased(job).first()
        if current is None:
            return
        next_times = [] if wait is None else [timezone.now() + wait]
        if current.asked_again_for and not failures:
            next_times.append(current.asked_again_for)
        if next_times:
            _leased(job).update(
                due_at=min(next_times), failures=failures, lease=None, held_until=None, asked_again_for=None
            )
        else:
            current.delete()
        fill_slots(shop_id=job.shop_id, queue=job.queue)


def _leased(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def _backoff(failures: int, longest: timedelta) -> timedelta:
    return min(timedelta(seconds=2 ** min(failures - 1, 10)), longest)


@contextmanager
def _renewing(leased: QuerySet[Job]) -> Iterator[None]:
    """Renewal lets the lease be short, so that a killed worker's job is soon taken over."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(HOLD.total_seconds() / 4):
            with suppress(Error):
                leased.update(held_until=timezone.now() + HOLD)
            connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
