"""Armed faults: their one shape, and which of them strikes a given call or event."""

import random
import threading
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .errors import invalid
from .event_types import EVENT_TYPES
from .inputs import Input


@dataclass(frozen=True)
class Kind:
    needs: Collection[str] = ()
    takes: Collection[str] = ()
    targets: Collection[str] | None = None  # None is every API operation.


# The operations that heed PayPal-Request-Id.
KEYED_OPERATIONS = (
    *("create_order", "capture_order", "refund", "create_product", "create_plan", "create_subscription"),
    *("create_setup_token", "create_payment_token"),
)

# These spoil the exchange, whatever the operation.
EXCHANGE_KINDS = {
    "status": Kind(needs=["status"], takes=["when", "retry_after"]),
    "issue": Kind(needs=["issue"], takes=["when"]),
    "html": Kind(takes=["when", "status", "retry_after"]),
    "drop": Kind(takes=["when"]),
    "delay": Kind(needs=["seconds"], takes=["when"]),
    "hang": Kind(needs=["seconds"], takes=["when"]),
    "cut": Kind(takes=["when"]),
    "unreadable": Kind(takes=["when"]),
}
# These change what one operation does; its handler asks for them.
BEHAVIOUR_KINDS = {
    "forget_keys": Kind(targets=[*KEYED_OPERATIONS, "create_payout"]),
    "pending": Kind(targets=["create_order", "capture_order", "refund", "create_payout"]),
    "declined": Kind(targets=["create_order", "capture_order"]),
    "lag": Kind(needs=["seconds"], targets=["list_disputes", "search", "balances"]),
}
# These change how an event is delivered, and name an event type as their operation.
WEBHOOK_KINDS = {
    "webhook_twice": Kind(targets=EVENT_TYPES),
    "webhook_late": Kind(needs=["seconds"], targets=EVENT_TYPES),
    "webhook_early": Kind(targets=EVENT_TYPES),
    "webhook_out_of_order": Kind(takes=["seconds"], targets=EVENT_TYPES),
    "webhook_never": Kind(targets=EVENT_TYPES),
}
KINDS = EXCHANGE_KINDS | BEHAVIOUR_KINDS | WEBHOOK_KINDS
_SETTINGS = ("when", "status", "retry_after", "seconds", "issue")


class Fault(Input):
    account: str
    kind: str
    operation: str = "*"
    times: Annotated[int, Field(ge=1)] | None = 1
    rate: Annotated[float, Field(gt=0, le=1)] | None = None
    seed: int | None = None
    when: Literal["before", "after"] | None = None
    status: Annotated[int, Field(ge=200, le=599)] | None = None
    retry_after: Annotated[int, Field(ge=0)] | None = None
    seconds: Annotated[float, Field(gt=0, le=7 * 24 * 3600)] | None = None
    issue: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]{0,99}$")] | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        kind = KINDS.get(self.kind)
        if kind is None:
            raise ValueError(f"kind must be one of: {', '.join(KINDS)}.")
        for setting in _SETTINGS:
            given = getattr(self, setting) is not None
            if not given and setting in kind.needs:
                raise ValueError(f"A {self.kind} fault needs {setting}.")
            if given and setting not in kind.needs and setting not in kind.takes:
                raise ValueError(f"A {self.kind} fault takes no {setting}.")
        if self.status and self.status < 400 and (self.kind == "status" or self.status in (204, 304)):
            raise ValueError(f"A {self.kind} fault cannot have the status {self.status}.")
        if (self.rate is None) != (self.seed is None):
            raise ValueError("rate and seed go together.")
        if self.rate and self.times and "times" in self.model_fields_set:
            raise ValueError("Give times or rate, not both.")
        return self

    @property
    def duration(self) -> timedelta:
        return timedelta(seconds=self.seconds or 0)

    @property
    def after_commit(self) -> bool:
        # A damaged answer is, unless told otherwise, the answer to work that was done.
        return self.when == "after" if self.when else self.kind in ("cut", "unreadable")


class _Armed:
    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        self.struck = 0
        self._dice = random.Random(fault.seed)  # noqa: S311 (it has to be repeatable)

    def strikes(self) -> bool:
        if self.fault.rate:
            strikes = self._dice.random() < self.fault.rate
        else:
            strikes = self.fault.times is None or self.struck < self.fault.times
        self.struck += strikes
        return strikes


class Faults:
    """Kept in memory, outside transactions, so a fault is spent even when its call is rolled back."""

    def __init__(self, operations: Collection[str]) -> None:
        self._operations = operations
        self._lock = threading.Lock()
        self._armed: dict[str, list[_Armed]] = defaultdict(list)

    def arm(self, fault: Fault) -> None:
        targets = KINDS[fault.kind].targets or self._operations
        if fault.operation != "*" and fault.operation not in targets:
            raise invalid("operation", f"A {fault.kind} fault applies to * or one of: {', '.join(sorted(targets))}.")
        with self._lock:
            self._armed[fault.account].append(_Armed(fault))

    def clear(self, account: str) -> None:
        with self._lock:
            self._armed.pop(account, None)

    def tally(self, account: str) -> list[tuple[Fault, int]]:
        """Each of the account's faults, and how often it has struck."""
        with self._lock:
            return [(armed.fault, armed.struck) for armed in self._armed[account]]

    def draw(self, account: str, operation: str, kinds: Collection[str]) -> Fault | None:
        """The first fault of these kinds to strike, in the order of arming."""
        with self._lock:
            for armed in self._armed[account]:
                if armed.fault.kind in kinds and armed.fault.operation in ("*", operation) and armed.strikes():
                    return armed.fault
        return None
