"""The simulator's time, which can run ahead of the machine's, and PayPal's ways of writing a time."""

from datetime import UTC, datetime, timedelta

from .store import Record, Store


class ClockLead(Record):
    seconds: float


class Clock:
    def __init__(self, store: Store) -> None:
        self._store = store
        saved = store.get(ClockLead, "clock")
        self.lead = timedelta(seconds=saved.seconds if saved else 0)

    def now(self) -> datetime:
        return datetime.now(UTC) + self.lead

    def advance(self, by: timedelta) -> None:
        self.lead += by
        self._store.save(ClockLead(id="clock", account="", created_at=self.now(), seconds=self.lead.total_seconds()))


def in_seconds(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z"


def in_milliseconds(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S}.{moment.microsecond // 1000:03}Z"


def as_reported(moment: datetime) -> str:
    """Transaction Search writes the offset with no colon."""
    return f"{moment:%Y-%m-%dT%H:%M:%S}+0000"
