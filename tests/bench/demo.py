"""How soon `tillguard demo` is ready on its second start, and how much memory it takes: python -m tests.bench.demo"""

import tempfile
import time
from collections import Counter
from contextlib import contextmanager

import httpx
import psutil

from tests.e2e.installation import Installation

PROGRAMS = ("web", "decider", "planner", "executor", "simulator")
SETTLING_SECONDS = 5


@contextmanager
def second_start():
    """The running demo, and the seconds from the command to /readyz."""
    with tempfile.TemporaryDirectory() as folder:
        demo = Installation(folder)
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


def cpu_seconds(demo):
    return sum(sum(one.cpu_times()[:4]) for one in (psutil.Process(demo.supervisors[0].pid), *demo.processes()))


def measure_demo():
    """(seconds, pss_bytes)"""
    with second_start() as (demo, seconds):
        return seconds, memory_by_program(demo).total()


if __name__ == "__main__":
    with second_start() as (demo, seconds):
        print(f"Ready in {seconds:.1f} s and {cpu_seconds(demo):.1f} CPU-s, as {len(demo.processes()) + 1} processes.")
        memory = memory_by_program(demo)
        print(f"{memory.total() / 1e6:.0f} MB:", ", ".join(f"{name} {pss / 1e6:.0f}" for name, pss in memory.items()))
