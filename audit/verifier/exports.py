"""Holding an export against its own checkpoint, and against those that were kept."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from audit.format import GENESIS, canonical
from audit.verifier.documents import Document, is_checkpoint, json_object, kept_checkpoints, refuse_other_files
from audit.verifier.faults import Unsound
from audit.verifier.walking import Walk


def verify_export(lines: Iterable[bytes], *, kept: Sequence[bytes] = ()) -> Walk:
    """Reads the lines once, and holds none. Raises Unsound at the first bad entry."""
    earlier = [one for number, content in enumerate(kept, 1) for one in kept_checkpoints(content, number=number)]
    earlier.sort(key=lambda checkpoint: checkpoint["size"])
    walk = Walk(heads={checkpoint["size"]: None for checkpoint in earlier} | {0: GENESIS})
    try:
        final = _walk_to_the_end(walk, _without_ends(iter(lines)))
    except Unsound as unsound:
        # A kept checkpoint may show that the trouble starts sooner.
        _compare(walk, [one for one in earlier if one["shop"] == walk.shop and one["size"] < unsound.seq])
        raise
    for checkpoint in earlier:
        if checkpoint["shop"] != walk.shop:
            raise Unsound(0, "other_shop", **checkpoint | {"exported": walk.shop})
    _compare(walk, earlier, exported_at=final["at"])
    for checkpoint in earlier:
        if checkpoint["public_key"] not in {*walk.keys, final["public_key"]}:
            raise Unsound(0, "other_key", **checkpoint)
    return walk


def _without_ends(lines: Iterator[bytes]) -> Iterator[bytes]:
    """A file that was saved anew may have a byte-order mark, and CRLF throughout. Any other difference is an edit."""
    first = next(lines, b"").removeprefix(BOM_UTF8)
    refuse_other_files(first)
    end = next(end for end in (b"\r\n", b"\n", b"") if first.endswith(end))
    for number, line in enumerate(chain([first], lines), 1):
        content = line.removesuffix(end)
        if not content:
            raise Unsound(number, "blank_line")
        if not line.endswith(end) or content.endswith(b"\r"):
            raise Unsound(number, "line_end" if line.endswith(b"\n") or json_object(line) else "no_checkpoint")
        yield content


def _walk_to_the_end(walk: Walk, lines: Iterator[bytes]) -> Document:
    last, after = walk.follow(lines), walk.size + 1
    if last is None:
        raise Unsound(after, "no_checkpoint")
    final: Document | None = json_object(last).get("checkpoint")
    if final is None:
        raise Unsound(after, "unreadable")
    if not is_checkpoint(final) or canonical({"checkpoint": final}) != last:
        raise Unsound(after, "bad_ending")
    has_more = next(lines, None) is not None
    if has_more and final["size"] > walk.size:
        raise Unsound(after, "out_of_place")
    walk.end_at(size=final["size"], head=final["head"])
    if has_more:
        raise Unsound(after, "appended")
    if final["shop"] != walk.shop:
        raise Unsound(after, "bad_ending")
    if walk.keys and final["public_key"] != walk.keys[-1]:
        raise Unsound(0, "swapped_key")
    return final


def _compare(walk: Walk, checkpoints: list[Document], *, exported_at: str = "") -> None:
    proven = 0
    for checkpoint in checkpoints:
        size, at = checkpoint["size"], checkpoint["at"]
        if walk.heads[size] == checkpoint["head"]:
            proven = size
            continue
        for restore in walk.restores:
            if proven < restore["seq"] <= size and at <= restore["at"]:
                when = {"restored_at": restore["at"], "backup_at": restore["backup_at"]}
                raise Unsound(restore["seq"], "restored", at=at, size=size, **when)
        if size <= walk.size:
            raise Unsound(size, "rewritten", at=at, since=min(proven + 1, size))
        raise Unsound(walk.size + 1, "stale" if at > exported_at else "cut")
