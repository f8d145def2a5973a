"""Reading a shop's chain."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from audit.format import keyed_digest, sha256
from audit.models import Entry, Head
from audit.verifier import Walk

_BATCH = 1000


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


def in_batches(chain: QuerySet[Entry], *, size: int) -> Iterator[Entry]:
    """The first `size` entries, without holding a cursor open while a slow client reads."""
    for after in range(0, size, _BATCH):
        yield from chain.filter(seq__gt=after, seq__lte=min(after + _BATCH, size))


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


def verify_chain(shop_id: str) -> Walk:
    """Hash the stored chain again. Raises Unsound at the first bad entry."""
    head = Head.objects.get(shop_id=shop_id)
    walk = Walk(shop=shop_id)
    for entry in in_batches(entries(shop_id).only("line"), size=head.size):
        walk.step(entry.line.encode())
    walk.end_at(size=head.size, head=head.hash)
    return walk
