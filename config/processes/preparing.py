"""What happens once, before the roles start."""

import os
import sys
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from config.models import Heartbeat
from config.processes.launching import LINK_VARIABLE
from config.sample.shops import add_sample_shops
from config.starting import first_link


def prepare_database(*, simulator_url: str) -> None:
    try:
        migrations = MigrationExecutor(connection)
    except OperationalError as error:
        sys.exit(f"The database cannot be reached. Check DATABASE_URL.\n{error}")
    if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)
    call_command("createcachetable", verbosity=0)
    # The last run's workers must not vouch for this one. Any that are alive beat again at once.
    Heartbeat.objects.all().delete()
    if settings.DEMO:
        add_sample_shops(simulator_url=simulator_url)
    if link := first_link.renew():
        Path(os.environ[LINK_VARIABLE]).write_text(link, encoding="utf-8")
