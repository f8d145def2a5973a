"""One shop at two ages, each in a database of its own."""

import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine
from django.core.management import call_command
from django.db import connection, connections
from django.test import override_settings

from paypal_gateway.simulator.server import Simulator
from tests.back_office.payouts import with_payees
from tests.bench.scale.copying import Stencil, keys_of_rows
from tests.bench.scale.trading import ENTRIES_AN_HOUR, trade_for_an_hour
from tests.cast import Cast
from tests.conftest import Clock

SHOP = "candles"
NOW = datetime(2027, 1, 12, 21, 0, tzinfo=UTC)
SMALL, LARGE = "small", "large"
_HOURS_A_DAY = 5
_connections = {}


@contextmanager
def using(database):
    """Both connections stay open, so that the two can be asked in turn."""
    usual = connections["default"]
    if database not in _connections:
        _connections[database] = type(usual)(usual.settings_dict | {"NAME": database})
    connections["default"] = _connections[database]
    try:
        yield
    finally:
        connections["default"] = usual


def build(*, entries):
    """The shop trades at one pace, so the large one has ten times the past, and the same last days."""
    ages = range(entries // ENTRIES_AN_HOUR, -1, -1)
    first, *hours = (NOW - timedelta(days=age // _HOURS_A_DAY, hours=age % _HOURS_A_DAY + 1) for age in ages)
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {LARGE}")
        with using(LARGE):
            stencil = _open_shop(first)
            connection.close()
        cursor.execute(f"CREATE DATABASE {SMALL} TEMPLATE {LARGE}")
    for database, its_hours in ((SMALL, hours[-len(hours) // 10 :]), (LARGE, hours)):
        with using(database):
            stencil.copy_into(its_hours)


def _open_shop(hour):
    call_command("migrate", verbosity=0)
    with (
        tempfile.TemporaryDirectory() as folder,
        time_machine.travel(hour) as traveller,
        Simulator(store=Path(folder) / "simulator.sqlite3", port=0) as simulator,
        override_settings(SIMULATOR_URL=simulator.url),
    ):
        cast = with_payees(Cast(simulator.url, SHOP))
        cast.paypal.deposit("1000.00")
        before = keys_of_rows()
        trade_for_an_hour(cast, Clock(traveller))
        return Stencil(before, hour=hour)
