"""The workers, in the test's own process: the real queue table and jobs, each run with only its role's keys."""

from django.db import connection
from django.test import override_settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from config.keys import ROLE_KEYS
from merchants.jobs.scheduling import Queue, offer_due_jobs
from merchants.models import Job
from tests.settings import ALL_KEYS

ROLE_OF = {Queue.DECIDER: "web", Queue.PLANNER: "planner", Queue.EXECUTOR: "executor"}


def as_role(role):
    return override_settings(KEYS={name: ALL_KEYS[name] for name in ROLE_KEYS[role]})


def _is_idle(queue):
    """Nearly always so while a test lets time pass, and the ORM takes many times longer to find that out."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT 1 FROM {Job._meta.db_table} WHERE queue = %s AND due_at <= %s "
            f'UNION ALL SELECT 1 FROM {OrmQ._meta.db_table} WHERE "key" = %s',
            [str(queue), now, str(queue)],
        )
        return not cursor.fetchall()


def run_next(queue):
    """Run one task. False when nothing is due."""
    if _is_idle(queue):
        return False
    offer_due_jobs(queue)
    waiting = OrmQ.objects.filter(key=queue).order_by("pk").first()
    if waiting is None:
        return False
    task = SignedPackage.loads(waiting.payload)
    waiting.delete()
    with as_role(ROLE_OF[queue]):
        import_string(task["func"])(*task["args"])
    return True


def work(*queues):
    """Run these queues, or all, until nothing is due."""
    for _ in range(2000):
        if not sum(run_next(queue) for queue in queues or Queue):
            return
    raise AssertionError("The jobs never came to rest.")
