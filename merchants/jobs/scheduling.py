"""Asking for work to be done, and handing what is due to the queue, fairly between shops."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django_q.tasks import async_task
from django_scopes import scope, scopes_disabled

from audit import chain
from merchants.jobs.waking import wake
from merchants.models import Job

# A job that was offered and not started, or whose worker stopped renewing it, is offered again after this long.
HOLD = timedelta(seconds=10)
# It runs several times for each job, and the ORM would take most of that time to build it.
_COUNT_DUE_AND_HELD = """
    SELECT lane, in_background, COUNT(*), COUNT(CASE WHEN held_until > %(now)s THEN 1 END) FROM merchants_job
    WHERE shop_id = %(shop)s AND queue = %(queue)s AND (held_until > %(now)s OR due_at <= %(now)s)
    GROUP BY lane, in_background
"""


class Queue(StrEnum):
    DECIDER = "decider"
    PLANNER = "planner"
    EXECUTOR = "executor"


class Lane(StrEnum):
    """Messages go to servers that may hang, and must not wait for other work either.

    So they take none of a shop's slots. Each lane runs one job at a time for all shops together, the oldest first.
    """

    MAIL = "mail"
    CHAT = "chat"


@dataclass(frozen=True)
class JobType:
    """Names a function of `(shop, subject)` that is safe to run twice, and runs once at a time for each subject.

    It returns None when done, or how long to wait before it runs again. Background work takes one of a shop's slots
    at most, so that it cannot hold up a payment. Rows store the name, so moving a function takes a data migration.
    """

    function: str
    queue: Queue
    in_background: bool = False
    lane: Lane | None = None


class TryLater(Exception):
    """A fault that should pass. The job runs again, with backoff, and no sooner than `retry_after`."""

    def __init__(self, *, retry_after: timedelta = timedelta(0)) -> None:
        super().__init__()
        self.retry_after = retry_after


def schedule(job_type: JobType, *, shop_id: str, subject: str = "", after: timedelta = timedelta(0)) -> None:
    """Have the job run, no later than `after` from now unless it is backing off. It commits with the caller."""
    due_at = timezone.now() + after
    with chain.locked(shop_id):
        job = Job.objects.filter(function=job_type.function, subject=subject).first()
        if job is None:
            Job.objects.create(
                shop_id=shop_id,
                function=job_type.function,
                subject=subject,
                queue=job_type.queue,
                in_background=job_type.in_background,
                lane=job_type.lane or "",
                due_at=due_at,
            )
        elif job.lease:
            # It is running, and may have read too early to see what the caller has yet to commit.
            Job.objects.filter(pk=job.pk).update(asked_again_for=min(due_at, job.asked_again_for or due_at))
        elif not job.failures and due_at < job.due_at:
            Job.objects.filter(pk=job.pk).update(due_at=due_at)
        if not after:
            fill_slots(shop_id=shop_id, queue=job_type.queue)


def unschedule(job_type: JobType, *, subject: str) -> None:
    """Drop a job that has nothing left to do, unless it has been offered already. The caller holds the lock."""
    Job.objects.filter(function=job_type.function, subject=subject, held_until=None).delete()


def scheduled_subjects(job_type: JobType) -> set[str]:
    return set(Job.objects.filter(function=job_type.function).values_list("subject", flat=True))


def is_scheduled(job_type: JobType, subject: str) -> bool:
    return Job.objects.filter(function=job_type.function, subject=subject).exists()


def offer_due_jobs(queue: str) -> None:
    """The clock's tick."""
    with scopes_disabled():
        shop_ids = set(_due(queue, timezone.now()).values_list("shop_id", flat=True).distinct())
    for shop_id in shop_ids:
        with scope(shop=shop_id), chain.locked(shop_id):
            fill_slots(shop_id=shop_id, queue=queue)


def fill_slots(*, shop_id: str, queue: str) -> None:
    """Offer a shop's oldest due jobs, until it has half of the queue's workers. The caller holds the lock."""
    now = timezone.now()
    with connection.cursor() as cursor:
        at = connection.ops.adapt_datetimefield_value(now)
        cursor.execute(_COUNT_DUE_AND_HELD, {"shop": shop_id, "queue": str(queue), "now": at})
        kinds = cursor.fetchall()
    held: list[bool] = []
    waiting: Counter[str] = Counter()
    for lane, in_background, count, held_count in kinds:
        waiting[lane] += count - held_count
        held += [] if lane else [bool(in_background)] * held_count
    for lane in filter(None, +waiting):
        _fill_lane(lane, shop_id, queue, now)
    for _ in range(min(waiting[""], max(1, settings.WORKERS[queue] // 2) - len(held))):
        due = _due(queue, now).filter(lane="")
        due = due.filter(in_background=False) if any(held) else due
        # The first slot goes to whatever somebody is waiting for. After that, background work has its turn by age.
        order = ["due_at"] if False in held else ["in_background", "due_at"]
        job = due.order_by(*order).only("in_background").first()
        if job is None:
            return
        held.append(job.in_background)
        _offer(job.pk, shop_id, queue, now)


def _fill_lane(lane: str, shop_id: str, queue: str, now: datetime) -> None:
    """When it is another shop's turn, the clock's next tick offers its job, under that shop's lock."""
    with scopes_disabled():
        is_busy = Job.objects.filter(queue=queue, lane=lane, held_until__gt=now).exists()
        oldest = None if is_busy else _due(queue, now).filter(lane=lane).order_by("due_at", "pk").first()
    if oldest and oldest.shop_id == shop_id:
        _offer(oldest.pk, shop_id, queue, now)


def _offer(job_id: int, shop_id: str, queue: str, now: datetime) -> None:
    if _due(queue, now).filter(pk=job_id).update(held_until=now + HOLD, lease=None):
        async_task("merchants.jobs.running.run", shop_id, job_id, cluster=queue)
        wake(queue)


def _due(queue: str, now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(queue=queue, due_at__lte=now).exclude(held_until__gt=now)
