"""What the supervisor and its children say of themselves: plain on a terminal, and JSON to whatever collects logs."""

import logging
import os
import sys

from config.logs import JsonLines

REFUSED = os.EX_CONFIG  # The status of a child that has said why it must not run. Starting it again would not help.


class CannotStart(Exception):
    """Says why, and what to do."""


def tell(message: str, *, level: int = logging.WARNING, role: str | None = None) -> None:
    if sys.stderr.isatty():
        line = f"Error: {message}" if level >= logging.ERROR else message
    else:
        fields = {"name": "config.processes", "levelname": logging.getLevelName(level), "msg": message, "role": role}
        line = JsonLines().format(logging.makeLogRecord(fields))
    sys.stderr.write(f"{line}\n")
    sys.stderr.flush()
