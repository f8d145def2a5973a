"""One queue's django-q2 cluster, with the clock that feeds it and the pulse that shows it works.

Killing an idle worker can hang a cluster that still looks alive. So only a worker with a task in hand gives a pulse,
and the clock hands an idle cluster empty tasks.
"""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connections
from django.urls import reverse
from django_q.cluster import Cluster
from django_q.signals import post_execute_in_worker, post_spawn, pre_execute
from django_q.tasks import async_task

from agent import parser
from approvals.daily.mornings import resume_mornings
from approvals.execution.sweeper import sweep
from config.models import Heartbeat
from config.processes.programs import PULSE_LASTS, PULSE_VARIABLE, last_pulse
from merchants.jobs.scheduling import Queue, offer_due_jobs
from paypal_gateway.sync.scheduling import resume_all

logger = logging.getLogger(__name__)

_TICK = 0.2
_BEAT = 1.5


@dataclass
class _Duty:
    run: Callable[[], None]
    every: float
    next_at: float = 0


def run_cluster(queue: str) -> None:
    pulse = Path(os.environ[PULSE_VARIABLE])
    pulse.unlink(missing_ok=True)
    _pulse_from_workers(pulse)
    duties = [_Duty(partial(offer_due_jobs, queue), _TICK), _Duty(_Beater(queue, pulse), _TICK)]
    if queue == Queue.EXECUTOR:
        duties += [_Duty(sweep, 3), _Duty(resume_all, 3600)]
    if queue == Queue.DECIDER:
        duties += [_Duty(resume_mornings, 600)]

    stopping = threading.Event()
    cluster = Cluster()
    # django-q2's own handler waits for the workers wherever it lands, which could be inside a transaction they need.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    connections.close_all()
    _load_before_forking(queue)
    cluster.start()
    while cluster.sentinel.is_alive() and not stopping.is_set():
        for duty in duties:
            _do_if_due(duty)
        time.sleep(_TICK)
    cluster.stop()


def do_nothing() -> None:
    """The empty task."""


def _load_before_forking(queue: str) -> None:
    """Workers share what is loaded now, and the first job does not wait for it."""
    if queue != Queue.EXECUTOR:
        parser.read(["hello"])
    if queue == Queue.PLANNER and settings.LLM.model:
        import_module("agent.llm.endpoint")
    if queue != Queue.PLANNER:
        reverse("home")  # Links in notifications need the URLconf, and so every view.
    gc.freeze()  # Or each worker's first collection would copy it all.


def _do_if_due(duty: _Duty) -> None:
    now = time.monotonic()
    if now < duty.next_at:
        return
    try:
        duty.run()
        duty.next_at = now + duty.every
    except Error as error:
        logger.warning("The database is not answering: %s", " ".join(str(error).split()))
        close_old_connections()
        duty.next_at = now + 2
    except Exception:
        logger.exception("The clock failed in %s.", duty.run)
        duty.next_at = now + 10


@dataclass
class _Beater:
    """Prompts a pulse when there has been none of late, and passes pulses on to /readyz."""

    queue: str
    pulse: Path
    prompted_at: float = 0
    reported: float = 0

    def __call__(self) -> None:
        now, latest = time.time(), last_pulse(self.pulse)
        if now - max(latest, self.prompted_at) > _BEAT:
            async_task(f"{__name__}.do_nothing", cluster=self.queue)
            self.prompted_at = now
        if latest - self.reported > _BEAT:
            beat = Heartbeat(queue=self.queue, good_until=datetime.fromtimestamp(latest + PULSE_LASTS, UTC))
            Heartbeat.objects.bulk_create(
                [beat], update_conflicts=True, unique_fields=["queue"], update_fields=["good_until"]
            )
            self.reported = latest


def _pulse_from_workers(pulse: Path) -> None:
    busy = threading.Event()

    def pulse_while_busy() -> None:
        while True:
            time.sleep(_BEAT)
            if busy.is_set():
                pulse.touch()

    def on_spawn(**_: Any) -> None:
        threading.Thread(target=pulse_while_busy, daemon=True).start()

    def on_start(**_: Any) -> None:
        busy.set()
        pulse.touch()

    post_spawn.connect(on_spawn, weak=False)
    pre_execute.connect(on_start, weak=False)
    post_execute_in_worker.connect(lambda **_: busy.clear(), weak=False)
