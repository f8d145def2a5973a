"""Compiles the word patterns, whose notation docs/scanner.md explains."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from merchants.text import fold

_LANGUAGES = ("english", "arabic", "arabizi")
_CONTEXT = 120
_LOOK_ALIKES = {"a": "a4", "b": "b8", "e": "e3", "g": "g9", "i": "il1", "l": "li1", "o": "o0", "s": "s5", "t": "t7"}
_WORD_START, _WORD_END = "(?<![^ ])", "(?![^ ])"
# Nothing here repeats without a bound, which is what keeps a scan linear.
_SIGNS = {
    " ": "",
    "(": "(?:",
    ")": ")",
    "|": "|",
    "?": "?",
    "~": f"{_WORD_END}[^.?]{{0,60}}?{_WORD_END}",
    ".": " ?[.?]",
    "!": r" ?\?",
}
_PIECE = re.compile(r"<(?P<name>\w+)>|(?P<repeat>\{\d,\d\})|(?P<letter>[^\W_])(?P<optional>\?)?|.")


class Kind(StrEnum):
    OVERRIDE = "override"
    INSTRUCTION = "instruction"
    AUTHORITY = "authority"


@dataclass(frozen=True)
class Rule:
    kinds: frozenset[Kind]
    phrase: re.Pattern[str]
    after: re.Pattern[str] | None
    not_after: re.Pattern[str] | None
    not_before: re.Pattern[str] | None

    def matches(self, words: str) -> bool:
        return any(self._fits(words, *match.span()) for match in self.phrase.finditer(words))

    def _fits(self, words: str, start: int, end: int) -> bool:
        lead = (words, max(0, start - _CONTEXT), start)
        return not (
            (self.not_before and self.not_before.match(words, end))
            or (self.after and not self.after.search(*lead))
            or (self.not_after and self.not_after.search(*lead))
        )


@cache
def rules() -> tuple[Rule, ...]:
    return tuple(_rule(rule, data["words"]) for data in map(_load, _LANGUAGES) for rule in data["rules"])


@cache
def markup() -> re.Pattern[str]:
    return re.compile("|".join(_load("markup")["expressions"]), re.MULTILINE)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "patterns" / f"{name}.toml").read_text(encoding="utf-8"))


def _rule(rule: dict[str, Any], lists: dict[str, str]) -> Rule:
    def compiled(key: str, before: str, after: str) -> re.Pattern[str] | None:
        return re.compile(f"{before}{_expression(rule[key], lists)}{after}") if key in rule else None

    return Rule(
        kinds=frozenset(map(Kind, rule["kinds"])),
        phrase=re.compile(f"{_WORD_START}(?! ){_expression('|'.join(rule['phrases']), lists)}{_WORD_END}"),
        after=compiled("after", _WORD_START, r" \Z"),
        not_after=compiled("not_after", _WORD_START, r" \Z"),
        not_before=compiled("not_before", "", _WORD_END),
    )


def _expression(pattern: str, lists: dict[str, str]) -> str:
    """A regular expression in which a space may stand before any letter, and need not stand between words."""

    def translate(piece: re.Match[str]) -> str:
        if piece["name"]:
            return _expression(lists[piece["name"]], lists)
        if letter := piece["letter"]:
            spaced = f" ?+[{_LOOK_ALIKES.get(letter, letter)}]"
            return f"(?:{spaced})?" if piece["optional"] else spaced
        return piece["repeat"] or _SIGNS[piece[0]]

    return f"(?:{_PIECE.sub(translate, fold(pattern))})"
