import random
import socket
from contextlib import ExitStack, suppress

# Below the range that the system hands out, where nothing takes one in the moment before its server starts.
_QUIET_PORTS = range(15000, 32000)


def free_ports(count):
    ports = []
    with ExitStack() as held:
        while len(ports) < count:
            port = random.SystemRandom().choice(_QUIET_PORTS)
            with suppress(OSError):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
                ports.append(port)
    return ports
