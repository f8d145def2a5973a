"""How soon `tillguard demo` is ready on its second start, and how much memory it takes."""

import tempfile
import time
from collections import Counter
from contextlib import contextmanager

import httpx
import psutil

from tests.bench.rows import Row
from tests.e2e.installation import Installation

PROGRAMS = ("web", "decider", "planner", "executor", "simulator")
SETTLING_SECONDS = 5
MOST_SECONDS = 5
MOST_MEGABYTES = 500


@contextmanager
def second_start():
    """The running demo, and the seconds from the command to /readyz."""
    with tempfile.TemporaryDirectory() as folder:
        demo = Installation(folder)
        demo.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # With it, every start would be a first one.
        try:
            demo.start().stop()
            began = time.monotonic()
            demo.start()
            yield demo, time.monotonic() - began
        finally:
            demo.stop()


def memory_by_program(demo):
    """PSS, once a page has been served and the workers have been through a poll."""
    httpx.get(demo.url, follow_redirects=True, trust_env=False).raise_for_status()
    time.sleep(SETTLING_SECONDS)
    taken = Counter(supervisor=psutil.Process(demo.supervisors[0].pid).memory_full_info().pss)
    for process in demo.processes():
        taken[next((word for word in process.cmdline() if word in PROGRAMS), "other")] += process.memory_full_info().pss
    return taken


def measure():
    with second_start() as (demo, seconds):
        memory = memory_by_program(demo)
    yield Row(
        work="`tillguard demo`, second start",
        measured=f"Ready in {seconds:.1f} s",
        reach=f"About {MOST_SECONDS} s",
        holds=round(seconds) <= MOST_SECONDS,
    )
    shares = ", ".join(f"{name} {pss / 1e6:.0f}" for name, pss in memory.most_common())
    yield Row(
        work="Its memory in all (PSS)",
        measured=f"{memory.total() / 1e6:.0f} MB: {shares}",
        reach=f"Under {MOST_MEGABYTES} MB",
        holds=memory.total() < MOST_MEGABYTES * 1e6,
    )
