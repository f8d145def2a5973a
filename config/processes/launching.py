"""Starting some or all roles, and running until a signal says stop."""

import os
import shlex
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from config import keys
from config.model_settings import BadSetting, ModelSettings
from config.processes import supervisor
from config.processes.programs import Options, Program, answers, command, programs_of
from config.processes.telling import REFUSED, CannotStart

# Names the file in which the process that prepares the database hands over the first owner's link.
LINK_VARIABLE = "TILLGUARD_LINK_FILE"
_SECONDS_FOR_WEB_TO_MAKE_KEYS = 3


class Refused(Exception):
    """A program must not run, and has said why."""


def launch(roles: Collection[str], options: Options) -> None:
    stopping, refused = threading.Event(), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stopping.set())
    _check(roles, options)
    if sys.stderr.isatty():
        print("Starting. The first time takes a little longer.", file=sys.stderr)

    with tempfile.TemporaryDirectory(prefix="tillguard-") as scratch, ExitStack() as running:
        started: list[Program] = []

        def goes_on() -> bool:
            if refused.is_set():
                raise Refused
            return not stopping.wait(0.1)

        def is_ready() -> bool:
            """/readyz alone could be speaking of other hosts' workers."""
            return all(one.is_well() for one in started) and answers(options.local_host, options.port, "/readyz")

        def start(*wanted: str) -> None:
            programs = [
                one for role in wanted if role in roles for one in programs_of(role, options, scratch=Path(scratch))
            ]
            running.callback(supervisor.stop, supervisor.start(programs, refused=refused))
            started.extend(programs)

        # First up and last down, since the executor needs it while it drains.
        start("simulator")
        link_file = Path(scratch) / "link"
        if "web" in roles and not _prepare(options, stopping, link_file=link_file, is_apart=len(roles) == 1):
            return
        link = link_file.read_text(encoding="utf-8") if link_file.exists() else None
        link_file.unlink(missing_ok=True)
        start("web", "planner", "executor")
        if {"web", "planner", "executor"} <= set(roles):
            while not is_ready() and goes_on():
                pass
            if not stopping.is_set():
                print(
                    f"Tillguard is ready at {options.url}\nIts data is in {options.data_dir}. Ctrl-C stops it.",
                    flush=True,
                )
                if options.demo:
                    where = ["--port", str(options.port), "--data-dir", str(options.data_dir)]
                    shopping = shlex.join([sys.argv[0], "example-agent", *where])
                    print(f"To watch an agent shop, run: {shopping}", flush=True)
        if link and not stopping.is_set():
            print(
                f"\nOpen this link to become the first owner. It works once; keep it to yourself.\n{link}", flush=True
            )
        while goes_on():
            pass


def _check(roles: Collection[str], options: Options) -> None:
    try:
        ModelSettings.read(os.environ)
    except BadSetting as error:
        raise CannotStart(str(error)) from None
    listeners = {
        "web": (options.host, options.port, "--port"),
        "simulator": (options.simulator_host, options.simulator_port, "--simulator-port"),
    }
    with ExitStack() as bound:
        for host, port, flag in (listeners[role] for role in roles if role in listeners):
            try:
                # The web server shares its port with any other copy of itself, so it would not notice a clash.
                family = socket.AF_INET6 if ":" in host else socket.AF_INET
                bound.enter_context(socket.create_server((host, port), family=family))
            except OSError as error:
                raise CannotStart(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another {flag}.") from None
    try:
        options.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A worker that made its own keys could verify no grant and open no secret.
        if "web" in roles:
            keys.ensure(options.data_dir)
    except OSError as error:
        raise CannotStart(f"Cannot use the data folder {options.data_dir}: {error.strerror}.") from None
    for role in roles:
        _check_keys(role, options.data_dir, patience=0 if "web" in roles else _SECONDS_FOR_WEB_TO_MAKE_KEYS)


def _check_keys(role: str, data_dir: Path, *, patience: float) -> None:
    deadline = time.monotonic() + patience
    while True:
        try:
            keys.load(role, data_dir)
        except keys.MissingKey as error:
            if time.monotonic() >= deadline:
                raise CannotStart(str(error)) from None
            time.sleep(0.1)
        else:
            return


def _prepare(options: Options, stopping: threading.Event, *, link_file: Path, is_apart: bool) -> bool:
    """Migrate and, in the demo, add the sample shops. False when interrupted."""
    environment = options.environment("web") | {LINK_VARIABLE: str(link_file)}
    process = supervisor.spawn(command("prepare", options.simulator_url, "apart" if is_apart else "all"), environment)
    try:
        while process.poll() is None:
            if stopping.wait(0.05):
                return False
    finally:
        supervisor.kill_group(process)
    if process.returncode == REFUSED:
        raise Refused
    if process.returncode:
        raise CannotStart("The database could not be prepared; the cause is above.")
    return True
