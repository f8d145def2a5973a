"""How a cluster shows that it works: to its supervisor by touching a file, and to everyone else by a heartbeat.

Killing an idle worker can hang a cluster that still looks alive. So only a worker with a task in hand gives a pulse,
and an idle cluster hands itself empty tasks.
"""

import logging
import socket
import threading
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from django.db import Error, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.signals import post_execute_in_worker, post_spawn, pre_execute
from django_q.signing import SignedPackage

from config.models import Heartbeat
from config.processes.programs import PULSE_LASTS, last_pulse
from merchants.jobs.waking import wait_until_woken

logger = logging.getLogger(__name__)

_BEAT = 1.5


def do_nothing() -> None:
    """The empty task."""


class PromptingBroker(ORM):  # type: ignore[misc]
    """The empty task never enters the shared queue, where another cluster could take it."""

    def __init__(self, queue: str, pulse: Path) -> None:
        super().__init__(list_key=queue)
        self.pulse = pulse
        self.prompted_at = 0.0

    def dequeue(self) -> list[tuple[int | None, str]]:
        try:
            tasks = self._take()
        except Error as error:
            # django-q2 would sleep for ten seconds, however soon the database is back.
            logger.warning("The queue cannot be read: %s", " ".join(str(error).split()))
            connection.close()
            time.sleep(1)
            return []
        now = time.time()
        if tasks or now - max(last_pulse(self.pulse), self.prompted_at) < _BEAT:
            return tasks
        self.prompted_at = now
        empty = {"id": uuid.uuid4().hex, "name": "pulse", "func": f"{__name__}.do_nothing", "args": (), "kwargs": {}}
        return [(None, SignedPackage.dumps(empty | {"started": timezone.now()}))]

    def _take(self) -> list[tuple[int | None, str]]:
        """Nearly every poll finds nothing, and plain SQL finds that for a fraction of the ORM's cost."""
        with connection.cursor() as cursor:
            now = connection.ops.adapt_datetimefield_value(timezone.now())
            cursor.execute('SELECT 1 FROM django_q_ormq WHERE "key" = %s AND "lock" < %s LIMIT 1', [self.list_key, now])
            is_any_waiting = bool(cursor.fetchall())
        if is_any_waiting:
            return super().dequeue() or []
        wait_until_woken(self.list_key, at_most=Conf.POLL)
        return []

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        """django-q2 would write its statistics to the cache twice a second, and nothing reads them."""


class Beater:
    """Keeps this cluster's own heartbeat."""

    def __init__(self, queue: str, pulse: Path) -> None:
        self.pulse = pulse
        self.beat = Heartbeat(queue=queue, host=socket.gethostname())
        self.reported = time.time()
        self.is_new = True

    def report(self) -> None:
        latest = last_pulse(self.pulse)
        if latest - self.reported > (0 if self.is_new else _BEAT):
            if self.is_new:
                Heartbeat.objects.filter(good_until__lt=timezone.now() - timedelta(hours=1)).delete()
            self.beat.good_until = datetime.fromtimestamp(latest + PULSE_LASTS, UTC)
            Heartbeat.objects.bulk_create(
                [self.beat], update_conflicts=True, unique_fields=["cluster"], update_fields=["good_until"]
            )
            self.reported, self.is_new = latest, False

    def withdraw(self) -> None:
        with suppress(Error):
            self.beat.delete()


def pulse_from_workers(pulse: Path) -> None:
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
