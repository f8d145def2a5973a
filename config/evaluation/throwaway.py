"""An installation that lasts for one run: a data folder, a database and a simulator."""

import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from config.model_settings import BadSetting
from config.processes import supervisor
from config.processes.programs import LOOPBACK, Options, programs_of
from config.processes.telling import CannotStart
from config.startup import start_django

_START_SECONDS = 60


@contextmanager
def throwaway_installation() -> Iterator[None]:
    """Starts Django. Of the host's settings it keeps only the model's."""
    for name in list(os.environ):
        if name == "DATABASE_URL" or (name.startswith("TILLGUARD_") and not name.startswith("TILLGUARD_LLM_")):
            del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tillguard-eval-")))
        options = Options(data_dir=folder, simulator_port=_free_port())
        [simulator] = programs_of("simulator", options, scratch=folder)
        process = supervisor.spawn(simulator.command, simulator.environment)
        stack.callback(supervisor.kill_group, process)

        os.environ.update(TILLGUARD_DATA_DIR=str(folder), TILLGUARD_SIMULATOR_URL=options.simulator_url)
        try:
            start_django()
        except BadSetting as error:
            raise CannotStart(str(error)) from None
        from django.core.management import call_command
        from django.db import connection

        stack.callback(connection.close)
        # Nothing here has to outlive a power cut.
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
        call_command("migrate", interactive=False, verbosity=0)
        call_command("createcachetable", verbosity=0)

        deadline = time.monotonic() + _START_SECONDS
        while not simulator.is_well():
            if process.poll() is not None or time.monotonic() > deadline:
                raise CannotStart("The simulator did not start.")
            time.sleep(0.05)
        yield


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
