"""Each account's recent API requests, so that a test can count what was sent."""

import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import from_json

from .clock import in_milliseconds
from .messages import Json, Request

REQUESTS_KEPT = 10_000
_MAX_BODY_BYTES = 64_000


@dataclass
class LoggedRequest:
    """Entered on arrival, so it has no status while it waits, or when its connection is dropped."""

    operation: str
    method: str
    path: str
    query: dict[str, str]
    request_id: str | None
    body: Any
    time: str
    status: int | None = None
    fault: str | None = None


class RequestLog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[str, deque[LoggedRequest]] = defaultdict(lambda: deque(maxlen=REQUESTS_KEPT))

    def add(self, account: str, operation: str, request: Request, now: datetime) -> LoggedRequest:
        entry = LoggedRequest(
            operation=operation,
            method=request.method,
            path=request.path,
            query=dict(request.query),
            request_id=request.request_id,
            body=_json_or_none(request.body),
            time=in_milliseconds(now),
        )
        with self._lock:
            self._entries[account].append(entry)
        return entry

    def recent(self, account: str, operation: str | None) -> list[Json]:
        with self._lock:
            return [dict(vars(entry)) for entry in self._entries[account] if operation in (None, entry.operation)]


def _json_or_none(body: bytes) -> Any:
    try:
        return from_json(body) if len(body) <= _MAX_BODY_BYTES else None
    except ValueError:
        return None
