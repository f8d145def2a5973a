"""Keeps programs running: it restarts one that dies or hangs, and on stopping lets each finish what it holds.

Each program has its own process group, because killing only a cluster's parent leaves its workers consuming.
"""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from config.processes.programs import Program
from config.processes.telling import REFUSED, tell

DRAIN_SECONDS = 25
_HUNG_AFTER_SECONDS = 12
_START_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 10


def spawn(command: list[str], environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    # The pipe is a lifeline: it closes when we die, however we die, and the child then stops itself.
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, start_new_session=True)  # noqa: S603


def kill_group(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    if process.stdin:
        process.stdin.close()


class Keeper(threading.Thread):
    """Sets `refused` and gives up when its program says that it must not run."""

    def __init__(self, program: Program, refused: threading.Event) -> None:
        super().__init__(name=program.name)
        self.program = program
        self.refused = refused
        self.stopping = threading.Event()

    def run(self) -> None:
        pause = 0.0
        while not self.stopping.wait(pause):
            started = time.monotonic()
            if self.program.pulse:
                # The last one's would pass for the new one's, and cut short its time to start.
                self.program.pulse.unlink(missing_ok=True)
            process = spawn(self.program.command, self.program.environment)
            try:
                trouble = self._watch(process)
                if process.returncode == REFUSED:
                    self.refused.set()
                    return
                if trouble:
                    tell(f"The {self.name} process {trouble}. Starting it again.", role="supervisor")
                else:
                    _drain(process)
            finally:
                kill_group(process)
            ran_a_while = time.monotonic() - started > _LONGEST_PAUSE_SECONDS
            pause = 0.0 if ran_a_while else min(pause * 2 + 0.25, _LONGEST_PAUSE_SECONDS)

    def _watch(self, process: "subprocess.Popen[bytes]") -> str | None:
        """What went wrong, or None when asked to stop."""
        deadline = time.monotonic() + _START_SECONDS
        while not self.stopping.wait(1):
            if process.poll() is not None:
                return f"ended with status {process.returncode}"
            if self.program.is_well():
                deadline = time.monotonic() + _HUNG_AFTER_SECONDS
            elif time.monotonic() > deadline:
                return "stopped answering"
        return None


def _drain(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(DRAIN_SECONDS)


def start(programs: Iterable[Program], *, refused: threading.Event) -> list[Keeper]:
    keepers = [Keeper(program, refused) for program in programs]
    for keeper in keepers:
        keeper.start()
    return keepers


def stop(keepers: list[Keeper]) -> None:
    for keeper in keepers:
        keeper.stopping.set()
    for keeper in keepers:
        keeper.join()
