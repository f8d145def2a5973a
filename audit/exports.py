"""The log as files. Each is streamed, and is itself logged first."""

import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from typing import Any, Literal

from django.db.models import Max, Min
from django.utils.translation import gettext as _

from audit.chain import Actor, record
from audit.checkpoints import checkpoint
from audit.finders import is_amount
from audit.format import canonical, sha256
from audit.models import Entry
from audit.periods import Period
from audit.selectors import ReadableEntry, entries, in_batches, lines, readable
from audit.sheets import Column, Kind, Row, stream_csv, stream_xlsx

TableFormat = Literal["csv", "xlsx"]

# Programs read these titles, so they are the same in every language.
COLUMNS = (
    Column("seq", Kind.INTEGER),
    Column("at", Kind.DATETIME),
    Column("type"),
    Column("actor"),
    Column("role", width=12),
    Column("subject", Kind.ID),
    Column("tool", width=20),
    Column("amount", Kind.AMOUNT),
    Column("currency", width=10),
    Column("state", width=20),
    Column("paypal_id", Kind.ID),
    Column("reason"),
    Column("data"),
    Column("hash", Kind.ID),
)
_LINES_A_CHUNK = 200


def export_jsonl(*, shop_id: str, actor: Actor) -> Iterator[bytes]:
    record(shop_id, "log.exported", actor=actor, data={"format": "jsonl"})
    signed = checkpoint(shop_id)
    return _in_chunks(chain(lines(shop_id, size=signed["checkpoint"]["size"]), [canonical(signed)]))


def export_table(*, shop_id: str, actor: Actor, period: Period, file_format: TableFormat) -> Iterator[bytes]:
    record(shop_id, "log.exported", actor=actor, data={"format": file_format, **period.days})
    within = entries(shop_id).filter(**period.lookups("at"))
    ends = within.aggregate(first=Min("seq", default=1), last=Max("seq", default=0))
    # By number alone, or the database might read the whole period again for each batch.
    stretch = in_batches(entries(shop_id).prefetch_related("texts"), after=ends["first"] - 1, size=ends["last"])
    rows = (_row(entry) for entry in stretch if entry.at in period)
    if file_format == "csv":
        return stream_csv(COLUMNS, rows, zone=period.zone)
    return stream_xlsx(COLUMNS, rows, zone=period.zone, title=_("Log"))


def _in_chunks(all_lines: Iterator[bytes]) -> Iterator[bytes]:
    while chunk := [line + b"\n" for line in islice(all_lines, _LINES_A_CHUNK)]:
        yield b"".join(chunk)


def _row(stored: Entry) -> Row:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        return _cells(readable(stored))
    # An entry that was tampered with must not end the download early.
    return [stored.seq, stored.at, stored.type, *[None] * (len(COLUMNS) - 5), stored.line, sha256(stored.line.encode())]


def _cells(entry: ReadableEntry) -> Row:
    details = entry.data.get("arguments", {}) | entry.data
    return [
        entry.seq,
        entry.at,
        entry.type,
        entry.actor.get("name") or entry.actor["id"],
        entry.actor.get("role", entry.actor["kind"]),
        entry.subject,
        details.get("tool"),
        _amount(details.get("amount")),
        *(details.get(name) for name in ("currency", "state", "paypal_id", "reason")),
        json.dumps(entry.data, ensure_ascii=False),
        entry.hash,
    ]


def _amount(value: Any) -> Decimal | None:
    return Decimal(value) if is_amount(value) else None
