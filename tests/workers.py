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


def _sql(statement, *values):
    """A test asks these hundreds of times, and the ORM takes many times longer to answer."""
    with connection.cursor() as cursor:
        cursor.execute(statement.format(jobs=Job._meta.db_table, tasks=OrmQ._meta.db_table), values)
        return cursor.fetchall() if cursor.description else None


def run_next(queue):
    """Run one task. False when nothing is due."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    unoffered = "SELECT 1 FROM {jobs} WHERE queue = %s AND due_at <= %s AND (held_until IS NULL OR held_until <= %s)"
    if _sql(unoffered, str(queue), now, now):
        offer_due_jobs(queue)
    waiting = _sql('SELECT id, payload FROM {tasks} WHERE "key" = %s ORDER BY id LIMIT 1', str(queue))
    if not waiting:
        return False
    ((number, payload),) = waiting
    _sql('DELETE FROM "{tasks}" WHERE id = %s', number)
    task = SignedPackage.loads(payload)
    with as_role(ROLE_OF[queue]):
        import_string(task["func"])(*task["args"])
    return True


def work(*queues):
    """Run these queues, or all, until nothing is due."""
    for _ in range(2000):
        if not sum(run_next(queue) for queue in queues or Queue):
            return
    raise AssertionError("The jobs never came to rest.")
