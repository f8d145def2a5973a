"""What must hold before a role does any work."""

import socket
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from config.checks import check_settings
from config.models import Heartbeat
from config.processes import key_marks, schema
from config.processes.programs import PULSE_LASTS
from config.processes.telling import CannotStart, tell

_SECONDS_FOR_WEB_TO_MAKE_SQLITE = 60
_NEEDS_POSTGRESQL = "Roles on several hosts need PostgreSQL: give each the same DATABASE_URL."


def refuse_unsafe_settings() -> None:
    if faults := [f"{fault.msg} {fault.hint}" for fault in check_settings() if fault.is_serious()]:
        raise CannotStart(" ".join(faults))


def refuse_sqlite_in_use_elsewhere() -> None:
    """Its locks do not hold over a network, so two hosts could both send a payment."""
    if connection.vendor == "sqlite" and _another_host():
        time.sleep(PULSE_LASTS)  # It may be a container that was killed, and that this one replaces.
        if host := _another_host():
            raise CannotStart(f"The host {host} is using this SQLite database. {_NEEDS_POSTGRESQL}")


def admit_worker(*, while_waiting: Callable[[], None]) -> None:
    """Returns once `web` has prepared the database for this version."""
    refuse_unsafe_settings()
    if settings.ROLE == "executor":
        for doubt in check_settings():
            tell(f"{doubt.msg} {doubt.hint}")
    began, told = time.monotonic(), None
    while awaited := _awaited(waited=time.monotonic() - began):
        if awaited != told:
            tell(f"Waiting for {awaited}.")
        told = awaited
        while_waiting()
        time.sleep(1)


def _awaited(*, waited: float) -> str | None:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        if waited > _SECONDS_FOR_WEB_TO_MAKE_SQLITE:
            raise CannotStart(f"There is no database in {settings.DATA_DIR}. {_NEEDS_POSTGRESQL}")
        return f"web to make a database in {settings.DATA_DIR}"
    try:
        schema.refuse_a_newer_one()
        if schema.count_missing() or not key_marks.exist():
            return "web to prepare the database"
        key_marks.refuse_foreign_keys()
        refuse_sqlite_in_use_elsewhere()
    except Error as error:
        connection.close()
        return f"the database: {' '.join(str(error).split()).rstrip('.')}"
    return None


def _another_host() -> str | None:
    beating = Heartbeat.objects.filter(good_until__gt=timezone.now()).exclude(host=socket.gethostname())
    return beating.values_list("host", flat=True).first()
