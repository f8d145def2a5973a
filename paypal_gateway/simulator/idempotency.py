"""PayPal-Request-Id: one result per key, for as long as the key is remembered."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from .call import Call
from .errors import Refusal, in_progress
from .faults import KEYED_OPERATIONS
from .store import Record, RecordT

_MAX_KEY_LENGTH = 108


class Key(Record):
    resource_id: str


def once(call: Call, kind: type[RecordT], remembered: timedelta, act: Callable[[], RecordT]) -> tuple[RecordT, bool]:
    """Returns the resource, and whether this call acted.

    A replay is not compared with the first request, and gets the resource as it is now. A refusal is not remembered.
    """
    if len(call.request.request_id or "") > _MAX_KEY_LENGTH:
        message = f"A key has at most {_MAX_KEY_LENGTH} characters."
        raise Refusal(400, message, issue="INVALID_STRING_LENGTH", field="PayPal-Request-Id")
    name = _key_name(call)
    key = call.store.get(Key, name) if name else None
    if key and call.now < key.created_at + remembered and not call.faulted("forget_keys"):
        return call.fetch(kind, key.resource_id), False
    resource = act()
    call.took_effect(resource.public_id)
    if name:
        call.store.save(Key(id=name, account=call.account.id, created_at=call.now, resource_id=resource.id))
    return resource, True


class RunningKeys:
    """Refuses a replay that arrives while the first request has yet to commit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._names: set[str] = set()

    @contextmanager
    def hold(self, call: Call) -> Iterator[None]:
        name = _key_name(call)
        if name is None:
            yield
            return
        with self._lock:
            if name in self._names:
                raise in_progress()
            self._names.add(name)
        try:
            yield
        finally:
            with self._lock:
                self._names.remove(name)


def _key_name(call: Call) -> str | None:
    if call.operation not in KEYED_OPERATIONS or call.request.request_id is None:
        return None
    return f"{call.account.id} {call.operation} {call.request.request_id}"
