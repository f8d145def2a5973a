"""Joins two people's changes to one text. A rule or a limit is merged whole, so none is ever half of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

_ENTRY = re.compile(r"( *)- ")
_ID = re.compile(r"\bid: *([^\s,}]+)|^( *\w+):")


@dataclass(frozen=True)
class Clash:
    mine: str
    theirs: str


@dataclass(frozen=True)
class Merged:
    source: str
    clashes: list[Clash]


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    pieces: list[str]
    is_mine: bool


def merge(*, base: str, mine: str, theirs: str, prefer_mine: bool = True) -> Merged:
    if base in {mine, theirs} or mine == theirs:
        return Merged(theirs if mine == base else mine, [])
    old = _pieces(base)
    edits = [*_edits(old, _pieces(theirs), is_mine=False), *_edits(old, _pieces(mine), is_mine=True)]
    text, clashes, cursor = "", [], 0
    for group in _overlapping(sorted(edits, key=lambda edit: (edit.start, edit.end))):
        start, end = group[0].start, max(edit.end for edit in group)
        before = "".join(old[start:end])
        ours, other = (_applied(old, start, end, [e for e in group if e.is_mine is side]) for side in (True, False))
        if ours == other or before in {ours, other}:
            chosen = other if ours == before else ours
        elif start == end and not _names(ours) & _names(other):
            chosen = other + ours
        else:
            clashes.append(Clash(ours.rstrip(), other.rstrip()))
            chosen = ours if prefer_mine else other
        text, cursor = text + "".join(old[cursor:start]) + chosen, end
    return Merged(text + "".join(old[cursor:]), clashes)


def _pieces(source: str) -> list[str]:
    """Lines, but for a list's entry, which is one piece with all that is indented under it."""
    pieces: list[str] = []
    for line in source.replace("\r\n", "\n").removesuffix("\n").split("\n"):
        entry = _ENTRY.match(pieces[-1]) if pieces else None
        if entry and line.strip() and line.startswith(f"{entry[1]} "):
            pieces[-1] += f"{line}\n"
        else:
            pieces.append(f"{line}\n")
    return pieces


def _names(text: str) -> set[str]:
    return {found[0] for piece in _pieces(text) if (found := _ID.search(piece))}


def _edits(old: list[str], new: list[str], *, is_mine: bool) -> Iterator[_Edit]:
    """Pieces are paired by their id or key, so that changes to neighbours stay apart."""
    old_keys, new_keys = ([str(_names(piece) or piece) for piece in pieces] for pieces in (old, new))
    for kind, start, end, first, last in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes():
        if kind != "equal":
            yield _Edit(start, end, new[first:last], is_mine)
            continue
        for position, piece in enumerate(new[first:last], start=start):
            if piece != old[position]:
                yield _Edit(position, position + 1, [piece], is_mine)


def _overlapping(edits: list[_Edit]) -> list[list[_Edit]]:
    groups: list[list[_Edit]] = []
    for edit in edits:
        if groups and any(edit.start < one.end or one.start == edit.end for one in groups[-1]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups


def _applied(old: list[str], start: int, end: int, edits: list[_Edit]) -> str:
    pieces = []
    for edit in edits:
        pieces += [*old[start : edit.start], *edit.pieces]
        start = edit.end
    return "".join([*pieces, *old[start:end]])
