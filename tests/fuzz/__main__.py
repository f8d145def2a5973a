"""`make fuzz`: a longer round on a throwaway PostgreSQL, which refuses more than SQLite does, and the timed probes."""

import argparse
import os
import secrets
import subprocess
import sys
from pathlib import Path

from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--size", type=int, default=20, help="How many times the size of the round in `make test`.")
    options = parser.parse_args()
    programs = find_programs()
    if programs is None:
        return f"This needs PostgreSQL. {HOW_TO_GET_IT}"

    print(f"To repeat this round: make fuzz SEED={options.seed} SIZE={options.size}", flush=True)
    files = [Path(__file__).with_name(name) for name in ("test_parsers.py", "growth.py", "test_api.py")]
    with Postgres(programs) as server:
        given = {"FUZZ_SEED": str(options.seed), "FUZZ_SIZE": str(options.size), "DATABASE_URL": server.url}
        return subprocess.call([sys.executable, "-m", "pytest", "--quiet", "-s", *files], env=os.environ | given)


if __name__ == "__main__":
    sys.exit(main())
