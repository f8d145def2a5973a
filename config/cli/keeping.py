"""The host's commands for backups and keys."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from config import keys
from config.cli import new_keys
from config.cli.installation import installation
from config.cli.options import data_dir
from config.keeping.files import CannotKeep, is_the_hosts
from config.startup import start_django

if TYPE_CHECKING:
    from config.keeping.archives import Manifest

_AFTER_ROTATING = {
    "grant": "What was granted goes on.",
    "seal": "Every secret is sealed anew.",
    "checkpoint": "Each shop's log records the change, and old checkpoints still verify.",
    "secret": "Everyone has to sign in again.",
}


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
@data_dir
def backup(file: Path, overwrite: bool, data_dir: Path) -> None:
    """Write the database and the keys to FILE. Tillguard can keep running."""
    if file.exists() and not (overwrite and file.is_file()):
        raise click.ClickException(f"{file} exists. Choose another name, or give --overwrite.")
    with installation(data_dir), _explained("No backup was written."):
        from config.keeping.backing_up import back_up

        back_up(file, held=keys.with_public_halves(keys.read(keys.PRIVATE, data_dir)), data_dir=data_dir)
    click.echo(f"Backed up to {file}.")
    click.echo("It holds the keys, so whoever has it can use the shops' PayPal accounts. Keep it secret.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask before replacing a database.")
@click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%dT%H:%M%z"]),
    metavar="TIME",
    help="For a backup of a database that was itself an old copy: when that copy was made, as 2027-01-31T09:00Z.",
)
@data_dir
def restore(file: Path, yes: bool, as_of: datetime | None, data_dir: Path) -> None:
    """Go back to the backup in FILE. Stop Tillguard first. Every shop comes back frozen."""
    with _unpacked(file, data_dir) as (manifest, folder):
        with _explained("Nothing was changed."):
            is_anothers = _is_of_another_installation(folder, data_dir)
            to_write = _start_with_keys_of(folder, data_dir)
            from config.keeping import restoring
            from config.keeping.databases import database

            restoring.check(manifest)
            if as_of:
                manifest = manifest.dated_back(to=as_of)
            taken = f"{manifest.taken_at:%Y-%m-%d %H:%M %Z}"
            if is_anothers and not database().is_empty():
                click.echo("This backup is of another installation than the one that it would replace.", err=True)
            if not (yes or database().is_empty()):
                click.confirm(f"Replace the database with the backup of {taken}? A copy of it is kept.", abort=True)
            if kept := restoring.set_aside(data_dir, backup=file):
                click.echo(f"The database and keys that are replaced are kept in {kept}.")
        with _explained("The restore is not finished. Run it again."):
            restoring.restore(manifest, folder, to_write=to_write, data_dir=data_dir)
    click.echo(f"Restored the backup of {taken}. Every shop is frozen until one of these owners has reviewed it:")
    _list_owners()
    click.echo(
        "People, passwords, tokens and keys are as they were then: check that each owner still is one, and rotate "
        "again any key that was rotated since.\nMake sure that the old installation is stopped, then start this one."
    )


@click.group(name="keys", commands=[new_keys.generate])
def keys_group() -> None:
    """The installation's keys."""


@keys_group.command()
@click.argument("name", required=False, type=click.Choice(list(_AFTER_ROTATING)))
@data_dir
def rotate(name: str | None, data_dir: Path) -> None:
    """Replace a key, or all four. Stop Tillguard first. If this is cut short, run it again."""
    with installation(data_dir), _explained(""):
        from config.keeping import rotating
        from config.keeping.databases import require_stopped
        from config.keeping.readiness import require_restored

        require_restored()
        require_stopped()
        names = [name] if name else list(_AFTER_ROTATING)
        for one in names:
            rotating.successor(one, data_dir)
        for one in names:
            for_the_host = rotating.rotate(one, data_dir)
            click.echo(f"Rotated the {one} key. {_AFTER_ROTATING[one]}")
            for half, key in for_the_host.items():
                value = f"the value of {rotating.next_variable(one)}" if half == one else key.hex()
                click.echo(f"  Before you start Tillguard, set {keys.variable(half)}, or its file, to {value}")
    click.echo("Take a new backup now. Older ones hold the old keys.")


@contextmanager
def _explained(consequence: str) -> Iterator[None]:
    from django.db import Error

    try:
        yield
    except (CannotKeep, keys.MissingKey, OSError, sqlite3.Error, Error) as error:
        raise click.ClickException(f"{error}\n{consequence}".strip()) from None


@contextmanager
def _unpacked(file: Path, data_dir: Path) -> Iterator[tuple["Manifest", Path]]:
    from config.keeping.archives import unpack

    with _explained("Nothing was changed."):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".restoring-", dir=data_dir)
    with scratch as folder:
        with _explained("Nothing was changed."):
            manifest = unpack(file, Path(folder))
        yield manifest, Path(folder)


def _is_of_another_installation(folder: Path, data_dir: Path) -> bool:
    """The digest key is the one that never changes."""
    try:
        return keys.read(["digest"], data_dir)["digest"].hex() != (folder / "keys" / "digest").read_text()
    except keys.MissingKey:
        return False


def _start_with_keys_of(folder: Path, data_dir: Path) -> dict[str, bytes]:
    """Returns those that have to be written to the data folder."""
    saved = {file.name: bytes.fromhex(file.read_text()) for file in (folder / "keys").iterdir()}
    given = keys.read([name for name in saved if is_the_hosts(name, data_dir)], data_dir)
    if differing := sorted(keys.variable(name) for name in given if given[name] != saved[name]):
        raise CannotKeep(
            f"These keys come from the environment or a read-only file, and differ from the backup's: "
            f"{', '.join(differing)}. `tar -xzf FILE keys` gives you the backup's. Set them, and run this again."
        )
    os.environ.update({keys.variable(name): key.hex() for name, key in saved.items()})
    os.environ.update(TILLGUARD_DATA_DIR=str(data_dir), TILLGUARD_ROLE="planner")
    start_django()
    return {name: key for name, key in saved.items() if name not in given}


def _list_owners() -> None:
    from merchants.models import Shop
    from merchants.selectors import owners
    from merchants.tenancy import in_shop

    for shop in Shop.objects.order_by("pk"):
        with in_shop(shop):
            click.echo(f"  {shop.pk}: {', '.join(owner.user.email for owner in owners())}")


COMMANDS = [backup, restore, keys_group]
