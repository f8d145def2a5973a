import gc
import logging
import os
import socket
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from django.db.backends.base.operations import BaseDatabaseOperations
from django.test import override_settings

from audit import triggers
from config.model_settings import ModelSettings
from paypal_gateway.simulator.server import Simulator
from tests.cast import Cast
from tests.scripted_model import ScriptedModel, says
from tests.workers import work

# A Tuesday, at noon in New York and in the evening in Riyadh: far from any midnight that would reset a limit.
START = datetime(2027, 1, 12, 17, 0, tzinfo=UTC)
_SLOWEST_FOLDERS = ["e2e", "evaluation", "finish", "faults", "pages", "agent", "fuzz", "backups", "back_office"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left alone with one at the end."""
    turns = {f"tests/{folder}": turn for turn, folder in enumerate(_SLOWEST_FOLDERS)}
    items.sort(key=lambda item: turns.get("/".join(item.nodeid.split("/")[:2]), len(turns)))


def pytest_collection_finish():
    """What is loaded by now stays, so the garbage collector need not go through it again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Emptying the tables between tests is just what the log's triggers forbid."""
    flush = BaseDatabaseOperations.execute_sql_flush

    def flush_without_triggers(operations, statements):
        triggers.remove(connection)
        flush(operations, statements)
        triggers.install(connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", flush_without_triggers)
        yield


@pytest.fixture(scope="session", autouse=True)
def _an_address_of_our_own():
    """The simulator posts webhooks to the public address. This port is held and never answers, so they reach nobody."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with override_settings(PUBLIC_URL=f"http://127.0.0.1:{held.getsockname()[1]}"):
            yield


class Clock:
    def __init__(self, traveller):
        self._traveller = traveller

    def jump(self, **length):
        self._traveller.shift(timedelta(**length))

    def run(self, seconds):
        """Let the workers work while this much time passes."""
        work()
        for _ in range(seconds):
            self.jump(seconds=1)
            work()


@pytest.fixture
def clock():
    with time_machine.travel(START) as traveller:
        yield Clock(traveller)


@pytest.fixture
def simulator_url(clock, settings, tmp_path):
    with Simulator(store=tmp_path / "simulator.sqlite3", port=0) as simulator:
        settings.SIMULATOR_URL = simulator.url
        yield simulator.url


@pytest.fixture
def errors_logged(caplog):
    """A job's crash is caught and retried, so it would pass unseen. A test that expects one clears the list."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(logging.Formatter().format(record))
    logging.getLogger().addHandler(handler)
    yield errors
    logging.getLogger().removeHandler(handler)
    assert not errors


@pytest.fixture
def candles(db, simulator_url, errors_logged):
    return Cast(simulator_url, "candles")


@pytest.fixture
def souq(db, simulator_url, errors_logged):
    return Cast(simulator_url, "souq", language="ar", time_zone="Asia/Riyadh")


@pytest.fixture
def model(settings):
    with ScriptedModel() as scripted:
        scripted.respond = says("That is all.")
        settings.LLM = ModelSettings(model="scripted", base_url=scripted.url)
        yield scripted
