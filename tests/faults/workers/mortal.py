import os
import signal

from django.db import connections

from paypal_gateway import client


def is_killed(worker):
    """Run the function in a process of its own, and say whether it called `die`."""
    connections.close_all()
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in {0, -signal.SIGKILL}
        return bool(status)
    try:
        client.http.cache_clear()
        worker()
        os._exit(0)
    finally:
        os._exit(1)


def die():
    os.kill(os.getpid(), signal.SIGKILL)
