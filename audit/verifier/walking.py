"""Following a chain from one line to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from audit.format import GENESIS, KEY_CHANGED, RESTORED
from audit.verifier.documents import Document, is_canonical, is_checkpoint, json_object
from audit.verifier.faults import Unsound

_SPECIAL = (KEY_CHANGED, RESTORED)


@dataclass
class Walk:
    shop: str | None = None
    size: int = 0
    head: str = GENESIS
    heads: dict[int, str | None] = field(default_factory=dict)  # Filled in, for the sizes that it is given.
    keys: list[str] = field(default_factory=list)  # Oldest first. Empty while the log records no change of key.
    restores: list[Document] = field(default_factory=list)

    def follow(self, lines: Iterator[bytes]) -> bytes | None:
        """Go on until the lines run out, or one is not an entry. That one is returned."""
        for line in lines:
            entry, seq = json_object(line), self.size + 1
            if "seq" not in entry:
                return line
            if self.shop is None:
                self.shop = entry.get("shop")
            if entry["seq"] != seq:
                raise Unsound(seq, "out_of_place")
            if entry.get("prev") != self.head:
                raise Unsound(self._altered(line, entry, following=next(lines, b"")), "altered")
            if entry.get("shop") != self.shop:
                raise Unsound(seq, "out_of_place")
            if not is_canonical(entry, line):
                raise Unsound(seq, "not_canonical")
            if entry.get("type") in _SPECIAL:
                self._note(entry)
            self.size, self.head = seq, sha256(line).hexdigest()
            if seq in self.heads:
                self.heads[seq] = self.head
        return None

    def end_at(self, *, size: int, head: str) -> None:
        if self.size < size:
            raise Unsound(self.size + 1, "cut")
        if self.size > size:
            raise Unsound(size + 1, "appended")
        if self.head != head:
            raise Unsound(self.size, "altered")

    def _altered(self, line: bytes, entry: Document, *, following: bytes) -> int:
        """A broken link is the earlier entry's fault, unless mending the link alone makes the next one hold."""
        after = json_object(following)
        recorded = after["checkpoint"]["head"] if is_checkpoint(after.get("checkpoint")) else after.get("prev")
        mended = line.replace(
            f'"prev":"{entry.get("prev")}"'.encode(errors="replace"), f'"prev":"{self.head}"'.encode()
        )
        is_own_fault = not self.size or "prev" not in entry or sha256(mended).hexdigest() == recorded
        return self.size + 1 if is_own_fault else self.size

    def _note(self, entry: Document) -> None:
        data = entry.get("data")
        if not isinstance(data, dict):
            raise Unsound(entry["seq"], "unreadable")
        if entry["type"] == RESTORED:
            self.restores.append({"seq": entry["seq"], "at": str(entry.get("at")), "backup_at": data.get("backup_at")})
            return
        if not (
            is_checkpoint(data)
            and isinstance(data.get("next_key"), str)
            and (data["shop"], data["size"], data["head"]) == (self.shop, self.size, self.head)
            and self.keys[-1:] in ([], [data["public_key"]])
        ):
            raise Unsound(entry["seq"], "bad_key_change")
        self.keys[-1:] = [data["public_key"], data["next_key"]]
