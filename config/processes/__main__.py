"""The supervisor's children. Each imports only what it needs, to start quickly and stay small."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable

from config.keys import MissingKey
from config.logs import log_as_json
from config.processes.loading import loading
from config.processes.programs import WEB_THREADS
from config.processes.supervisor import DRAIN_SECONDS
from config.processes.telling import REFUSED, CannotStart, tell
from config.startup import start_django


def web(host: str, port: str, application: str = "config.wsgi:application") -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        application,
        address=host,
        port=int(port),
        interface=Interfaces.WSGI,
        websockets=False,
        blocking_threads=WEB_THREADS,
        backpressure=1024,  # It counts idle keep-alive connections too.
        workers_kill_timeout=8,
        log_level=LogLevels.error,
        log_dictconfig={"loggers": {}},  # With no handler of its own, its lines reach ours.
    ).serve()


def cluster(queue: str) -> None:
    with loading():
        _start_django()
        from config.processes.cluster import prepare_cluster, run_cluster

        prepare_cluster(queue)
    run_cluster(queue)


def simulator(host: str, port: str, store: str) -> None:
    from paypal_gateway.simulator.__main__ import main

    sys.argv[1:] = ["--host", host, "--port", port, "--store", store]
    main()


def prepare(simulator_url: str, company: str) -> None:
    with loading():
        _start_django()
        from config.processes.preparing import prepare_database

    prepare_database(simulator_url=simulator_url, is_one_of_several=company == "apart")


def _start_django() -> None:
    from django.core.exceptions import ImproperlyConfigured

    try:
        start_django()
    except MissingKey as error:
        raise CannotStart(str(error)) from None
    except (ImproperlyConfigured, ValueError) as error:
        raise CannotStart(f"A setting cannot be read: {error}. Check the environment's variables.") from None


def _follow_the_supervisor() -> None:
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(DRAIN_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    log_as_json()
    threading.Thread(target=_follow_the_supervisor, daemon=True).start()
    name, *arguments = sys.argv[1:]
    programs: list[Callable[..., None]] = [web, cluster, simulator, prepare]
    try:
        next(program for program in programs if program.__name__ == name)(*arguments)
    except CannotStart as refusal:
        tell(str(refusal), level=logging.ERROR)
        sys.exit(REFUSED)
