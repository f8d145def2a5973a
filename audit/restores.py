"""Owning up, in the log, to having gone back to a backup."""

from datetime import datetime

from audit import chain
from audit.format import RESTORED, timestamp


def record_restore(*, shop_id: str, backup_at: datetime, actor: chain.Actor) -> int:
    """Call it for every shop before anything else writes: its place is what marks the start of the lost stretch."""
    return chain.record(shop_id, RESTORED, actor=actor, data={"backup_at": timestamp(backup_at)})
