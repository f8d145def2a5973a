"""What a handler is given: the request, the caller, the time and the simulator's parts."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from .clock import Clock
from .errors import not_found
from .faults import Faults
from .messages import Json, Request
from .records import Account, Delivery, Effect
from .request_log import RequestLog
from .signing import Signer
from .store import RecordT, Store


@dataclass(frozen=True)
class World:
    url: str
    store: Store
    clock: Clock
    signer: Signer
    faults: Faults
    requests: RequestLog


@dataclass
class Call:
    """Lasts for one transaction. A control has no operation and no caller."""

    world: World
    request: Request
    now: datetime
    operation: str = ""
    caller: Account | None = None
    outbox: list[Delivery] = field(default_factory=list)  # Handed to the courier after the commit.

    @property
    def store(self) -> Store:
        return self.world.store

    @property
    def account(self) -> Account:
        if self.caller is None:
            raise TypeError("Only an API call has an account.")
        return self.caller

    def fetch(self, kind: type[RecordT], identifier: str) -> RecordT:
        """The record, or a 404. Another account's is a 404 too."""
        record = self.store.get(kind, identifier)
        if record is None or (self.caller and record.account != self.caller.id):
            raise not_found(kind.__name__, identifier)
        return record

    def link(self, rel: str, path: str, method: str = "GET") -> Json:
        return {"href": self.world.url + path, "rel": rel, "method": method}

    @property
    def wants_representation(self) -> bool:
        return "return=representation" in self.request.headers.get("prefer", "")

    def as_preferred(self, resource: Json) -> Json:
        if self.wants_representation:
            return resource
        return {name: resource[name] for name in ("id", "status", "links") if name in resource}

    def took_effect(self, object_id: str) -> None:
        self.store.save(
            Effect(
                id=str(uuid.uuid4()),
                account=self.account.id,
                created_at=self.now,
                operation=self.operation,
                object_id=object_id,
            )
        )

    def faulted(self, kind: str) -> bool:
        return self.world.faults.draw(self.account.id, self.operation, {kind}) is not None

    def lag(self) -> timedelta:
        """How far behind the present this call's list is."""
        fault = self.world.faults.draw(self.account.id, self.operation, {"lag"})
        return fault.duration if fault else timedelta()
