"""`make test`: the suite on SQLite, then on a throwaway PostgreSQL. Arguments go to pytest."""

import os
import subprocess
import sys

from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

# The parser, the simulator, packaging and the pages' scripts do not depend on the database, so once is enough.
ONCE = ("tests/parser", "tests/simulator", "tests/e2e/test_packaging.py", "tests/e2e/test_pages.py")


def run_pytest(title, arguments, database_url):
    print(f"\n{title}", flush=True)
    environment = os.environ | {"DATABASE_URL": database_url}
    command = [sys.executable, "-m", "pytest", "--quiet", "--numprocesses=2", "--dist=loadfile", *arguments]
    return subprocess.run(command, env=environment).returncode


def main(arguments):
    failed = run_pytest("On SQLite", arguments, "")
    programs = find_programs()
    if programs is None:
        print(f"\nSkipped the whole suite's second run, on PostgreSQL, which is not installed. {HOW_TO_GET_IT}")
        return failed or bool(os.environ.get("CI"))
    with Postgres(programs) as server:
        return run_pytest("On PostgreSQL", [*(f"--ignore={path}" for path in ONCE), *arguments], server.url) or failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
