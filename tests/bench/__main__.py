"""Measures each kind of work beside its baseline, and prints a table: python -m tests.bench [NAME...]

A benchmark is a module here whose `measure()` yields rows. Each runs in a new process, so that none inherits another's
settings, caches or memory. A row that misses its reach is a finding, not a failure.
"""

import argparse
import os
import platform
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from tests.bench.rows import HEADINGS, rows_of

BENCHMARKS = ("policy", "api", "wake_up", "throughput", "scale", "demo")


def processor():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def hardware():
    return (
        f"{os.cpu_count()} cores of {processor()}, {psutil.virtual_memory().total / 2**30:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}. Load before the run: {os.getloadavg()[0]:.1f}."
    )


def show(cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}")
    print(hardware(), end="\n\n")
    show(HEADINGS)
    show(["---"] * len(HEADINGS))
    for name in names:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for row in process.submit(rows_of, name).result():
                show(row.cells())


if __name__ == "__main__":
    main()
