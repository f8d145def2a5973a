"""Putting a checked backup in the place of the installation's database and keys."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from approvals.recovery.beginning import begin_recovery
from audit.chain import system
from config.keeping.archives import DATABASE, SIMULATOR, Manifest, too_new
from config.keeping.databases import UNFINISHED, database, require_stopped
from config.keeping.files import CannotKeep, put_in_place, write_key
from config.keeping.leftovers import clear_the_queue, sign_everyone_out
from merchants.models import PasswordReset, Shop
from merchants.tenancy import in_shop

_ENGINES = {"sqlite": "SQLite. Unset DATABASE_URL", "postgresql": "PostgreSQL. Set DATABASE_URL"}


def check(manifest: Manifest) -> None:
    loader = MigrationLoader(None)
    replaced = (old for migration in loader.disk_migrations.values() for old in migration.replaces)
    if not set(manifest.migrations) <= set(map(".".join, (*loader.disk_migrations, *replaced))):
        raise too_new(manifest.release)
    if manifest.engine != database().engine:
        raise CannotKeep(f"This backup is of {_ENGINES[manifest.engine]} to restore it.")
    if manifest.taken_at > timezone.now():
        raise CannotKeep("This backup was taken later than this machine's clock says it is now. Set the clock first.")
    require_stopped()


def set_aside(data_dir: Path, *, backup: Path) -> Path | None:
    """A copy of what the restore will replace, if there is anything."""
    has_keys, has_data = (data_dir / "keys").is_dir(), not database().is_empty()
    if not (has_keys or has_data):
        return None
    # With PostgreSQL the data folder may last no longer than a container.
    is_beside_the_backup = database().engine == "postgresql" and os.access(backup.parent, os.W_OK)
    place = backup.parent if is_beside_the_backup else data_dir
    folder = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.now():%Y%m%d-%H%M%S}-", dir=place))
    if has_keys:
        shutil.copytree(data_dir / "keys", folder / "keys")
    if has_data:
        database().set_aside(folder)
    return folder


def restore(manifest: Manifest, folder: Path, *, to_write: Mapping[str, bytes], data_dir: Path) -> None:
    """`folder` holds the unpacked backup. From the load until the last commit, nothing can start."""
    require_stopped()
    database().load(folder / DATABASE)
    for name, key in to_write.items():
        write_key(name, key, data_dir)
    for pending in (data_dir / "keys").glob("*.next"):
        pending.unlink()
    # The simulator stands for PayPal, which no restore turns back.
    if (folder / SIMULATOR).exists() and not (data_dir / SIMULATOR).exists():
        put_in_place(folder / SIMULATOR, data_dir / SIMULATOR)
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    with transaction.atomic():
        clear_the_queue()
        sign_everyone_out()
        PasswordReset.objects.all().delete()
        for shop in Shop.objects.order_by("pk"):
            with in_shop(shop):
                begin_recovery(shop=shop, backup_at=manifest.taken_at, actor=system("host"))
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {UNFINISHED}")
