"""`make test`: the suite on SQLite and, beside it, a part of it on a throwaway PostgreSQL. Arguments go to pytest."""

import os
import subprocess
import sys
import tempfile

import pytest

from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

PYTEST = [sys.executable, "-m", "pytest", "--quiet"]
# The second pass is short, and needs no workers of its own.
FIRST_PASS = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
SECOND_PASS = ["-p", "tests.second_pass", "-o", "cache_dir=.pytest_cache/postgresql"]


def start_pytest(arguments, database_url, **streams):
    return subprocess.Popen([*PYTEST, *arguments], env=os.environ | {"DATABASE_URL": database_url}, **streams)


def run_on_sqlite(arguments):
    print("\nOn SQLite", flush=True)
    with start_pytest([*FIRST_PASS, *arguments], "") as run:
        return run.wait()


def main(arguments):
    programs = find_programs()
    if programs is None:
        failed = run_on_sqlite(arguments)
        print(f"\nSkipped the second run, on PostgreSQL, which is not installed. {HOW_TO_GET_IT}")
        return failed or bool(os.environ.get("CI"))
    with Postgres(programs) as server, tempfile.TemporaryFile("w+") as report:
        # At the same time, so that one run has the cores while the other waits for a process or a browser.
        with start_pytest([*SECOND_PASS, *arguments], server.url, stdout=report, stderr=report) as second:
            failed = run_on_sqlite(arguments)
            print("\nOn PostgreSQL", flush=True)
        report.seek(0)
        print(report.read(), end="")
    nothing_chosen_needs_it = arguments and second.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    return failed or (0 if nothing_chosen_needs_it else second.returncode)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
