"""One queue's django-q2 cluster, with the clock that feeds it. Any number may run: each duty is safe to do twice."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.db import Error, close_old_connections, connections
from django.urls import reverse
from django.utils import translation
from django_q.cluster import Cluster

from approvals.daily.mornings import resume_mornings
from approvals.execution.sweeper import sweep
from config.processes.admission import admit_worker
from config.processes.key_marks import refuse_foreign_keys
from config.processes.programs import PULSE_VARIABLE
from config.processes.pulse import Beater, PromptingBroker, pulse_from_workers
from config.processes.schema import refuse_a_newer_one
from config.processes.telling import CannotStart
from merchants.jobs.scheduling import Queue, offer_due_jobs
from paypal_gateway.sync.scheduling import resume_all

logger = logging.getLogger(__name__)

_TICK = 0.2
_EXECUTORS_MODULES = ("httpcore", "paypal_gateway.sync.polling", "paypal_gateway.sync.watching")


@dataclass
class _Duty:
    run: Callable[[], None]
    every: float
    next_at: float = 0


def prepare_cluster(queue: str) -> None:
    """Workers share what is loaded now, and the first job does not wait for it."""
    if queue != Queue.EXECUTOR:
        import_module("agent.parser").read(["hello"])
    if queue == Queue.PLANNER and settings.LLM.model:
        import_module("agent.llm.endpoint")
    if queue != Queue.PLANNER:
        reverse("home")  # Links in notifications need the URLconf, and so every view.
    for name in ("merchants.jobs.running", *(_EXECUTORS_MODULES if queue == Queue.EXECUTOR else ())):
        import_module(name)
    translation.gettext("")  # The catalogues.


def run_cluster(queue: str) -> None:
    pulse = Path(os.environ[PULSE_VARIABLE])
    admit_worker(while_waiting=pulse.touch)
    pulse_from_workers(pulse)
    beater = Beater(queue, pulse)
    duties = [
        _Duty(partial(offer_due_jobs, queue), _TICK),
        _Duty(beater.report, _TICK),
        _Duty(refuse_a_newer_one, 2),
        _Duty(refuse_foreign_keys, 10),
    ]
    if queue == Queue.EXECUTOR:
        duties += [_Duty(sweep, 3), _Duty(resume_all, 3600)]
    if queue == Queue.DECIDER:
        duties += [_Duty(resume_mornings, 600)]

    stopping = threading.Event()
    cluster = Cluster(PromptingBroker(queue, pulse))
    # django-q2's own handler waits for the workers wherever it lands, which could be inside a transaction they need.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    connections.close_all()
    gc.freeze()  # Or each worker's first collection would copy it all.
    cluster.start()
    try:
        while cluster.sentinel.is_alive() and not stopping.is_set():
            for duty in duties:
                _do_if_due(duty)
            time.sleep(_TICK)
    finally:
        cluster.stop()
        beater.withdraw()


def _do_if_due(duty: _Duty) -> None:
    now = time.monotonic()
    if now < duty.next_at:
        return
    try:
        duty.run()
        duty.next_at = now + duty.every
    except CannotStart:
        raise
    except Error as error:
        logger.warning("The database is not answering: %s", " ".join(str(error).split()))
        close_old_connections()
        duty.next_at = now + 2
    except Exception:
        logger.exception("The clock failed in %s.", duty.run)
        duty.next_at = now + 10
