"""Copying and replacing the database with its own tools."""

import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Literal

from django.db import connection
from django.db.backends.postgresql.client import DatabaseClient

from config.keeping.files import CannotKeep, put_in_place

# It arrives in the same step as a backup's data, and goes in the transaction that freezes the shops.
UNFINISHED = "unfinished_restore"
_MARK = f"CREATE TABLE IF NOT EXISTS {UNFINISHED} (mark integer)"
_SECONDS_FOR_SESSIONS_TO_END = 2


class SQLite:
    engine: Literal["sqlite"] = "sqlite"

    def __init__(self) -> None:
        self.path = Path(connection.settings_dict["NAME"])

    def is_empty(self) -> bool:
        return not self.path.exists()

    def is_in_use(self) -> bool:
        connection.close()
        if self.is_empty():
            return False
        try:
            with closing(sqlite3.connect(self.path, timeout=0, isolation_level=None)) as probe:
                # In WAL mode this is refused while anyone has the file open, even idly.
                probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
        return False

    def dump(self, to: Path) -> None:
        copy_sqlite(self.path, to)

    def set_aside(self, folder: Path) -> None:
        """As files, since it may be too damaged to read."""
        for file in filter(Path.exists, (self.path, *self._companions)):
            shutil.copy2(file, folder)

    def load(self, dump: Path) -> None:
        with closing(sqlite3.connect(dump)) as staged:
            staged.execute(_MARK)
        dump.chmod(0o600)
        connection.close()
        for file in self._companions:
            file.unlink(missing_ok=True)
        put_in_place(Path(shutil.move(dump, f"{self.path}.new")), self.path)

    @property
    def _companions(self) -> list[Path]:
        return [Path(f"{self.path}-{suffix}") for suffix in ("wal", "shm", "journal")]


class PostgreSQL:
    engine: Literal["postgresql"] = "postgresql"

    def is_empty(self) -> bool:
        return not connection.introspection.table_names()

    def is_in_use(self) -> bool:
        deadline = time.monotonic() + _SECONDS_FOR_SESSIONS_TO_END
        with connection.cursor() as cursor:
            while time.monotonic() < deadline:
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                    "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
                )
                if not cursor.fetchall():
                    return False
                time.sleep(0.1)
        return True

    def dump(self, to: Path) -> None:
        self._run("pg_dump", "--format=custom", "--compress=0", "--schema=public", f"--file={to}")

    def set_aside(self, folder: Path) -> None:
        self.dump(folder / "tillguard.pg_dump")

    def load(self, dump: Path) -> None:
        """One transaction: a failure leaves the old database as it was."""
        script = dump.with_suffix(".sql")
        _run(["pg_restore", "--schema=public", "--no-owner", "--no-privileges", f"--file={script}", str(dump)], {})
        tables = map(connection.ops.quote_name, connection.introspection.table_names())
        emptying = "".join(f"DROP TABLE {table} CASCADE;" for table in tables)
        connection.close()
        self._run(
            "psql",
            *("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"),
            f"--command={emptying} DROP FUNCTION IF EXISTS audit_refuse()",
            f"--file={script}",
            f"--command=SET search_path TO public; {_MARK}",
        )

    def _run(self, program: str, *options: str) -> None:
        arguments, secrets = DatabaseClient.settings_to_cmd_args_env(
            connection.settings_dict, ["--no-password", *options]
        )
        _run([program, *arguments[1:]], secrets or {})


def database() -> SQLite | PostgreSQL:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()


def require_stopped() -> None:
    if database().is_in_use():
        raise CannotKeep("Tillguard is running, or something else has its database open. Stop every role first.")


def copy_sqlite(source: Path, to: Path) -> None:
    """One snapshot, however busy the writers are."""
    with closing(sqlite3.connect(source, timeout=20)) as original, closing(sqlite3.connect(to)) as copy:
        original.backup(copy)
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise CannotKeep(f"{source} is damaged, so a backup of it would be too.")


def _run(command: list[str], environment: dict[str, str]) -> None:
    try:
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)  # noqa: S603
    except FileNotFoundError:
        raise CannotKeep(f"{command[0]} is missing. Install PostgreSQL's client, as new as the server.") from None
    if done.returncode:
        raise CannotKeep(f"{command[0]} failed:\n{done.stderr.strip()}")
