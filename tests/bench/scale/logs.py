"""Exporting the log and verifying the export, each in a process of its own, so that its peak memory is its own."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.bench.rows import Row
from tests.bench.scale.shops import LARGE, SMALL
from tests.e2e.installation import TILLGUARD

MOST_MEGABYTES = 100
THE_SAME = 1.05

_BARE_LOOP = """
import hashlib, json, sys
for line in open(sys.argv[1], "rb"):
    json.loads(line)
    hashlib.sha256(line).hexdigest()
"""
# A process's peak starts at its parent's size, so a small one stands between.
_WATCHER = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)]))
"""


@dataclass(frozen=True)
class Used:
    cpu_seconds: float
    megabytes: float


def run(*command, **environment):
    printed = subprocess.check_output([sys.executable, "-c", _WATCHER, *command], env=os.environ | environment)
    return Used(*json.loads(printed))


def export(server_url, database, to):
    url = f"{server_url.rpartition('/')[0]}/{database}"
    return run(sys.executable, "-m", "tests.bench.scale.download", to, DATABASE_URL=url)


def rows(server_url):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "audit.jsonl"
        tenth, whole = (export(server_url, database, file) for database in (SMALL, LARGE))
        with file.open("rb") as lines:
            entries = sum(1 for _ in lines) - 1
        ours, bare = run(TILLGUARD, "audit", "verify", file), run(sys.executable, "-c", _BARE_LOOP, file)
    ratio = bare.cpu_seconds / ours.cpu_seconds
    yield Row(
        work=f"Verifying {entries:,} entries",
        measured=f"{entries / ours.cpu_seconds:,.0f} a second, in {ours.megabytes:.0f} MB",
        baseline=f"A bare loop: {entries / bare.cpu_seconds:,.0f} a second",
        ratio=ratio,
        reach=f"At least 0.7, in under {MOST_MEGABYTES} MB",
        holds=ratio >= 0.7 and ours.megabytes < MOST_MEGABYTES,
    )
    yield Row.at_most(
        THE_SAME,
        work="Exporting them",
        measured=f"{whole.megabytes:.0f} MB",
        baseline=f"A tenth: {tenth.megabytes:.0f} MB",
        ratio=whole.megabytes / tenth.megabytes,
    )
