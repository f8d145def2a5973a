"""Checkpoints, and the log as files. Both exports are streamed."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import chain
from typing import Any

from django.conf import settings
from django.utils import timezone

from audit.chain import Actor, record
from audit.format import VERSION, canonical, public_key_of, sign, timestamp
from audit.models import Head
from audit.selectors import ReadableEntry, entries, in_batches, readable

CSV_COLUMNS = (
    *("seq", "at", "type", "actor", "role", "subject"),
    *("tool", "amount", "currency", "state", "paypal_id", "reason", "data", "hash"),
)
_BYTE_ORDER_MARK = "\ufeff".encode()  # Without it Excel reads UTF-8 as the local code page.


def checkpoint(shop_id: str) -> dict[str, Any]:
    head = Head.objects.get(shop_id=shop_id)
    key = settings.KEYS["checkpoint"]
    fields = {
        "v": VERSION,
        "shop": shop_id,
        "size": head.size,
        "head": head.hash,
        "at": timestamp(timezone.now()),
        "public_key": public_key_of(key).hex(),
    }
    return {"checkpoint": sign(fields, key=key)}


def export_jsonl(*, shop_id: str, actor: Actor) -> Iterator[bytes]:
    record(shop_id, "log.exported", actor=actor, data={"format": "jsonl"})
    signed = checkpoint(shop_id)
    lines = (entry.line.encode() + b"\n" for entry in in_batches(entries(shop_id), size=signed["checkpoint"]["size"]))
    return chain(lines, [canonical(signed) + b"\n"])


def export_csv(*, shop_id: str, actor: Actor, zone: tzinfo) -> Iterator[bytes]:
    record(shop_id, "log.exported", actor=actor, data={"format": "csv"})
    size = Head.objects.get(shop_id=shop_id).size
    rows = (_row(readable(entry), zone) for entry in in_batches(entries(shop_id).prefetch_related("texts"), size=size))
    return chain([_BYTE_ORDER_MARK + _csv_line(CSV_COLUMNS)], map(_csv_line, rows))


def _row(entry: ReadableEntry, zone: tzinfo) -> list[Any]:
    details = entry.data.get("arguments", {}) | entry.data
    return [
        entry.seq,
        entry.at.astimezone(zone).isoformat(sep=" ", timespec="seconds"),
        entry.type,
        entry.actor.get("name") or entry.actor["id"],
        entry.actor.get("role", entry.actor["kind"]),
        entry.subject,
        *(details.get(name) or "" for name in ("tool", "amount", "currency", "state", "paypal_id", "reason")),
        json.dumps(entry.data, ensure_ascii=False),
        entry.hash,
    ]


def _csv_line(cells: Iterable[Any]) -> bytes:
    line = io.StringIO()
    # Quoting every cell keeps text whole where a spreadsheet splits on semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(_never_a_formula(str(cell)) for cell in cells)
    return line.getvalue().encode()


def _never_a_formula(cell: str) -> str:
    first = next((c for c in cell if not c.isspace() and unicodedata.category(c)[0] != "C"), "")
    return f"'{cell}" if unicodedata.normalize("NFKC", first) in {"=", "+", "-", "@"} else cell
