"""The servers' own log: a JSON object a line, with nothing in it that a person typed. It needs no Django."""

import json
import logging
import os
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

request_id: ContextVar[str] = ContextVar("request_id", default="")

_OURS = {"agent", "approvals", "audit", "config", "merchants", "paypal_gateway", "policy"}


def log_as_json() -> None:
    """For a process that has no Django to set this up, and for Python's warnings, which Django leaves as text."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "role": getattr(record, "role", None) or os.environ.get("TILLGUARD_ROLE", "web"),
            "logger": record.name,
            "request_id": request_id.get() or None,
            "message": _message(record),
            "status": getattr(record, "status_code", None),
            "ms": getattr(record, "ms", None),
            "error": _error(record.exc_info[1]) if record.exc_info and record.exc_info[1] else None,
        }
        if request := getattr(record, "request", None):
            # The pattern and not the path, which may hold a link's secret or a name.
            match = getattr(request, "resolver_match", None)
            line |= {"method": getattr(request, "method", None), "route": match and match.route}
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith("django.security"):
        return "Refused a suspicious request."
    if record.name == "django.request" and isinstance(record.args, tuple) and record.args:
        return str(record.args[0])  # Django's last argument is the path.
    if record.name == "django-q":
        return record.getMessage().partition(" - ")[0]  # A failed task's line ends with the exception's own text.
    if record.name.startswith("_granian"):
        first, *traced = record.getMessage().split("\n")  # And so does the HTTP server's traceback.
        return " ".join([first, *(line.strip() for line in traced if line.startswith('  File "'))])
    if record.name.partition(".")[0] in _OURS:
        return record.getMessage()
    # Another library may quote an address with a token in it, a database's row, or what a server answered.
    return f"See {record.filename}, line {record.lineno}."


def _error(error: BaseException, depth: int = 0) -> dict[str, Any]:
    """Its type and where it arose. Its text may quote the very value that caused it."""
    frames = traceback.walk_tb(error.__traceback__)
    found: dict[str, Any] = {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        "stack": [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames],
    }
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return found | ({"cause": _error(cause, depth + 1)} if cause and depth < 4 else {})
