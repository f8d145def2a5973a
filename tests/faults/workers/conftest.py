import subprocess
import sys
from datetime import UTC, datetime

import pytest
import time_machine

from config.processes.programs import answers
from tests.conftest import Clock
from tests.e2e.installation import eventually
from tests.ports import free_ports


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(UTC)) as traveller:
        yield Clock(traveller)


@pytest.fixture
def simulator_url(clock, settings, tmp_path):
    """In its own process, which outlives the workers and keeps its threads out of their forks."""
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "paypal_gateway.simulator", "--port", str(port), "--store", tmp_path / "store"]
    with subprocess.Popen(command) as simulator:
        settings.SIMULATOR_URL = f"http://127.0.0.1:{port}"
        eventually(lambda: answers("127.0.0.1", port, "/_sim/health"))
        yield settings.SIMULATOR_URL
        simulator.terminate()
