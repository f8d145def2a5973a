"""The three workers in this process: one shop's real jobs, each run with only its role's keys."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.test import override_settings
from django.utils import timezone

from audit import chain
from config import keys
from merchants.jobs import running
from merchants.jobs.scheduling import Queue, fill_slots
from merchants.models import Job

# The planner is last, so that it finds the others' work done.
_ROLE_OF = {Queue.DECIDER: "web", Queue.EXECUTOR: "executor", Queue.PLANNER: "planner"}
_PATIENCE_SECONDS = 60  # Of idle waiting, as in a backoff. A slow model's time is not counted.
_NAP_SECONDS = 0.1
_MOST_JOBS = 5000


class Stuck(Exception):
    pass


class Workers:
    def __init__(self, shop_id: str) -> None:
        self._shop_id = shop_id
        self._keys = keys.generate()

    def as_role(self, role: str) -> override_settings:
        return override_settings(KEYS={name: self._keys[name] for name in keys.ROLE_KEYS[role]})

    def work(self, *, until: Callable[[], bool] = lambda: True) -> None:
        """Run jobs until none is due and the condition holds."""
        jobs, waited = 0, 0.0
        while jobs < _MOST_JOBS and waited < _PATIENCE_SECONDS:
            if self._run_next():
                jobs += 1
            elif until():
                return
            else:
                time.sleep(_NAP_SECONDS)
                waited += _NAP_SECONDS
        raise Stuck

    def poll(self) -> None:
        """Read PayPal's lists once. They are read at no other time, so a planner's speed changes nothing."""
        self._put_off_background_work(timedelta(0))
        self.work()
        self._put_off_background_work(timedelta(days=1))

    def stop(self) -> None:
        with chain.locked(self._shop_id):
            Job.objects.all().delete()

    def _put_off_background_work(self, wait: timedelta) -> None:
        with chain.locked(self._shop_id):
            Job.objects.filter(in_background=True).update(due_at=timezone.now() + wait)

    def _run_next(self) -> bool:
        now = timezone.now()
        due = list(Job.objects.filter(due_at__lte=now).values_list("pk", "queue", "held_until"))
        for queue, role in _ROLE_OF.items():
            waiting = [(pk, held_until) for pk, its_queue, held_until in due if its_queue == queue]
            if offered := [pk for pk, held_until in waiting if held_until and held_until > now]:
                with self.as_role(role):
                    running.run(self._shop_id, min(offered))
                return True
            if waiting:
                with chain.locked(self._shop_id):
                    fill_slots(shop_id=self._shop_id, queue=queue)
                return True
        return False
