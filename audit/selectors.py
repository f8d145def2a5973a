"""Reading a shop's chain."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import QuerySet

from audit.format import keyed_digest, sha256
from audit.models import Entry
from audit.verifier import Unsound, Walk

_BATCH = 1000

Found = TypeVar("Found")


@dataclass(frozen=True, kw_only=True)
class ReadableEntry:
    """An entry with its personal text put back. Text that was erased or altered is None."""

    seq: int
    at: datetime
    type: str
    subject: str
    actor: dict[str, Any]
    data: dict[str, Any]
    hash: str


def entries(shop_id: str) -> QuerySet[Entry]:
    return Entry.objects.filter(shop_id=shop_id).order_by("seq")


def latest(shop_id: str, **finder: str) -> ReadableEntry | None:
    entry = entries(shop_id).filter(**finder).last()
    return readable(entry) if entry else None


def in_batches(chain: "QuerySet[Entry, Found]", *, after: int = 0, size: int) -> Iterator[Found]:
    """The entries up to number `size`, without holding a cursor open while a slow client reads."""
    for start in range(after, size, _BATCH):
        yield from chain.filter(seq__gt=start, seq__lte=min(start + _BATCH, size))


def lines(shop_id: str, *, after: int = 0, size: int) -> Iterator[bytes]:
    return map(str.encode, in_batches(entries(shop_id).values_list("line", flat=True), after=after, size=size))


def readable(entry: Entry) -> ReadableEntry:
    """Prefetch `texts` when reading many."""
    texts = {keyed_digest(row.text, key=row.key): row.text for row in entry.texts.all()}
    fields = json.loads(
        entry.line, object_hook=lambda value: texts.get(value["digest"]) if value.keys() == {"digest"} else value
    )
    return ReadableEntry(
        seq=fields["seq"],
        at=datetime.fromisoformat(fields["at"]),
        type=fields["type"],
        subject=fields["subject"],
        actor=fields["actor"],
        data=fields["data"],
        hash=sha256(entry.line.encode()),
    )


def walk_on(walk: Walk, *, shop_id: str, to: int) -> None:
    if walk.follow(lines(shop_id, after=walk.size, size=to)) is not None:
        raise Unsound(walk.size + 1, "unreadable")
