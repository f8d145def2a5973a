"""The programs that make up each role, and how to tell from outside that one is well."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from config import keys

LOOPBACK = "127.0.0.1"
WEB_THREADS = 40
PULSE_VARIABLE = "TILLGUARD_PULSE_FILE"
PULSE_LASTS = 6  # Seconds.


@dataclass(frozen=True, kw_only=True)
class Options:
    data_dir: Path
    host: str = LOOPBACK
    port: int = 8000
    simulator_host: str = LOOPBACK
    simulator_port: int = 8001
    demo: bool = False

    @property
    def local_host(self) -> str:
        return _local(self.host)

    @property
    def url(self) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return os.environ.get("TILLGUARD_PUBLIC_URL") or f"http://{host}:{self.port}"

    @property
    def simulator_url(self) -> str:
        return f"http://{_local(self.simulator_host)}:{self.simulator_port}"

    def environment(self, role: str) -> dict[str, str]:
        given = {
            "TILLGUARD_DATA_DIR": str(self.data_dir),
            "TILLGUARD_DEMO": "1" if self.demo else "0",
            "TILLGUARD_PUBLIC_URL": self.url,
            "TILLGUARD_SIMULATOR_URL": os.environ.get("TILLGUARD_SIMULATOR_URL") or self.simulator_url,
        }
        return keys.environment_for(role, os.environ | given)


@dataclass(frozen=True, kw_only=True)
class Program:
    name: str
    command: list[str]
    environment: Mapping[str, str]
    is_well: Callable[[], bool]
    pulse: Path | None = None


def command(*arguments: object) -> list[str]:
    # -P: a folder named `config` in the working directory must not be taken for ours.
    return [sys.executable, "-P", "-m", "config.processes", *map(str, arguments)]


def programs_of(role: str, options: Options, *, scratch: Path) -> list[Program]:
    environment = options.environment(role)

    def cluster(queue: str) -> Program:
        pulse = scratch / queue
        return Program(
            name=queue,
            command=command("cluster", queue),
            environment=environment | {"Q_CLUSTER_NAME": queue, PULSE_VARIABLE: str(pulse)},
            is_well=lambda: last_pulse(pulse) > time.time() - PULSE_LASTS,
            pulse=pulse,
        )

    if role == "web":
        is_well = partial(answers, options.local_host, options.port, "/healthz")
        web = Program(
            name=role, command=command(role, options.host, options.port), environment=environment, is_well=is_well
        )
        return [web, cluster("decider")]
    if role == "simulator":
        is_well = partial(answers, _local(options.simulator_host), options.simulator_port, "/_sim/health")
        store = options.data_dir / "simulator.sqlite3"
        arguments = command(role, options.simulator_host, options.simulator_port, store)
        return [Program(name=role, command=arguments, environment=environment, is_well=is_well)]
    return [cluster(role)]


def _local(host: str) -> str:
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)  # noqa: S104


def last_pulse(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0


def answers(host: str, port: int, path: str) -> bool:
    try:
        with closing(HTTPConnection(host, port, timeout=3)) as connection:
            connection.request("GET", path, headers={"Host": "localhost"})
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
