"""Taking a backup, while everything runs."""

import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from config.keeping.archives import DATABASE, SIMULATOR, Manifest, pack
from config.keeping.databases import copy_sqlite, database
from config.keeping.files import CannotKeep, write_key
from config.keeping.readiness import require_ready


def back_up(path: Path, *, held: Mapping[str, bytes], data_dir: Path) -> None:
    require_ready(held)
    manifest = Manifest(
        release=version("tillguard"), taken_at=timezone.now(), engine=database().engine, migrations=_applied()
    )
    if not manifest.migrations:
        raise CannotKeep("The database is empty. Check DATABASE_URL and --data-dir.")
    # Beside the file, since the system's own temporary folder may be small.
    with tempfile.TemporaryDirectory(prefix=".tillguard-", dir=path.parent) as scratch:
        folder = Path(scratch)
        for name, key in held.items():
            write_key(name, key, folder)
        database().dump(folder / DATABASE)
        # After the database, so that the simulator is never behind it.
        if (data_dir / SIMULATOR).exists():
            copy_sqlite(data_dir / SIMULATOR, folder / SIMULATOR)
        if _applied() != manifest.migrations:
            raise CannotKeep("The database was upgraded while it was being read. Take the backup again.")
        pack(manifest, folder, path)


def _applied() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))
