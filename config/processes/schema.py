"""Whether the database has the tables that this version expects, and taking turns to change them."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from config.processes.telling import CannotStart

_LOCK = int.from_bytes(b"tillgd")


def count_missing() -> int:
    """Migrations that are still to be applied."""
    loader = MigrationLoader(connection)
    return len(loader.graph.nodes.keys() - loader.applied_migrations.keys())


def refuse_a_newer_one() -> None:
    """Old code could pass over a column that says not to pay."""
    known = _known()
    apps = {app for app, _name in known}
    applied = MigrationRecorder(connection).applied_migrations()
    if unknown := sorted(f"{app}.{name}" for app, name in applied if app in apps and (app, name) not in known):
        raise CannotStart(
            f"A newer Tillguard has upgraded the database ({unknown[0]}). "
            "Run that version here too, or restore the backup from before the upgrade."
        )


@contextmanager
def alone() -> Iterator[None]:
    """Waits until no other process is preparing the database. The lock ends with its holder, however that ends."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        try:
            yield
        finally:
            connection.close()
    else:
        with (settings.DATA_DIR / "preparing.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


@cache
def _known() -> set[tuple[str, str]]:
    on_disk = MigrationLoader(None).disk_migrations
    return {*on_disk, *((app, name) for migration in on_disk.values() for app, name in migration.replaces)}
