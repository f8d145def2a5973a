"""A throwaway PostgreSQL server on loopback, from whatever PostgreSQL is installed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.ports import free_ports

HOW_TO_GET_IT = "Install it with `sudo apt-get install postgresql` or `brew install postgresql`."


def find_programs():
    on_path = shutil.which("initdb")
    if on_path:
        return Path(on_path).resolve().parent
    # Debian keeps the server's programs off the PATH.
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    return newest and newest.parent


class Postgres:
    def __init__(self, programs, *, durable=False):
        self._programs = programs
        self._durable = durable
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="tillguard-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        (port,) = free_ports(1)
        self.url = f"postgres://tillguard@127.0.0.1:{port}/postgres"
        self._run("initdb", "--username=tillguard", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        with (self._folder / "data" / "postgresql.conf").open("a") as configuration:
            configuration.write(f"port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n")
            configuration.write(f"max_connections = 200\nfsync = {'on' if self._durable else 'off'}\n")
        self._control("start")
        return self

    def __exit__(self, *exception):
        self._control("stop", "--mode=immediate")
        shutil.rmtree(self._folder)

    def crash_and_restart(self):
        self._control("restart", "--mode=immediate")

    def _control(self, *arguments):
        self._run("pg_ctl", *arguments, "--wait", f"--log={self._folder / 'log'}")

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, f"--pgdata={self._folder / 'data'}"]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
