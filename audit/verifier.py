"""Checks a chain from its bytes alone, with no database and no settings."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from audit.format import GENESIS, canonical, is_signed, sha256

Fault = Literal["unreadable", "out_of_place", "altered", "no_checkpoint", "bad_checkpoint", "cut", "stale", "rewritten"]

_EXPLANATIONS: dict[Fault, str] = {
    "unreadable": "it is not a log entry",
    "out_of_place": "another entry stands in its place",
    "altered": "its hash is not the one recorded after it",
    "no_checkpoint": "the export does not end in a checkpoint",
    "bad_checkpoint": "a checkpoint is damaged, or is another shop's or another key's",
    "cut": "a checkpoint counts this entry, but the log ends before it",
    "stale": "a kept checkpoint counts this entry, and is dated after the export; export the log again",
    "rewritten": "the log up to here is not the one that a kept checkpoint saw",
}


class Unsound(Exception):
    def __init__(self, seq: int, fault: Fault) -> None:
        super().__init__(f"entry {seq}: {_EXPLANATIONS[fault]}")
        self.seq = seq
        self.fault = fault


@dataclass
class Walk:
    """Follows a chain one line at a time."""

    shop: str | None = None
    size: int = 0
    head: str = GENESIS

    def step(self, line: bytes) -> None:
        seq = self.size + 1
        entry = _json_object(line)
        if "seq" not in entry:
            raise Unsound(seq, "unreadable")
        self.shop = self.shop or entry.get("shop")
        if entry["seq"] != seq or entry.get("shop") != self.shop:
            raise Unsound(seq, "out_of_place")
        if entry.get("prev") != self.head:
            raise Unsound(max(self.size, 1), "altered")
        self.size, self.head = seq, sha256(line)

    def end_at(self, *, size: int, head: str) -> None:
        if self.size < size:
            raise Unsound(self.size + 1, "cut")
        if self.size > size:
            raise Unsound(size + 1, "out_of_place")
        if self.head != head:
            raise Unsound(self.size, "altered")


def verify_export(lines: Iterable[bytes], *, kept: Sequence[bytes] = ()) -> Walk:
    """Hold an export against its own checkpoint and any that were kept. Raises Unsound at the first bad entry."""
    earlier = [_checkpoint(document, seq=1) for document in kept]
    walk = Walk()
    last: bytes | None = None
    for line in lines:
        if last is not None:
            walk.step(last)
            for checkpoint in earlier:
                if checkpoint["shop"] != walk.shop:
                    raise Unsound(1, "bad_checkpoint")
                if checkpoint["size"] == walk.size and checkpoint["head"] != walk.head:
                    raise Unsound(walk.size, "rewritten")
        last = line.removesuffix(b"\n").removesuffix(b"\r")
    if last is None or "checkpoint" not in _json_object(last):
        raise Unsound(walk.size + 1, "no_checkpoint")
    final = _checkpoint(last, seq=walk.size + 1)
    if canonical({"checkpoint": final}) != last or final["shop"] != walk.shop:
        raise Unsound(walk.size + 1, "bad_checkpoint")
    walk.end_at(size=final["size"], head=final["head"])
    for checkpoint in earlier:
        if checkpoint["public_key"] != final["public_key"]:
            raise Unsound(1, "bad_checkpoint")
        if checkpoint["size"] > walk.size:
            raise Unsound(walk.size + 1, "stale" if str(checkpoint["at"]) > str(final["at"]) else "cut")
    return walk


def _checkpoint(document: bytes, *, seq: int) -> dict[str, Any]:
    try:
        checkpoint: dict[str, Any] = _json_object(document)["checkpoint"]
        whole = isinstance(checkpoint["size"], int) and {"shop", "head", "at"} <= checkpoint.keys()
        if whole and is_signed(checkpoint, public_key=bytes.fromhex(checkpoint["public_key"])):
            return checkpoint
    except (KeyError, TypeError, ValueError):
        pass
    raise Unsound(seq, "bad_checkpoint")


def _json_object(content: bytes) -> dict[str, Any]:
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
