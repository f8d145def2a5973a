"""The product as users run it: the `tillguard` command, with all of its processes, on free loopback ports."""

import os
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

from tests.ports import free_ports
from tests.simulated_account import SimulatedAccount

TILLGUARD = Path(sys.executable).with_name("tillguard")
UNDER_WAY = {"checking", "queued", "executing", "uncertain", "submitted"}


def eventually(probe, *, within=60):
    """The probe's first true result. The deadline is generous, and only ends a test that has failed."""
    deadline = time.monotonic() + within
    while not (result := probe()):
        assert time.monotonic() < deadline, f"Still false after {within} seconds."
        time.sleep(0.1)
    return result


@contextmanager
def own_database():
    """The URL of an empty database on the server that the tests were given, or None for SQLite."""
    server = os.environ.get("DATABASE_URL")
    if not server:
        yield None
        return
    name = f"e2e_{uuid.uuid4().hex}"
    maintenance = urlsplit(server)._replace(path="/postgres").geturl()
    with psycopg.connect(maintenance, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(maintenance, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Api(httpx.Client):
    def __init__(self, url, token, **options):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(
            base_url=f"{url}/api/v1/", headers=headers, verify=False, trust_env=False, timeout=60, **options
        )

    def propose(self, tool, **arguments):
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        return (
            self.post("actions", json={"tool": tool, "arguments": arguments}, headers=headers).raise_for_status().json()
        )

    def refund(self, capture_id, amount):
        return self.propose("create_refund", capture_id=capture_id, amount=amount, currency="USD")

    def sees(self, action):
        return self.get(f"actions/{action['id']}").raise_for_status().json()

    def at_rest(self, action):
        return eventually(lambda: (seen := self.sees(action))["state"] not in UNDER_WAY and seen)


class Installation:
    def __init__(self, folder, *, database_url=None, executable=TILLGUARD, environment=None):
        self.folder = Path(folder)
        self.data_dir = self.folder / "data"
        self.executable = executable
        self.port, self.simulator_port = free_ports(2)
        self.url = f"http://127.0.0.1:{self.port}"
        self.simulator_url = f"http://127.0.0.1:{self.simulator_port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TILLGUARD_", "DJANGO_", "DATABASE_URL"))}
        self.environment = inherited | ({"DATABASE_URL": database_url} if database_url else {}) | (environment or {})
        self.supervisors = []
        self._tokens = {}
        self._log = self.folder / "output.txt"
        self._http = httpx.Client(verify=False, trust_env=False, timeout=10)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        print(self.output)

    @property
    def output(self):
        return self._log.read_text() if self._log.exists() else ""

    def launch(self, *command):
        options = ["--port", self.port, "--simulator-port", self.simulator_port, "--data-dir", self.data_dir]
        with self._log.open("ab") as log:
            arguments = [str(one) for one in (self.executable, *command, *options)]
            self.supervisors.append(
                subprocess.Popen(arguments, env=self.environment, cwd=self.folder, stdout=log, stderr=log)
            )
        return self.supervisors[-1]

    def start(self, command="demo"):
        supervisor = self.launch(command)
        eventually(lambda: self.is_ready() or supervisor.poll() is not None, within=120)
        assert supervisor.poll() is None, self.output
        return self

    def stop(self):
        started = self.processes()
        for supervisor in self.supervisors:
            supervisor.terminate()
        try:
            for supervisor in self.supervisors:
                supervisor.wait(90)
        finally:
            self.supervisors = []
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def is_ready(self):
        try:
            return self._http.get(f"{self.url}/readyz").status_code == 200
        except httpx.TransportError:
            return False

    def processes(self, program=None):
        """Every process that this installation started, or those of one program, such as "executor"."""
        found = []
        for supervisor in self.supervisors:
            with suppress(psutil.NoSuchProcess):
                for process in psutil.Process(supervisor.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        if program is None or program in process.cmdline():
                            found.append(process)
        return found

    @contextmanager
    def between_transactions(self):
        """On SQLite, a process suspended in the middle of a write would stop every other role with it."""
        if "DATABASE_URL" in self.environment:
            yield
            return
        with closing(sqlite3.connect(self.data_dir / "tillguard.sqlite3", timeout=60)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def run(self, *arguments):
        command = [str(one) for one in (self.executable, *arguments)]
        environment = self.environment | {"TILLGUARD_DATA_DIR": str(self.data_dir)}
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def api(self, role, shop="candles"):
        return Api(self.url, self.token(role, shop))

    def token(self, role, shop):
        user = f"{role}@{shop}.example"
        if user not in self._tokens:
            made = self.run("token", "create", "--data-dir", self.data_dir, "--shop", shop, "--user", user)
            assert made.returncode == 0, made.stderr
            self._tokens[user] = made.stdout.removesuffix("\n")
        return self._tokens[user]

    def paypal(self, shop="candles"):
        return SimulatedAccount(self.simulator_url, shop)
