"""Reaching an installation's database from a command. Django is imported only once the data folder is known."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from config.keys import MissingKey
from config.startup import start_django


@contextmanager
def installation(data_dir: Path, *, role: str = "planner") -> Iterator[None]:
    """The planner's keys are the fewest that can enqueue a job."""
    if not os.environ.get("DATABASE_URL") and not (data_dir / "tillguard.sqlite3").exists():
        raise click.ClickException(f"There is no database in {data_dir}. Start Tillguard first, or give --data-dir.")
    os.environ.update(TILLGUARD_DATA_DIR=str(data_dir), TILLGUARD_ROLE=role)
    try:
        start_django()
    except MissingKey as error:
        raise click.ClickException(str(error)) from None
    from django.db import Error

    try:
        yield
    except Error as error:
        raise click.ClickException(f"The database is not ready: {error}") from None
