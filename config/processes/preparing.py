"""What `web` does before it starts, one process at a time."""

import os
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection

from config.processes import admission, key_marks, schema
from config.processes.launching import LINK_VARIABLE
from config.processes.telling import CannotStart
from config.sample.shops import add_sample_shops
from config.starting import first_link


def prepare_database(*, simulator_url: str, is_one_of_several: bool) -> None:
    admission.refuse_unsafe_settings()
    if connection.vendor == "postgresql":
        _reach_the_server()
    with schema.alone():
        schema.refuse_a_newer_one()
        if schema.count_missing():
            call_command("migrate", interactive=False, verbosity=0)
        call_command("createcachetable", verbosity=0)
        admission.refuse_sqlite_in_use_elsewhere()
        key_marks.leave()
        key_marks.refuse_foreign_keys()
        if settings.DEMO:
            add_sample_shops(simulator_url=simulator_url)
        if link := first_link.renew(keep_others=is_one_of_several):
            Path(os.environ[LINK_VARIABLE]).write_text(link, encoding="utf-8")


def _reach_the_server() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise CannotStart(f"The database cannot be reached. Check DATABASE_URL.\n{error}") from None
