"""Runs the simulator as a process, until SIGINT or SIGTERM."""

import argparse
import signal
import sqlite3
import sys
import time
from contextlib import suppress
from pathlib import Path

from .server import Simulator
from .transport import HOST


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m paypal_gateway.simulator", description="The PayPal simulator.")
    parser.add_argument("--host", default=HOST, help="IPv4 address; it has no password (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8001, help="port (default: %(default)s)")
    parser.add_argument("--store", type=Path, required=True, help="SQLite file, created when missing")
    options = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), Simulator(store=options.store, port=options.port, host=options.host):
            while True:
                time.sleep(1)
    except (OSError, OverflowError, sqlite3.Error) as error:
        sys.exit(f"The simulator cannot run on port {options.port} with the store {options.store}: {error}")


if __name__ == "__main__":
    main()
