"""JSON and Python-style literals, read strictly. A number keeps its text, and nothing is evaluated or repaired."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from agent.llm.errors import Garbled

MAX_DEPTH = 20
MAX_VALUES = 5_000
MAX_DIGITS = 40
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?")
STRING = re.compile(r""""(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^'\\]|\\.)*)'""", re.DOTALL)
NAME = re.compile(r"[A-Za-z_][\w.-]{0,99}", re.ASCII)
SPACE = re.compile(r"\s*")
WORDS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
WORD = re.compile(rf"(?:{'|'.join(WORDS)})\b")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|.)", re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "/": "/", "\\": "\\", '"': '"', "'": "'"}

T = TypeVar("T")


@dataclass(frozen=True)
class Number:
    text: str

    def exact(self) -> Decimal:
        if len(self.text) <= MAX_DIGITS and NUMBER.fullmatch(self.text):
            value = Decimal(self.text)
            if len(f"{value:f}") <= MAX_DIGITS:
                return value
        raise Garbled("a number out of range")


class Cursor:
    """A place in a model's text. Each method moves past what it reads, and raises Garbled at anything else."""

    def __init__(self, text: str, at: int = 0) -> None:
        self.text = text
        self.at = at
        self._values = 0

    def sees(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        space = SPACE.match(self.text, self.at)
        return re.compile(pattern).match(self.text, space.end() if space else self.at)

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def expect(self, pattern: re.Pattern[str] | str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise Garbled("unreadable call or JSON")

    def series(self, read: Callable[[], T], closer: str) -> list[T]:
        items = []
        while not self.take(closer):
            items.append(read())
            if not self.sees(closer):
                self.expect(",")
        return items

    def value(self, depth: int = 0) -> Any:
        self._values += 1
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            raise Garbled("too deep or too large")
        if self.take(r"\{"):
            return _unique(self.series(lambda: self._pair(self._string(), ":", depth), r"\}"))
        if self.take(r"\["):
            return self.series(lambda: self.value(depth + 1), r"\]")
        if found := self.take(NUMBER):
            return Number(found[0])
        if found := self.take(WORD):
            return WORDS[found[0]]
        return self._string()

    def keywords(self) -> dict[str, Any]:
        self.expect(r"\(")
        return _unique(self.series(lambda: self._pair(self.expect(NAME)[0], "=", 0), r"\)"))

    def _pair(self, key: str, separator: str, depth: int) -> tuple[str, Any]:
        self.expect(separator)
        return key, self.value(depth + 1)

    def _string(self) -> str:
        text = ESCAPE.sub(_unescape, self.expect(STRING)[0][1:-1])
        # JSON spells an emoji as two surrogates: join the pairs.
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def literal(text: str) -> Any:
    cursor = Cursor(text)
    value = cursor.value()
    cursor.expect(r"\Z")
    return value


def json_body(content: bytes) -> Any:
    """An HTTP body, or None if it is not JSON. Odd numbers and characters are refused later, if they are used."""
    try:
        return json.loads(
            content.decode("utf-8-sig", "surrogateescape"),
            parse_int=Number,
            parse_float=Number,
            parse_constant=Number,
            object_pairs_hook=_unique,
            strict=False,
        )
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str | int) -> Any:
    """What lies at this path, or None, whatever shape the value turns out to have."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def count(value: Any) -> int:
    """A plausible count, or 0."""
    return int(value.text) if isinstance(value, Number) and re.fullmatch("[0-9]{1,7}", value.text) else 0


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise Garbled("a repeated key")
    return fields


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    if code not in ESCAPES:
        raise Garbled("an unknown escape")
    return ESCAPES[code]
